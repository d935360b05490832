import jStat from 'jstat';
import { expect, test } from 'vitest';
import { numericSchema } from '../../../../../src/core/schema.js';
import { MemoryBatch } from '../../../../../src/core/task.js';
import { countOf, create, lastAccuracy, lastScores, streamOf, switchingStream, teach } from '../support.js';

async function naiveBayesOf(features, rows) {
  const stream = {
    schema: { features, classes: ['no', 'yes'] },
    features: Float32Array.from(rows.flatMap((row) => row.slice(1))),
    labels: rows.map(([label]) => label),
  };
  const learner = create(stream, 'naive-bayes');
  await teach(learner, { ...stream, labels: Int16Array.from(stream.labels) }, 0, rows.length);
  return (...row) => learner.predict(new MemoryBatch(0, 1, Float32Array.from(row)))[1];
}

test('naive Bayes gives the hand-worked posterior, and skips a missing value', async () => {
  const features = [...numericSchema(1, []).features, { name: 'kind', kind: 'nominal', categories: ['a', 'b', 'c'] }];
  const chanceOfYes = await naiveBayesOf(features, [
    [0, 1, 0],
    [0, 2, 0],
    [0, 3, 2],
    [1, 2, 0],
    [1, 6, 1],
  ]);
  // Laplace's correction covers three categories for "no", and the first two for "yes".
  const no = 3 * jStat.normal.pdf(3, 2, 1) * (1 / 6);
  const yes = 2 * jStat.normal.pdf(3, 4, Math.sqrt(8)) * (2 / 4);
  expect(chanceOfYes(3, 1)).toBeCloseTo(yes / (no + yes), 5);
  expect(chanceOfYes(Number.NaN, 1)).toBeCloseTo(1 / (0.5 + 1), 5);
});

test('a feature that was constant in a class rules the class out at other values', async () => {
  const chanceOfYes = await naiveBayesOf(numericSchema(1, []).features, [
    [0, 1],
    [0, 1],
    [0, 1],
    [1, 2],
  ]);
  expect([1, 2, 3].map((value) => chanceOfYes(value))).toEqual([0, 1, 0.5]);
});

test.each([1, 1e-6, 1e9])('a constant feature is spread over its range in the others, in units of %d', async (unit) => {
  const rows = [
    [0, 0],
    [0, 0],
    [1, 10],
    [1, 0],
    [1, 14],
  ].map(([label, value]) => [label, value * unit]);
  const chanceOfYes = await naiveBayesOf(numericSchema(1, []).features, rows);
  const [no, yes] = [2 * (1 / 14), 3 * jStat.normal.pdf(0, 8, Math.sqrt(52))];
  expect(chanceOfYes(0)).toBeCloseTo(yes / (no + yes), 4);
});

test('naive Bayes still decides when the product of its densities is below the range of float64', async () => {
  const stream = streamOf(600, 400, (x) => x[0] > 0.5);
  stream.features = stream.features.map((value, at) => 1000 * (value + stream.labels[Math.floor(at / 400)] / 4));
  const learner = create(stream, 'naive-bayes');
  await teach(learner, stream, 0, 100);
  expect(await lastAccuracy(learner, stream)).toBeGreaterThan(0.99);
});

test('the adaptive tree recovers from a change that the plain tree does not follow', async () => {
  const stream = switchingStream(32_000, 30_000);
  const [plain, adaptive] = ['hoeffding-tree', 'hoeffding-adaptive-tree'].map((name) => create(stream, name));
  await teach(plain, stream, 0, 31_500);
  await teach(adaptive, stream, 0, 30_000);
  expect(countOf(await teach(adaptive, stream, 30_000, 31_500), 'drifts')).toBeGreaterThan(0);
  expect(await lastAccuracy(adaptive, stream)).toBeGreaterThan(0.9);
  expect(await lastAccuracy(plain, stream)).toBeLessThan(0.8);
});

test('efdt splits on one of two equal features at once, where the plain tree waits for the tie', async () => {
  const stream = streamOf(200, 2, (x) => x[0] > 0.5);
  stream.features = stream.features.map((_, at) => stream.features[at & ~1]);
  const leaves = async (name) => (await teach(create(stream, name), stream, 0, 200))[0].rules;
  expect([await leaves('efdt'), await leaves('hoeffding-tree')]).toEqual([2, 1]);
});

test('efdt replaces its root when another feature has become better', async () => {
  const stream = switchingStream(12_000, 1000);
  const learner = create(stream, 'efdt');
  const reports = await teach(learner, stream, 0, 11_500);
  expect(countOf(reports, 'replacedSplits')).toBeGreaterThan(0);
  const { state, arrays } = await learner.snapshot();
  const [, rootFeature] = arrays[state.nodes.structure.$array];
  expect(rootFeature).toBe(1);
});

test.each(['naive-bayes', 'hoeffding-tree', 'hoeffding-adaptive-tree', 'efdt'])(
  '%s learns the same from single rows and across snapshots as from batches',
  async (name) => {
    const stream = streamOf(5000, 3, (x, row) => x[Math.floor(row / 1300) % 3] > 0.5, 0.1);
    const options = name === 'naive-bayes' ? {} : { gracePeriod: 50, splitConfidence: 0.01 };
    const whole = create(stream, name, options);
    await teach(whole, stream, 0, 5000, 5000);
    let broken = create(stream, name, options);
    for (let start = 0; start < 5000; start += 100) {
      await teach(broken, stream, start, start + 100, 1);
      broken = create(stream, name, options, { snapshot: await broken.snapshot() });
    }
    expect(lastScores(broken, stream)).toEqual(lastScores(whole, stream));
  },
);

test.each(['hoeffding-tree', 'hoeffding-adaptive-tree', 'efdt'])(
  '%s stops growing at its memory limit, and says so',
  async (name) => {
    const stream = streamOf(20_000, 4, (x) => x[0] + x[1] > x[2] + x[3]);
    const last = async (megabytes) =>
      (await teach(create(stream, name, { gracePeriod: 50, splitConfidence: 0.01, megabytes }), stream, 0, 20_000)).at(
        -1,
      );
    const [free, limited] = [await last(256), await last(0.005)];
    expect(limited.rules).toBeLessThan(free.rules / 2);
    expect(free.notices).toBeUndefined();
    expect(limited.notices[0]).toMatch(/memory limit.*megabytes/);
  },
);

test.each(['naive-bayes', 'hoeffding-tree'])(
  '%s scores partitions of a large batch as it scores single rows',
  async (name) => {
    const stream = switchingStream(12_000, 12_000);
    const learner = create(stream, name);
    await teach(learner, stream, 0, 4000);
    const scores = await learner.predict(new MemoryBatch(0, 12_000, stream.features, 2));
    const single = Array.from(stream.labels, (_, row) => [
      ...learner.predict(new MemoryBatch(0, 1, stream.features.subarray(4 * row, 4 * row + 4))),
    ]);
    expect([...scores]).toEqual(single.flat());
  },
);
