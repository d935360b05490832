import { describe, expect, test } from 'vitest';
import { shapeFor, widerShape } from '../../../../src/core/learners/trees/tree/workspace.js';
import { numericSchema, schemaOfSize } from '../../../../src/core/schema.js';
import { argmax } from '../../../../src/core/support/arrays.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { create, lastScores, streamOf, teach } from './support.js';

const TREES = ['hoeffding-tree', 'hoeffding-adaptive-tree', 'efdt'];
const ENSEMBLES = ['leveraging-bagging', 'arf', 'srp', 'sleade'];
const names = (count) => Array.from({ length: count }, (_, at) => `n${at}`);
const shops = (count) => ({ name: 'shop', kind: 'nominal', categories: names(count) });
const optionsOf = (name) => ({
  gracePeriod: 50,
  splitConfidence: 0.01,
  ...(ENSEMBLES.includes(name) && { members: 3, detectDrift: false }),
  ...(['arf', 'srp', 'sleade'].includes(name) && { features: 1 }),
});

/** Three shops with a class each. From row 1,000 on, shops 3 to 8 come too, where the price decides between classes 0 and 3. */
function shopStream() {
  const { features } = streamOf(5000, 2, () => 0);
  const labels = new Int16Array(5000).map((_, row) => {
    const shop = Math.floor(features[2 * row + 1] * (row < 1000 ? 3 : 9));
    features[2 * row + 1] = shop;
    return shop < 3 ? shop : 3 * +(features[2 * row] > 0.5);
  });
  return { schema: { features: [...numericSchema(1, []).features, shops(9)], classes: names(4) }, features, labels };
}

describe.each([...TREES, ...ENSEMBLES])('%s', (name) => {
  test('learns new categories and a new class below a split on the categories', async () => {
    const stream = shopStream();
    const first = schemaOfSize(stream.schema, { categories: [0, 3], classes: 3 });
    const learner = create({ schema: first }, name, optionsOf(name));
    const before = (await teach(learner, stream, 0, 1000)).at(-1);
    expect(before.rules).toBe(3 * (before.models ?? 1));
    await learner.grow(stream.schema);
    expect((await teach(learner, stream, 999, 1000))[0].rules).toBe(before.rules);
    await teach(learner, stream, 1000, 4500);
    const scores = await lastScores(learner, stream);
    const right = stream.labels.slice(-500).filter((label, row) => argmax(scores, 4 * row, 4) === label);
    expect(right.length / 500).toBeGreaterThan(0.95);
  });

  test('is pruned when its leaves grow past the memory limit, also straight after a snapshot', async () => {
    const stream = streamOf(4000, 3, (x) => x[0] > x[1]);
    stream.features = stream.features.map((value, at) => (at % 3 === 2 ? 0 : value));
    const schemaWith = (count) => ({
      ...stream.schema,
      features: [...stream.schema.features.slice(0, 2), shops(count)],
    });
    const options = { ...optionsOf(name), megabytes: ENSEMBLES.includes(name) ? 2 : 0.5 };
    const unbroken = create({ schema: schemaWith(1) }, name, options);
    const before = (await teach(unbroken, stream, 0, 3000)).at(-1);
    const restored = create({ schema: schemaWith(1) }, name, options, { snapshot: await unbroken.snapshot() });
    const after = [];
    for (const learner of [unbroken, restored]) {
      await learner.grow(schemaWith(2731));
      after.push((await teach(learner, stream, 3000, 3500)).at(-1));
    }
    // A leaf now takes room for 4,097 categories x 2 classes x 12 bytes.
    expect(before.rules * 98_304).toBeGreaterThan(options.megabytes * 2 ** 20);
    expect(after[0].rules * 98_304).toBeLessThan(options.megabytes * 2 ** 20);
    expect(await lastScores(restored, stream)).toEqual(await lastScores(unbroken, stream));
  });
});

test('naive Bayes that grows by one class after another equals one that knew them all', async () => {
  const stream = { ...streamOf(400, 2, () => 0), schema: numericSchema(2, names(40)) };
  stream.labels = stream.labels.map((_, row) => Math.floor(row / 10));
  const [whole, growing] = [create(stream, 'naive-bayes'), create({ schema: numericSchema(2, ['n0']) }, 'naive-bayes')];
  await teach(whole, stream, 0, 400);
  for (let label = 0; label < 40; label++) {
    growing.grow(numericSchema(2, names(label + 1)));
    await teach(growing, stream, 10 * label, 10 * label + 10);
  }
  const batch = new MemoryBatch(0, 400, stream.features);
  expect(growing.predict(batch)).toHaveLength(400 * 40);
  expect(growing.predict(batch)).toEqual(whole.predict(batch));
});

test('ten features whose 50,000 categories come one by one rebuild a tree under 100 times', () => {
  const schemaWith = (count) => ({
    features: Array.from({ length: 10 }, (_, at) => ({
      kind: 'nominal',
      categories: { length: Math.floor(count / (1 + at)) },
    })),
    classes: ['no', 'yes'],
  });
  let shape = shapeFor(schemaWith(0));
  let rebuilds = 0;
  for (let count = 1; count <= 50_000; count++) {
    const wider = widerShape(shape, schemaWith(count));
    if (wider) rebuilds++;
    shape = wider ?? shape;
  }
  expect(rebuilds).toBeLessThan(100);
  expect(shape.categories[0]).toSatisfy((room) => room >= 50_000 && room <= 75_000);
});
