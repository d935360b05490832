import { copyFileSync, existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { viewFor } from '../../src/core/features/view.js';
import { viewRows } from '../../src/core/features/view-rows.js';
import { TokenModel } from '../../src/core/learners/hashed-linear/token-model.js';
import { testTask } from '../../src/core/passes.js';
import { indices } from '../../src/core/support/arrays.js';
import { MemoryBatch } from '../../src/core/task.js';
import { joinTokens } from '../../src/core/tokens.js';
import { readFeatures } from '../../src/data/table/table.js';
import { readTokens } from '../../src/data/table/tokens.js';
import { runJob } from '../../src/engines/host/host.js';
import { TableSource } from '../../src/engines/table-source.js';
import { lines, reader } from '../support/reading.js';

const ROWS = 3000;
const TEXT = `user,colour,amount,note,label\n${lines(ROWS, (row) => `u${row % 1400},c${row % 3},${row % 17},word${row % 50} and more ${row % 7},${row % 2}`)}`;

const copy = { name: 'copy', run: (_, features) => [...features] };
const copyPass = testTask('copyPass', (_, rows, predictions) => {
  const features = new Float32Array(rows.count * rows.width);
  rows.read(features, 0, rows.count);
  predictions.add(rows.count, new Float32Array(0));
  return [...features];
});

/** Hosts that know the view only from its file, as those on other threads do. */
const otherHosts = {
  workers: 2,
  smallestBatch: 0,
  names: [],
  run: async (jobs) =>
    jobs.map((job) => {
      otherHosts.names.push(job.rows.view);
      const view = job.rows.view && `${job.rows.view}.copy`;
      if (view) copyFileSync(job.rows.view, view);
      return runJob(job.share ? copyPass : copy, { ...job, rows: { ...job.rows, view } });
    }),
};

async function viewed(request, engine) {
  const { table } = await reader().read(TEXT, { text: ['note'], nominal: ['user'] });
  const view = viewFor(table.schema, request, {}, false);
  function expected(start, rows) {
    const readers = [readFeatures(table), readTokens(table)];
    onTestFinished(() => {
      for (const one of readers) one.close();
    });
    return viewRows(view, table.schema, rows, ...readers.map((one) => one.read(start, rows)));
  }
  return { source: new TableSource(table, engine, view), expected };
}

const takesTokens = () => true;
const CASES = [
  ['hashed columns', { view: 'standardised' }],
  ['tokens', { takesTokens }],
  ['both', { takesTokens, wantsHashedColumns: true }],
].flatMap(([name, request]) => [
  [name, 'this thread', request, undefined],
  [name, 'other hosts', request, otherHosts],
]);

test.each(CASES)(
  'every way to read a batch gives the rows of a view with %s, on %s',
  async (_, _on, request, engine) => {
    const { source, expected } = await viewed(request, engine);
    onTestFinished(() => source.close());
    for (const rows of [1, 1500]) {
      const { features, tokens } = expected(700, rows);
      const batch = source.batch(0, 700, rows, 3);
      const replies = await source.hostsOf(700, rows, 3)(copyPass, null, { pass: 'test' });
      const ways = [
        batch.features(),
        (await batch.map(copy, () => null)).flat(),
        replies.flatMap(({ outputs }) => outputs.flat()),
      ];
      expect(ways.map(String)).toEqual(Array(3).fill(String(features)));
      expect(features.length).toBe(rows * source.schema.features.length);
      expect(JSON.stringify(batch.tokens?.())).toBe(JSON.stringify(tokens));
    }
  },
);

test('the pieces of a large batch join up to its tokens, and teach a token model the same', async () => {
  const wide = lines(
    ROWS,
    (row) =>
      `${row % 3} ${lines(40, (at) => `${1 + (row % 97) + 500 * at}:${row < 1700 ? 1 : at + 1}`).replaceAll('\n', ' ')}`,
  );
  const { table } = await reader().read(wide);
  const source = new TableSource(table, undefined, viewFor(table.schema, { takesTokens }, {}, false));
  onTestFinished(() => source.close());
  const batch = source.batch(0, 100, 2800, 1);
  const pieces = [];
  for (let row = 0; row < batch.rows; row += pieces.at(-1).ends.length)
    pieces.push(joinTokens([batch.readTokens(row)]));
  expect(pieces.length).toBeGreaterThan(2);
  expect(JSON.stringify(joinTokens(pieces))).toBe(JSON.stringify(batch.tokens()));

  const rows = indices(batch.rows).filter((row) => row % 7 > 1);
  const scoresAfter = (learned) => {
    const model = new TokenModel(source.schema, { bits: 20, rate: 0.15, firstSquares: 0.3, mostColumns: 12 });
    model.learn(learned, { rows, labels: Uint16Array.from(rows, (row) => row % 3) });
    return model.scores(learned);
  };
  expect(scoresAfter(batch)).toEqual(scoresAfter(new MemoryBatch(0, batch.rows, batch.features(), 1, batch.tokens())));
});

test('only kept columns bring new categories, and the file of the view goes with its source', async () => {
  const { source } = await viewed({ view: 'standardised' }, otherHosts);
  expect(source.categoryRows).toEqual([[0, 1, 2], ...Array(257).fill([])]);
  await source.batch(0, 0, 10, 1).map(copy, () => null);
  const name = otherHosts.names.at(-1);
  expect(existsSync(name)).toBe(true);
  source.close();
  expect(existsSync(name)).toBe(false);
});
