import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stable, workspace } from '../support/cli.js';

const RUN = ['run', 'sea', '--limit', 500, '--batch-size', 100];

function runModule(methods, more = [], env = {}) {
  const { run, write } = workspace(env);
  write(
    'mine.mjs',
    `export const create = (schema, options, seed) => ({
      predict: (batch) => new Float32Array(2 * batch.rows), learn: () => ({}), ${methods} });`,
  );
  return run([...RUN, '--learner', './mine.mjs', '--json', ...more]);
}

test('a module that does what `majority` does gets its result', async () => {
  const { json, write } = workspace();
  write(
    'mine.mjs',
    `export default { create() {
      const counts = [0, 0];
      return {
        predict: ({ rows }) => Array.from({ length: 2 * rows }, (_, at) => counts[at % 2] / (counts[0] + counts[1] || 1)),
        learn(batch, oracle) { for (const label of oracle.draw().labels) counts[label]++; },
      };
    } };`,
  );
  const outcome = async (learner) => {
    const [{ summary, batches }] = stable(await json([...RUN, '--delay', 1, '--learner', learner])).runs;
    // The module has no snapshot, so its size is unknown.
    return { summary: { ...summary, modelBytes: null }, batches };
  };
  expect(await outcome('./mine.mjs')).toEqual(await outcome('majority'));
});

test('large batches arrive whole, also when they are sent again for late labels', async () => {
  const { json, write } = workspace();
  const rows = Array.from(
    { length: 3500 },
    (_, row) => `${Array.from({ length: 120 }, (_, at) => ((row * 617) % 1999) + at)},${row % 2}`,
  );
  write('wide.csv', rows.join('\n'));
  write(
    'mine.mjs',
    `const wrong = (batch) =>
      batch.features().filter((value, at) => value !== (617 * (1000 * batch.index + Math.floor(at / 120)) % 1999) + (at % 120)).length;
    export const create = () => ({
      predict: (batch) => new Float32Array(2 * batch.rows).fill(wrong(batch) ? NaN : 0),
      learn: (batch) => ({ events: { right: batch.features().length - wrong(batch) } }),
    });`,
  );
  const { runs } = await json(['run', 'wide.csv', '--batch-size', 1000, '--delay', 1, '--learner', './mine.mjs']);
  expect(runs[0].batches.map(({ events }) => events.right)).toEqual([120_000, 120_000, 120_000, undefined]);
});

test('a module gets the public batch, typed options and the seed, and its prints stay out of the result', async () => {
  const { stdout, stderr } = await runModule(
    `learn(batch, oracle) {
      console.log(JSON.stringify([Object.keys(batch), Object.keys(oracle), options, seed, schema.classes.length]));
      process.stdout.write('more noise');
    }`,
    ['--seed', 5, '--set', 'depth=3', '--set', 'deep=True', '--set', 'code=007'],
  );
  expect(stderr).toContain(
    '[["index","rows","features"],["remaining","available","draw","ask"],{"depth":3,"deep":true,"code":"007"},5,2]',
  );
  expect(JSON.parse(stdout).runs[0].learner).toMatchObject({ name: './mine.mjs', hash: expect.any(String) });
});

test('a module can ask for rows, survive a refusal, and report pseudo-labels and counts', async () => {
  const { stdout } = await runModule(`learn(batch, oracle) {
    const { rows, labels } = oracle.ask(oracle.available().slice(-10));
    let refusals = 0;
    try { oracle.draw(oracle.remaining + 1); } catch { refusals++; }
    const pseudoLabels = new Int16Array(batch.rows).fill(-1);
    rows.forEach((row, at) => { pseudoLabels[row] = labels[at]; });
    return { pseudoLabels, models: 3, events: { refusals } };
  }`);
  const [{ summary, batches }] = JSON.parse(stdout).runs;
  expect(summary).toMatchObject({ labelsUsed: 50, pseudoLabels: 50, pseudoLabelAccuracy: 1, models: 3 });
  expect(batches[0].events).toEqual({ refusals: 1 });
});

test.each([
  [
    'throws',
    'learn() { throw new Error("no luck"); }',
    /exit code 1 while learning batch 1\.[\s\S]*no luck[\s\S]*mine.mjs/,
  ],
  ['overspends', 'learn: (batch, oracle) => oracle.draw(26)', /asked for 26 labels, and its budget has 25 left/],
  ['waits for ever', 'predict: () => new Promise(() => {})', /predicting batch 2[\s\S]*never settle/],
  ['gives too few scores', 'predict: () => [1]', /gave 1 scores for 100 rows of 2 classes while predicting batch 2/],
  ['gives NaN', 'predict: () => new Float32Array(200).fill(NaN)', /NaN, which is not finite/],
  ['gives too few pseudo-labels', 'learn: () => ({ pseudoLabels: [0] })', /1 pseudo-labels for 100 rows/],
  ['gives a count that is none', 'learn: () => ({ models: "two" })', /wrong answer \(models: /],
  ['lacks learn', 'learn: undefined', /must return an object with predict and learn/],
  ['cannot be parsed', 'oops oops', /at its start[\s\S]*mine.mjs:2\n.*oops oops[\s\S]*SyntaxError/],
])('a module that %s gets a clear error', async (_what, methods, message) => {
  expect(await runModule(methods)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test('an endless loop is stopped, and the error holds what was printed', async () => {
  const methods = 'predict() { console.log("looping"); for (;;); }';
  const { code, stderr } = await runModule(methods, [], { WESCATTER_LEARNER_TIMEOUT: '10' });
  expect(code).toBe(1);
  expect(stderr).toContain('no answer within 10 s while predicting batch 2. Its standard error:\n  looping');
});

test('a module that keeps asking the oracle is stopped too', async () => {
  const methods = 'learn(batch, oracle) { for (;;) try { oracle.draw(999); } catch {} }';
  const { code, stderr } = await runModule(methods, [], { WESCATTER_LEARNER_TIMEOUT: '4' });
  expect(code).toBe(1);
  expect(stderr).toMatch(/no answer within 4 s, after \d+ requests to the oracle, while learning batch 1/);
});

test('the example module keeps the contract', async () => {
  const { run, folder } = workspace();
  copyFileSync('examples/centroids.mjs', join(folder, 'mine.mjs'));
  const { code, stdout } = await run(['learners', 'check', './mine.mjs']);
  expect(stdout).toContain('ok       going on from a snapshot');
  expect(code).toBe(0);
});

test('only a module that asks for tokens gets them', async () => {
  const { json, write } = workspace();
  write('shops.csv', `shop,y\n${'a,0\nb,1\n'.repeat(4)}`);
  const figures = async (takesTokens) => {
    write(
      'mine.mjs',
      `export const takesTokens = ${takesTokens}, create = ({ categoryTokens = -1 }) => ({
        predict: ({ rows }) => new Float32Array(2 * rows),
        learn: (batch) => ({ figures: { categoryTokens, distinct: new Set(batch.tokens?.().hashes).size } }) });`,
    );
    return (await json(['run', 'shops.csv', '--batch-size', 4, '--learner', './mine.mjs'])).runs[0].batches[1].figures;
  };
  expect(await figures(true)).toEqual({ categoryTokens: 1, distinct: 2 });
  expect(await figures(false)).toEqual({ categoryTokens: -1, distinct: 0 });
});
