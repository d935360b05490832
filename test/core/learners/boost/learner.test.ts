import { expect, test } from 'vitest';
import { Boost } from '../../../../src/core/learners/boost/learner.js';
import { BOOST_OPTIONS } from '../../../../src/core/learners/boost/options.js';
import { BatchOracle } from '../../../../src/core/protocol/labels/oracle.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { mean, sum } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { THIS_THREAD } from '../../../../src/core/workers.js';
import { generated, learnerFor } from '../../../support/generated.js';

async function run(stream, options = {}, settings = {}) {
  return evaluateInMemory(stream, await learnerFor(stream, 'boost', options), { labels: 0.2, ...settings });
}

const ONE_FOREST = { windows: 0, linear: 0, driftThreshold: 1e9, distanceMembers: false };
const accuracyOver = (batches) => mean(batches.map(({ accuracy }) => accuracy));
const driftsIn = (batches) => batches.flatMap(({ events }, at) => (events.drifts ? [at] : []));

test('it learns a rule of boxes, and sees no drift where there is none', async () => {
  const { batches } = await run(generated('agrawal:rows=20000,drift=none,concept=3'));
  expect(accuracyOver(batches.slice(-10))).toBeGreaterThan(0.96);
  expect(driftsIn(batches)).toEqual([]);
});

test('it marks a change of concept and recovers, where one forest of all labels does not', async () => {
  const stream = generated('agrawal:rows=20000,drifts=1,concept=2');
  const { batches } = await run(stream);
  expect(driftsIn(batches)).toEqual([20]);
  expect(accuracyOver(batches.slice(24, 30))).toBeGreaterThan(0.9);
  expect(accuracyOver((await run(stream, ONE_FOREST)).batches.slice(24, 30))).toBeLessThan(0.7);
});

test('the linear members gain on a slanted boundary', async () => {
  const stream = generated('hyperplane:rows=10000,features=20');
  // The corrections are linear too, and would give the trees some of the same gain.
  const plain = { distanceMembers: false, changeModel: false, tokenModel: false };
  const [whole, trees] = [await run(stream, plain), await run(stream, { ...plain, linear: 0 })];
  expect(whole.summary.accuracy - trees.summary.accuracy).toBeGreaterThan(0.04);
});

test('it learns from batches of one row', async () => {
  const { summary } = await run(generated('sea:rows=4000,noise=0,drift=none'), {}, { batchSize: 1 });
  expect(summary.accuracy).toBeGreaterThan(0.9);
});

test('it gives pseudo-labels only when asked, and only confident ones', async () => {
  const stream = generated('sea:rows=5000,noise=0,drift=none');
  expect((await run(stream)).summary.pseudoLabels).toBe(0);
  const { summary } = await run(stream, { selfTraining: 0.5 });
  expect(summary.pseudoLabels).toBeGreaterThan(500);
  expect(summary.pseudoLabelAccuracy).toBeGreaterThan(summary.accuracy);
});

test('memory and work per row stop growing on a long stream that keeps drifting', async () => {
  const stream = generated('agrawal:rows=240000,drifts=23');
  const learner = await learnerFor(stream, 'boost', { capacity: 2000, rounds: 10, fastRounds: 5 });
  const sizes = [];
  const betweenBatches = async ({ index }) => {
    if (index % 20 < 19) return;
    const { state, arrays } = await learner.snapshot();
    sizes.push(JSON.stringify(state).length + sum(Object.values(arrays).map(({ byteLength }) => byteLength)));
  };
  const { batches } = await evaluateInMemory(stream, learner, { labels: 0.25, batchSize: 1000 }, { betweenBatches });
  const work = (part) => sum(part.map(({ events }) => events.rowsFitted ?? 0));
  expect(driftsIn(batches).length).toBeGreaterThan(12);
  expect(Math.max(...sizes)).toBeLessThan(1.1 * Math.max(...sizes.slice(0, 3)));
  expect(work(batches.slice(160))).toBeLessThan(1.2 * work(batches.slice(0, 80)));
});

test('the distance members gain on clouds of points when labels are scarce', async () => {
  const stream = generated('rbf:rows=6000,speed=0,classes=4');
  const accuracy = async (options) => (await run(stream, options, { labels: 0.02 })).summary.accuracy;
  expect((await accuracy({})) - (await accuracy({ distanceMembers: false }))).toBeGreaterThan(0.05);
});

test('balanced class weights flag a class of 0.7% that overlaps the other, and no weights flag almost none of it', async () => {
  const random = new Random(1, 'rare');
  const labels = Int16Array.from({ length: 20_000 }, () => +(random.uniform() < 0.007));
  const features = Float32Array.from({ length: 40_000 }, (_, at) => random.normal() + 1.2 * labels[at >> 1]);
  const stream = { schema: numericSchema(2, ['common', 'rare']), features, labels, positive: 1 };
  const summaryWith = async (classWeights) =>
    (await run(stream, { classWeights }, { labels: 0.5, batchSize: 1000 })).summary;
  expect((await summaryWith('none')).positiveRecall).toBeLessThan(0.1);
  const balanced = await summaryWith('balanced');
  // The best rule for equal costs finds 80% of each class.
  expect(balanced.positiveRecall).toBeGreaterThan(0.6);
  expect(balanced.accuracy).toBeGreaterThan(0.7);
});

test('a batch that is predicted in pieces gets the scores of the whole', async () => {
  const stream = generated('agrawal:rows=1300');
  const learner = await learnerFor(stream, 'boost');
  await evaluateInMemory(stream, learner, { labels: 0.1 });
  const piece = (offset, end) =>
    Object.assign(new MemoryBatch(3, end - offset, stream.features.subarray(9 * offset, 9 * end)), { offset });
  const pieces = [piece(0, 1), piece(1, 8), piece(8, 1300)].flatMap((batch) => [...learner.predict(batch)]);
  expect(Float32Array.from(pieces)).toEqual(learner.predict(piece(0, 1300)));
});

test.each([1, 100])(
  'in batches of %i, no unit changes its predictions or what coverage buys, also for a flag',
  async (batchSize) => {
    const random = new Random(1, 'units');
    const rows = Array.from({ length: 600 }, () => [random.normal(), +(random.uniform() < 0.1), random.normal()]);
    const labels = Int16Array.from(rows, ([value, flag]) => +(value + 2 * flag > 0.5));
    const inUnits = async (units) => {
      const features = Float32Array.from(rows.flatMap((row) => row.map((value, at) => value * units[at])));
      const stream = { schema: numericSchema(3, ['a', 'b']), features, labels };
      const learner = await learnerFor(stream, 'boost');
      await evaluateInMemory(stream, learner, { labels: 0.1, query: 'coverage', batchSize });
      return learner.predict(new MemoryBatch(0, rows.length, features));
    };
    expect(await inUnits([2 ** -40, 2 ** 30, 2 ** 50])).toEqual(await inUnits([1, 1, 1]));
  },
);

test('row by row, it predicts alike from a snapshot, and whether or not it is asked for a row that it then learns', async () => {
  const { schema, features, labels } = generated('sea:rows=900');
  const options = Object.fromEntries(Object.entries(BOOST_OPTIONS).map(([key, option]) => [key, option.default]));
  const create = (snapshot) => new Boost(schema, options, 1, snapshot, THIS_THREAD);
  const rowAt = (row) => new MemoryBatch(row, 1, features.slice(3 * row, 3 * row + 3));
  const oracleAt = (row) => new BatchOracle(labels.subarray(row, row + 1), { allowance: 1, seed: 1, batch: row });
  const unbroken = create(undefined);
  let restarted = create(undefined);
  for (let row = 0; row < labels.length; row++) {
    const batch = rowAt(row);
    const scores = await unbroken.predict(batch);
    if (row % 101 === 100) {
      restarted = create(await restarted.snapshot());
      expect(await restarted.predict(rowAt(row))).toEqual(scores);
    }
    await unbroken.learn(batch, oracleAt(row));
    await restarted.learn(rowAt(row), oracleAt(row));
  }
});
