import { expect, test } from 'vitest';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { coverage } from '../../../../src/core/protocol/queries/coverage.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { indices } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';

/** Tight clusters on a 5 x 5 grid, each with its own class. One holds four fifths of the rows. */
function clusters(rows) {
  const random = new Random(1, 'clusters');
  const labels = Int16Array.from({ length: rows }, () => (random.uniform() < 0.8 ? 0 : 1 + random.below(24)));
  const features = Float32Array.from(
    [...labels].flatMap((label) => [label % 5, Math.floor(label / 5)].map((at) => at + 0.02 * random.normal())),
  );
  return { schema: numericSchema(2, [...Array(25).keys()].map(String)), features, labels };
}

/** The rows that a learner with meaningless scores buys. */
async function boughtRows(stream, settings, score = () => 0) {
  const rows = [];
  let start = 0;
  const learner = {
    predict: (batch) => Float32Array.from({ length: 25 * batch.rows }, score),
    learn(batch, oracle) {
      for (const row of oracle.draw().rows) rows.push(start + row);
      start += batch.rows;
      return {};
    },
  };
  await evaluateInMemory(stream, learner, { labels: 0.02, query: 'coverage', ...settings });
  return rows;
}

const stream = clusters(5000);
const rareShare = (rows) => rows.filter((row) => stream.labels[row] > 0).length / rows.length;

test.each([1, 30, 200, 1000])(
  'in batches of %i rows it buys mostly outside the cluster that it has covered',
  async (batchSize) => {
    expect(rareShare(await boughtRows(stream, { batchSize }))).toBeGreaterThan(0.45);
    expect(rareShare(await boughtRows(stream, { batchSize, query: 'random' }))).toBeLessThan(0.35);
  },
);

test.each([1, 200])(
  "in batches of %i rows, neither the learner's scores nor hidden labels change what it buys",
  async (batchSize) => {
    const rows = await boughtRows(stream, { batchSize });
    const labels = stream.labels.map((label, row) => (rows.includes(row) ? label : (label + 7) % 25));
    expect(await boughtRows({ ...stream, labels }, { batchSize }, (_, at) => at % 11)).toEqual(rows);
  },
);

test('in a large batch, each pool takes account of what earlier pools bought', () => {
  const context = {
    schema: stream.schema,
    batch: new MemoryBatch(1, 5000, stream.features),
    classes: 25,
    memory: {},
    random: new Random(1, 'query'),
  };
  const rows = coverage({ ...context, candidates: indices(5000), allowance: 25, credit: 25, budget: 0.005 });
  expect(new Set(rows).size).toBe(25);
  // Each pool buys one row, and alone it would choose the large cluster. Random rows would reach five or six.
  expect(new Set([...rows].map((row) => stream.labels[row])).size).toBeGreaterThan(7);
});

test.each([0, Number.NaN, 1e38])('it spends its budget when every value is %f', async (value) => {
  const flat = { ...stream, features: stream.features.map(() => value) };
  expect((await boughtRows(flat, { batchSize: 500 })).length).toBe(100);
});
