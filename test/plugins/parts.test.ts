import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { numericSchema } from '../../src/core/schema.js';
import { Random } from '../../src/core/support/random.js';
import { MemoryBatch } from '../../src/core/task.js';
import { ownDetector, ownQuery } from '../../src/plugins/find.js';
import { describeWith, PYTHON } from '../support/available.js';
import { workspace } from '../support/cli.js';

const SCHEMA = numericSchema(2, ['a', 'b']);
const BATCH = new MemoryBatch(0, 4, new Float32Array(8));
const OFFER = {
  scores: Float32Array.of(0.9, 0.1, 0.5, 0.5, 0.3, 0.7, 0.4, 0.6),
  candidates: Uint32Array.of(0, 2, 3),
  allowance: 2,
};
const python = (example) => `exec:"${PYTHON}" "${resolve('examples', example)}"`;

async function start(find, name, snapshot = undefined, schema = SCHEMA) {
  const part = await (await find(name))(schema, 1, snapshot);
  onTestFinished(() => part.close());
  return part;
}

test('a module detects with the options in its name, continues from a snapshot, and starts afresh after an alarm', async () => {
  const name = `${resolve('examples/error-rate.mjs')}(margin=0.3, window=2)`;
  const first = await start(ownDetector, name);
  expect([first.observe, await first.update(new Uint8Array(8))]).toEqual([undefined, undefined]);
  const second = await start(ownDetector, name, await first.snapshot());
  // After nine right rows and a mistake, the recent rate is 0.5 and the overall one 0.1.
  expect(await second.update(Uint8Array.of(0, 1, 1))).toEqual({ at: 1 });
  expect((await second.snapshot()).state.seen).toBe(0);
});

test("a module's ranking is cut to the allowance", async () => {
  expect([...(await (await start(ownQuery, resolve('examples/entropy.mjs'))).choose(BATCH, OFFER))]).toEqual([3, 2]);
});

test.each([
  ['[1]', /chose row 1, which is no candidate, while choosing from batch 1/],
  ['[2, 2]', /chose row 2 twice/],
  ['[0.5]', /must return a list of rows/],
])('a query that chooses %s is stopped', async (rows, message) => {
  const name = workspace().write('mine.mjs', `export const create = () => ({ choose: () => ${rows} });`);
  await expect((await start(ownQuery, name)).choose(BATCH, OFFER)).rejects.toThrow(message);
});

test('code of another role, and an alarm that is no place, are refused', async () => {
  const name = workspace().write('mine.mjs', 'export const create = () => ({ update: () => true });');
  await expect(start(ownQuery, name)).rejects.toThrow('has no choose');
  await expect(start(ownDetector, resolve('examples/entropy.mjs'))).rejects.toThrow('neither update nor observe');
  await expect((await start(ownDetector, name)).update(Uint8Array.of(1))).rejects.toThrow('place of the alarm');
});

describeWith(PYTHON, 'detectors and queries in Python', () => {
  test("River's ADWIN alarms where it does in River", async () => {
    const random = new Random(1, 'errors');
    const errors = Uint8Array.from(
      { length: 3000 },
      (_, at) => +(random.below(10) < (Math.floor(at / 750) % 2 ? 6 : 1)),
    );
    const script = `import sys; from river import drift
detector = drift.ADWIN(delta=0.01)
print([at for at, error in enumerate(sys.stdin.buffer.read()) if detector.update(error).drift_detected])`;
    const expected = JSON.parse(execFileSync(PYTHON, ['-c', script], { input: errors, encoding: 'utf8' }));
    process.env.WESCATTER_PYTHON = PYTHON;
    const detector = await start(ownDetector, 'py:river.drift.ADWIN(delta=0.01)');
    const alarms = [];
    for (
      let alarm = await detector.update(errors), from = 0;
      alarm;
      alarm = await detector.update(errors.subarray(from))
    ) {
      alarms.push(from + alarm.at);
      from += alarm.at + 1;
    }
    expect(expected.length).toBeGreaterThan(2);
    expect(alarms).toEqual(expected);
  });

  test('a detector without labels names the column that moved', async () => {
    const detector = await start(ownDetector, python('mean_shift.py'));
    const features = Float32Array.from({ length: 1400 }, (_, at) => Math.sin(at) + +(at % 2 && at > 800));
    expect(await detector.observe(new MemoryBatch(0, 700, features))).toEqual({ at: 599, columns: ['x2'] });
  });

  test('a query learns of the bought labels, and of a new class', async () => {
    const query = await start(ownQuery, python('rare_first.py'));
    expect([...(await query.choose(BATCH, OFFER))]).toEqual([0, 3]);
    await query.learn(BATCH, { rows: Uint32Array.of(0), labels: Uint16Array.of(0) });
    expect([...(await query.choose(BATCH, OFFER))]).toEqual([2, 3]);
    await query.grow(numericSchema(2, ['a', 'b', 'c']));
    expect([...new Float64Array((await query.snapshot()).arrays.bytes.buffer)]).toEqual([1, 0, 0]);
  });
});

test('a result or a model starts its query only once the user names it again', async () => {
  const { run, json, write, folder } = workspace();
  const started = () => existsSync(join(folder, 'started'));
  write(
    'mine.mjs',
    `import { writeFileSync } from 'node:fs'; writeFileSync('started', '');
    export { create } from ${JSON.stringify(resolve('examples/entropy.mjs'))};`,
  );
  const stream = ['run', 'sea:rows=300', '--batch-size', 100];
  write(
    'r.json',
    JSON.stringify(await json([...stream, '--learner', 'linear', '--query', './mine.mjs', '--save-model', 'm.model'])),
  );
  rmSync(join(folder, 'started'));
  for (const args of [
    ['verify', 'r.json'],
    [...stream, '--from-model', 'm.model'],
  ]) {
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('"./mine.mjs"') });
  }
  await run(['select', 'm.model', 'sea:rows=50', '--labels', 5]);
  expect(started()).toBe(false);
  expect([(await run(['verify', 'r.json', '--learner', './mine.mjs'])).code, started()]).toEqual([0, true]);
});

test('a result or a model starts its detector only once the user names it again', async () => {
  const { run, json, write } = workspace();
  const detector = `${resolve('examples/error-rate.mjs')}(margin=0.05,window=20)`;
  const learner = ['--learner', 'reset-on-drift', '--set', `detector=${detector}`, '--labels', 1];
  const result = await json(['run', 'sea:rows=600', '--batch-size', 50, ...learner, '--save-model', 'm.model']);
  expect(result.runs[0].summary.detection.alarms.length).toBeGreaterThan(0);
  write('r.json', JSON.stringify(result));
  for (const args of [
    ['verify', 'r.json'],
    ['predict', 'm.model', 'sea:rows=5'],
  ]) {
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('error-rate.mjs') });
    expect(await run([...args, '--learner', detector])).toMatchObject({ code: 0 });
  }
});
