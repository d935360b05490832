import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LEARNERS } from '../../src/core/learners/registry.js';
import { SILENT } from '../../src/core/support/feedback.js';
import { runSingle } from '../../src/run/single/run.js';
import { tryLock } from '../../src/system/locks.js';
import { stable, workspace } from '../support/cli.js';
import { csv, resume, runUntil, shopRows } from './support.js';

function setUp(name = 'linear', protocol = {}) {
  const { folder, home, write } = workspace();
  vi.stubEnv('WESCATTER_HOME', home);
  const request = {
    stream: { source: write('shop.csv', csv(shopRows(0, 1250))), shuffle: true },
    learner: { name },
    protocol: { seed: 3, batchSize: 100, partitions: 2, ...protocol },
    engine: { workers: 1 },
    predictions: join(folder, 'predictions.csv'),
    checkpoints: { folder },
  };
  const files = (ending) =>
    readdirSync(folder)
      .filter((file) => file.endsWith(ending))
      .map((file) => join(folder, file));
  return { request, files };
}

for (const { name } of LEARNERS) {
  describe(name, () => {
    test.each([{}, { delay: 2, query: 'variable-uncertainty' }])(
      'two interruptions change neither the result nor the predictions, with %o',
      async (protocol) => {
        const { request, files } = setUp(name, protocol);
        const unbroken = await runSingle(request, SILENT);
        const predictions = readFileSync(request.predictions, 'utf8');
        rmSync(request.predictions);

        await runUntil(100, request);
        await runUntil(700, { ...request, checkpoints: { ...request.checkpoints, resume: true } });
        expect(files('predictions.csv')).toEqual([]);
        appendFileSync(files('.partial')[0], '701,8,a line cut sh');
        const { result, notices } = await resume(request);

        expect(notices).toContain('Resuming after batch 7.');
        expect(stable(result)).toEqual(stable(unbroken));
        expect(readFileSync(request.predictions, 'utf8')).toBe(predictions);
        expect([...files('.checkpoint'), ...files('.partial')]).toEqual([]);
      },
    );
  });
}

test('a changed setting is refused by name, and the checkpoint survives', async () => {
  const { request } = setUp();
  await runUntil(300, request);
  const changed = (protocol) => resume({ ...request, protocol: { ...request.protocol, ...protocol } });
  await expect(changed({ labels: 0.5 })).rejects.toThrow('--labels was 0.25 and is now 0.5.');
  await expect(changed({ batchSize: 50, delay: 1 })).rejects.toThrow(
    /--batch-size was 100 and is now 50; --delay was 0/,
  );
  await expect(resume({ ...request, learner: { name: 'majority' } })).rejects.toThrow(
    ': --learner was linear and is now majority.',
  );
  await expect(resume({ ...request, predictions: undefined })).rejects.toThrow(/--predictions was .* now not given/);
  expect((await resume(request)).notices).toContain('Resuming after batch 3.');
});

test('changed data is refused', async () => {
  const { request } = setUp();
  await runUntil(300, request);
  writeFileSync(request.stream.source, csv(shopRows(1, 1251)));
  await expect(resume(request)).rejects.toThrow('the data has changed');
});

test('two runs that share a folder each resume from their own checkpoint', async () => {
  const { request } = setUp();
  const other = { ...request, protocol: { ...request.protocol, labels: 0.5 } };
  await runUntil(300, request);
  await runUntil(500, other);
  expect((await resume(request)).notices).toContain('Resuming after batch 3.');
  expect((await resume(other)).notices).toContain('Resuming after batch 5.');
});

test('without a checkpoint, resuming starts from the beginning and says so', async () => {
  const { request } = setUp();
  const { result, notices } = await resume(request);
  expect(notices.join()).toContain('no checkpoint');
  expect(stable(result)).toEqual(stable(await runSingle(request, SILENT)));
});

test('a damaged checkpoint and lost predictions are refused', async () => {
  const { request, files } = setUp();
  await runUntil(300, request);
  rmSync(files('.partial')[0]);
  await expect(resume(request)).rejects.toThrow('is missing or cut short');
  const [path] = files('.checkpoint');
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  await expect(resume(request)).rejects.toThrow('is damaged');
});

test('after kills and a Ctrl-C, --resume gives the result of an unbroken run', async () => {
  const { folder, start, json } = workspace();
  const args = ['run', 'sea', '--limit', 60_000, '--batch-size', 50, '--delay', 1, '--predictions', 'p.csv'];
  const unbroken = await json(args);
  const predictions = readFileSync(join(folder, 'p.csv'), 'utf8');
  rmSync(join(folder, 'p.csv'));
  for (const signal of ['SIGKILL', 'SIGINT', 'SIGKILL']) {
    const { child, output, done } = start([...args, '--resume', '--checkpoint-every', 0]);
    const isUnderWay = () =>
      output.stderr.includes('Note:') && readdirSync(join(folder, 'results')).some((file) => file.endsWith('point'));
    await vi.waitUntil(isUnderWay, { timeout: 60_000, interval: 5 });
    await setTimeout(40);
    child.kill(signal);
    expect((await done).code).not.toBe(0);
  }
  const { stdout, stderr } = await start([...args, '--resume', '--json']).done;
  expect(stderr).toContain('Resuming after batch');
  expect(stable(JSON.parse(stdout))).toEqual(stable(unbroken));
  expect(readFileSync(join(folder, 'p.csv'), 'utf8')).toBe(predictions);
});

test("a checkpoint is refused once an own learner's script has changed", async () => {
  const { run, write, json } = workspace();
  const script = (stop) => `import { create as centroids } from ${JSON.stringify(resolve('examples/centroids.mjs'))};
    export function create(...start) {
      const learner = centroids(...start);
      return { ...learner, learn: (batch, oracle) => batch.index === 3 && ${stop} ? process.exit(9) : learner.learn(batch, oracle) };
    }`;
  const args = ['run', 'sea', '--limit', 1000, '--batch-size', 100, '--learner', './mine.mjs'];
  write('mine.mjs', script('process.env.STOP'));
  const unbroken = await json(args);
  expect((await run([...args, '--checkpoint-every', 0], { env: { STOP: '1' } })).code).toBe(1);
  write('mine.mjs', script('false'));
  expect(await run([...args, '--resume'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("the learner's script has changed"),
  });
  write('mine.mjs', script('process.env.STOP'));
  const { stdout, stderr } = await run([...args, '--resume', '--json']);
  expect(stderr).toContain('Resuming after batch 3.');
  expect(stable(JSON.parse(stdout))).toEqual(stable(unbroken));
});

test.each([
  { warmup: 150, delayRows: 170, query: 'margin', labelsPerBatch: 20, window: 90 },
  { threshold: 0.4, delay: 1 },
])('an interruption changes nothing with %o', async (protocol) => {
  const { request: plain } = setUp('linear', protocol);
  const request = { ...plain, stream: { ...plain.stream, positive: 'sky', drifts: [500] } };
  const unbroken = await runSingle(request, SILENT);
  const predictions = readFileSync(request.predictions, 'utf8');
  await runUntil(500, request);
  await expect(resume({ ...request, stream: { ...request.stream, positive: 'big' } })).rejects.toThrow(
    '--positive was sky',
  );
  expect(stable((await resume(request)).result)).toEqual(stable(unbroken));
  expect(readFileSync(request.predictions, 'utf8')).toBe(predictions);
});

test('two equal runs at once each publish whole predictions', async () => {
  const { request } = setUp();
  await runSingle(request, SILENT);
  const whole = readFileSync(request.predictions, 'utf8');
  const run = async () => {
    await runSingle({ ...request, checkpoints: { ...request.checkpoints, everySeconds: 0 } }, SILENT);
    return readFileSync(request.predictions, 'utf8');
  };
  expect(await Promise.all([run(), run()])).toEqual([whole, whole]);
});

test('a run leaves alone the checkpoint that an equal run has locked, and says so once', async () => {
  const { request, files } = setUp();
  await runUntil(400, request);
  const [path] = files('.checkpoint');
  const before = readFileSync(path);
  onTestFinished(await tryLock(path));
  const notices = [];
  const checkpoints = { ...request.checkpoints, everySeconds: 0 };
  await runSingle({ ...request, checkpoints }, { ...SILENT, notice: (text) => notices.push(text) });
  expect(notices.filter((text) => text.includes('makes no checkpoints'))).toHaveLength(1);
  expect(readFileSync(path).equals(before)).toBe(true);
});
