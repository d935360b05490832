import { copyFileSync, existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { viewFor } from '../../src/core/features/view.js';
import { viewRows } from '../../src/core/features/view-rows.js';
import { testTask } from '../../src/core/passes.js';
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

test('only kept columns bring new categories, and the file of the view goes with its source', async () => {
  const { source } = await viewed({ view: 'standardised' }, otherHosts);
  expect(source.categoryRows).toEqual([[0, 1, 2], ...Array(257).fill([])]);
  await source.batch(0, 0, 10, 1).map(copy, () => null);
  const name = otherHosts.names.at(-1);
  expect(existsSync(name)).toBe(true);
  source.close();
  expect(existsSync(name)).toBe(false);
});
