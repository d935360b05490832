import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test, vi } from 'vitest';
import { LEARNERS } from '../../src/core/learners/registry.js';
import { SILENT } from '../../src/core/support/feedback.js';
import { runSingle } from '../../src/run/single/run.js';
import { workspace } from '../support/cli.js';
import { csv, predictedText, shopRows } from './support.js';

const table = (text) => parse(text, { columns: true });
const scoresOf = (rows) => rows.map(({ predicted, score_big, score_small }) => [predicted, score_big, score_small]);
const refusal = (text) => ({ code: 2, stdout: '', stderr: expect.stringContaining(text) });

async function trained(...more) {
  const space = workspace();
  space.write('march.csv', csv(shopRows(0, 600)));
  space.write('april.csv', csv(shopRows(600, 900)));
  await space.json(['run', 'march.csv', '--batch-size', 100, '--labels', 1, '--save-model', 'm.model', ...more]);
  return { ...space, read: (name) => readFileSync(join(space.folder, name)) };
}

test.each(LEARNERS.map(({ name }) => name))(
  'a model of %s gives the scores that the run itself would have given to the next rows',
  async (name) => {
    const { folder, home, write } = workspace();
    vi.stubEnv('WESCATTER_HOME', home);
    const [model, predictions] = ['m.model', 'p.csv'].map((file) => join(folder, file));
    const stream = (from, to) => ({ source: write(`${from}-${to}.csv`, csv(shopRows(from, to))) });
    // predict scores each row alone, so it has no changes from the rows before.
    const options = ['boost', 'cluster-tracking'].includes(name) ? { changeModel: false } : {};
    const request = { learner: { name, options }, protocol: { seed: 2, batchSize: 100 }, engine: { workers: 1 } };
    await runSingle({ ...request, stream: stream(0, 600), saveModel: model }, SILENT);
    await runSingle({ ...request, stream: stream(0, 700), predictions }, SILENT);
    const text = await predictedText(model, stream(600, 900));
    expect(text).toMatch(/^row,predicted,score_big,score_sky,score_small\n1,/);
    expect(table(text)).toHaveLength(300);
    expect(scoresOf(table(text).slice(0, 100))).toEqual(scoresOf(table(readFileSync(predictions)).slice(600)));
  },
);

test('predict matches columns by name, needs no label column, and reads standard input', async () => {
  const { run } = await trained();
  const expected = await run(['predict', 'm.model', 'april.csv']);
  const rows = shopRows(600, 900).map((row) => ({ ...row, extra: 'x' }));
  const input = csv(rows, ['colour', 'extra', 'code', 'size']);
  expect(await run(['predict', 'm.model', '-'], { input })).toMatchObject({ code: 0, stdout: expected.stdout });
});

test('predict takes an unseen category as missing, and names a column that it lacks', async () => {
  const { run, write } = await trained();
  write('new.csv', 'size,code,colour\n9,20240105,purple\n9,20240105,\n');
  const [unseen, missing] = scoresOf(table((await run(['predict', 'm.model', 'new.csv'])).stdout));
  expect(unseen).toEqual(missing);
  write('narrow.csv', 'size,code\n9,20240105\n');
  expect(await run(['predict', 'm.model', 'narrow.csv'])).toMatchObject(refusal('colour'));
});

test('predict ends quietly when its reader has seen enough', async () => {
  const { start, write } = await trained();
  write('long.csv', csv(shopRows(0, 30_000)));
  const { child, done } = start(['predict', 'm.model', 'long.csv']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await done).toMatchObject({ code: 0, stderr: '' });
});

test('going on from a model ends in the model of one run over both streams', async () => {
  const { run, json, write } = await trained('--seed', 4);
  write('both.csv', csv(shopRows(0, 900)));
  await json(['run', 'both.csv', '--batch-size', 100, '--labels', 1, '--seed', 4, '--save-model', 'whole.model']);
  const { runs } = await json(['run', 'april.csv', '--from-model', 'm.model', '--save-model', 'm.model']);
  expect(runs[0].protocol).toMatchObject({ labels: 1, batchSize: 100, fromModel: expect.stringMatching(/^\w{64}$/) });
  expect(runs[0].summary.rowsTested).toBe(300);
  const [continued, whole] = await Promise.all(['m', 'whole'].map((m) => run(['predict', `${m}.model`, 'march.csv'])));
  expect(continued).toMatchObject({ code: 0, stdout: whole.stdout });
});

test('a model keeps its --negative, and goes on with less than one batch', async () => {
  const { json, write } = await trained('--negative', 'sky');
  write('few.csv', csv(shopRows(600, 630)));
  const [{ stream, summary }] = (await json(['run', 'few.csv', '--from-model', 'm.model'])).runs;
  expect(stream.classes).toHaveLength(2);
  expect(summary.labelsUsed).toBe(30);
});

test('another learner or other options are refused for a model', async () => {
  const { run } = await trained();
  const args = ['run', 'april.csv', '--from-model', 'm.model'];
  expect(await run([...args, '--learner', 'linear'])).toMatchObject(refusal('model of wescatternet, not of linear'));
  expect(await run([...args, '--set', 'maxRules=3'])).toMatchObject(refusal('a model keeps its options'));
});

test('a damaged, foreign or newer model is refused', async () => {
  const { run, write, read } = await trained();
  const whole = read('m.model');
  const files = [
    [whole.subarray(0, -8), 'is damaged'],
    [whole.map((byte, at) => byte ^ +(at === whole.length - 20)), 'is damaged'],
    ['', 'is not a wescatter model'],
    [read('march.csv'), 'is not a wescatter model'],
    ['wescatter model 99 in a layout to come', 'newer format 99'],
  ];
  for (const [contents, message] of files) {
    expect(await run(['predict', write('bad.model', contents), 'april.csv'])).toMatchObject(refusal(message));
  }
});

test('a path that cannot take the model is refused, and the data is kept', async () => {
  const { run, write, folder } = workspace();
  const data = write('march.csv', csv(shopRows(0, 600)));
  expect(await run(['run', 'march.csv', '--save-model', '.'])).toMatchObject(refusal('is not a file'));
  expect(await run(['run', 'march.csv', '--save-model', data])).toMatchObject(refusal('would replace'));
  symlinkSync(data, join(folder, 'latest.csv'));
  expect(await run(['run', 'latest.csv', '--predictions', 'march.csv'])).toMatchObject(refusal('would replace'));
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  expect(await run(['run', 'march.csv', '--predictions', 'pipe'])).toMatchObject(refusal('is not a file'));
  expect(readFileSync(data, 'utf8')).toBe(csv(shopRows(0, 600)));
});

const MARKING = (snapshot) => `import { writeFileSync } from 'node:fs';
  writeFileSync(process.env.MARK ?? 'loaded', '');
  export const create = () => ({
    predict: (batch) => new Float32Array(3 * batch.rows).fill(0.5),
    learn: () => writeFileSync('learned', ''),
    snapshot: ${snapshot},
  });`;

test('a model never starts an own learner that the user has not named', async () => {
  const { run, json, write, folder } = workspace();
  write('march.csv', csv(shopRows(0, 600)));
  write('mine.mjs', MARKING('() => ({ version: 1, state: { $array: "its own" } })'));
  await json(['run', 'march.csv', '--learner', './mine.mjs', '--save-model', 'm.model']);
  const env = { MARK: 'started' };
  expect(await run(['predict', 'm.model', 'march.csv'], { env })).toMatchObject(refusal('--learner'));
  expect(await run(['run', 'march.csv', '--from-model', 'm.model'], { env })).toMatchObject(refusal('--learner'));
  expect(existsSync(join(folder, 'started'))).toBe(false);

  write('moved.mjs', MARKING('() => ({ version: 2 })'));
  const named = await run(['predict', 'm.model', 'march.csv', '--learner', './moved.mjs']);
  expect(named.stdout).toContain('600,big,0.5,0.5,0.5\n');
  expect(named.stderr).toContain('is not the one that saved m.model');
});

test('a learner without snapshot is refused saving before it has learned anything', async () => {
  const { run, write, folder } = workspace();
  write('march.csv', csv(shopRows(0, 600)));
  write('mine.mjs', MARKING('undefined'));
  for (const flags of [['--save-model', 'm.model'], ['--resume']]) {
    const ended = await run(['run', 'march.csv', '--learner', './mine.mjs', ...flags]);
    expect(ended).toMatchObject(refusal(`has no snapshot, which ${flags[0]} needs`));
  }
  expect(existsSync(join(folder, 'learned'))).toBe(false);
});
