import { describe, expect, test } from 'vitest';
import { mean } from '../../../../src/core/support/arrays.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { run, SYSTEMS, streamOf } from './support.js';

const DRIFT_BATCH = 12;

/** Two inputs around `centre(row)`, labelled by the side of a line through it. `flipped(row)` swaps the classes. */
const sides = (rows, centre, flipped) =>
  streamOf(rows, (random, row) => {
    const [x, y] = [random.normal(), random.normal()];
    return [centre(row) + x, centre(row) + y, x > y !== flipped(row)];
  });
const late = (row) => row >= DRIFT_BATCH * 500;
const steady = sides(
  10_000,
  () => 0,
  () => false,
);
const labelDrift = sides(10_000, () => 0, late);
const inputDrift = sides(10_000, (row) => 2.5 * Number(late(row)), late);
/** The inputs move twice, and the labels keep their rule. */
const harmlessDrift = sides(
  10_000,
  (row) => 2.5 * Number(row >= 3000 && row < 6000),
  () => false,
);

/** Four clouds with opposite corners in one class, so that no line beats 75%. */
const corners = streamOf(20_000, (random) => {
  const [left, low] = [random.below(2), random.below(2)];
  return [2 * left + 0.35 * random.normal(), 2 * low + 0.35 * random.normal(), left === low];
});
/** A plane parts the classes, but for a few rows that lie far out and have any class. */
const strays = streamOf(10_000, (random) => {
  const stray = random.uniform() < 0.02;
  const point = Array.from({ length: 8 }, () => (stray ? 4 : 1) * random.normal());
  return [...point, stray ? random.below(2) : point[0] > 0];
});

describe.each(SYSTEMS)('%s', (name) => {
  test('grows rules where one is not enough', async () => {
    const [free, lone] = [await run(name, corners), await run(name, corners, { maxRules: 1 }, { batchSize: 10_000 })];
    expect(free.last.rules).toBeGreaterThan(1);
    expect(free.last.accuracy).toBeGreaterThan(0.9);
    expect(lone.last.accuracy).toBeLessThan(0.78);
  });

  test('prunes rules that stray rows have raised', async () => {
    const { total, last } = await run(name, strays);
    expect(total('rulesPruned')).toBeGreaterThan(0);
    expect(last.rules).toBeLessThanOrEqual(total('rulesGrown') - total('rulesPruned'));
    expect(last.accuracy).toBeGreaterThan(0.9);
    expect((await run(name, strays, { prune: 0 })).total('rulesPruned')).toBe(0);
  });

  test('keeps one model on a steady stream', async () => {
    const { batches, summary } = await run(name, steady);
    expect(new Set(batches.map(({ models }) => models))).toEqual(new Set([1]));
    expect(summary.accuracy).toBeGreaterThan(0.95);
  });

  test.each([
    { labels: 0.01, batchSize: 500 },
    { labels: 0.1, batchSize: 3 },
    { labels: 0.02, batchSize: 2000, partitions: 64 },
  ])('learns with %o', async (settings) => {
    const { summary } = await run(name, steady, {}, settings);
    expect(settings.labels * 10_000 - summary.labelsUsed).toBeOneOf([0, 1]);
    expect(summary.accuracy).toBeGreaterThan(0.8);
  });
});

describe.each([
  ['pensemble', inputDrift],
  ['pensemble-plus', inputDrift],
  ['dsscn', inputDrift],
  ['devfnn', labelDrift],
])('on an abrupt drift that it can see, %s', (name, stream) => {
  test('adds a model at once and recovers', async () => {
    const { batches } = await run(name, stream);
    expect(batches.findIndex(({ events }) => events?.drifts)).toBe(DRIFT_BATCH);
    expect(batches[DRIFT_BATCH].models).toBe(2);
    expect(batches[DRIFT_BATCH].accuracy).toBeLessThan(0.3);
    for (const { accuracy } of batches.slice(DRIFT_BATCH + 2)) expect(accuracy).toBeGreaterThan(0.9);
  });

  test('keeps to its limit of models, and still recovers', async () => {
    const { last, total } = await run(name, stream, { maxModels: 1 });
    expect([total('drifts'), last.models]).toEqual([1, 1]);
    expect(last.accuracy).toBeGreaterThan(0.9);
  });
});

test.each(['pensemble', 'pensemble-plus', 'dsscn'])('%s cannot see a drift in the labels alone', async (name) => {
  const { total, batches } = await run(name, labelDrift);
  expect(total('drifts')).toBe(0);
  expect(batches[DRIFT_BATCH + 2].accuracy).toBeLessThan(0.5);
});

test.each(['pensemble-plus', 'dsscn'])('%s merges models that have learned the same', async (name) => {
  const [merging, keeping] = [await run(name, harmlessDrift), await run(name, harmlessDrift, { merge: 0 })];
  expect(keeping.last.models).toBe(3);
  expect(merging.total('modelsMerged')).toBeGreaterThan(0);
  expect(merging.last.models).toBe(3 - merging.total('modelsMerged'));
  expect(merging.last.accuracy).toBeGreaterThan(0.95);
});

test.each(['dsscn', 'devfnn'])('one rule of %s learns a circle', async (name) => {
  const circle = streamOf(5000, (random) => {
    const [x, y] = [2 * random.uniform() - 1, 2 * random.uniform() - 1];
    return [x, y, x * x + y * y < 0.64];
  });
  expect((await run(name, circle, { maxRules: 1 })).summary.accuracy).toBeGreaterThan(0.93);
});

describe('scalable-panfis', () => {
  test("merges its partitions' rules into one model that is as good as one partition's", async () => {
    const over = (partitions) => run('scalable-panfis', corners, {}, { batchSize: 2000, partitions });
    const [one, eight] = [await over(1), await over(8)];
    expect(eight.total('rulesMerged')).toBeGreaterThan(0);
    for (const { models, rules } of eight.batches) expect([models, rules <= 5]).toEqual([1, true]);
    expect(eight.last.accuracy).toBeGreaterThan(one.last.accuracy - 0.05);
  });

  test('has no detector, and recovers from a drift by new rules', async () => {
    const { batches, last } = await run('scalable-panfis', inputDrift);
    expect(batches[DRIFT_BATCH].accuracy).toBeLessThan(0.3);
    expect(batches[DRIFT_BATCH].events.rulesGrown).toBeGreaterThan(0);
    expect(last.accuracy).toBeGreaterThan(0.85);
  });
});

test('pensemble removes the member that a drift has made wrong', async () => {
  const { batches } = await run('pensemble', inputDrift);
  expect(batches[DRIFT_BATCH + 1]).toMatchObject({ models: 1, events: { modelsRemoved: 1 } });
  expect((await run('pensemble', inputDrift, { leastWeight: 0 })).last.models).toBe(2);
});

test('pensemble-plus skips the rows that it is sure of, and loses no accuracy', async () => {
  const [choosing, all] = [await run('pensemble-plus', steady), await run('pensemble-plus', steady, { confidence: 1 })];
  expect(choosing.total('rowsSkipped')).toBeGreaterThan(2000);
  expect(all.total('rowsSkipped')).toBe(0);
  expect(choosing.summary.accuracy).toBeGreaterThan(all.summary.accuracy - 0.01);
});

describe('dsscn', () => {
  const scores = async (stream, options, seed = 1) => {
    const { learner } = await run('dsscn', stream, options, { seed });
    return learner.predict(new MemoryBatch(99, 100, stream.features.slice(-200)));
  };
  const gap = (a, b) => mean(a.map((value, at) => Math.abs(value - b[at])));

  test('shapes its rules by the seed', async () => {
    expect(gap(await scores(corners, {}), await scores(corners, {}, 2))).toBeGreaterThan(0.001);
  });

  test('stays finite in a deep stack whose layers shift each other as far as they may', async () => {
    const noise = streamOf(1000, (random) => [...Array.from({ length: 4 }, () => random.normal()), random.below(2)]);
    const options = { shift: 1, merge: 0, chunkRows: 10, driftLevel: 0.999, maxModels: 100 };
    // The protocol refuses a score that is not finite.
    expect((await run('dsscn', noise, options)).last.models).toBe(100);
  });

  test("shifts the inputs of a second layer by the first layer's outputs", async () => {
    const between = async (stream) =>
      gap(await scores(stream, { merge: 0, shift: 0 }), await scores(stream, { merge: 0, shift: 1 }));
    expect(await between(steady)).toBe(0);
    expect(await between(inputDrift)).toBeGreaterThan(0.001);
  });
});

describe('devfnn', () => {
  const layersOf = async ({ learner }) => (await learner.snapshot()).state.state.models;

  test('feeds a new layer the outputs of the one below, and gives it the vote', async () => {
    const [old, young] = await layersOf(await run('devfnn', labelDrift, { merge: 0 }));
    expect([old.base.inputs, young.base.inputs]).toEqual([2, 4]);
    expect(old.weight).toBeGreaterThan(0);
    expect(old.weight).toBeLessThan(young.weight / 100);
  });

  test('retires a redundant layer, which keeps its place under the one that reads it', async () => {
    const merging = await run('devfnn', labelDrift, { merge: 0.05 });
    expect(merging.total('modelsMerged')).toBe(1);
    expect((await layersOf(merging)).map(({ weight }) => weight)).toEqual([0, 1]);
  });
});
