import { expect, test } from 'vitest';
import { Boost } from '../../../../src/core/learners/boost/learner.js';
import { growLogistic, newLogistic } from '../../../../src/core/learners/boost/logistic.js';
import { BOOST_OPTIONS } from '../../../../src/core/learners/boost/options.js';
import { freeOracle } from '../../../../src/core/learners/wrappers/base-access.js';
import { argmax, mean } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { THIS_THREAD } from '../../../../src/core/workers.js';

const ROWS = 50;
const DEFAULTS = Object.fromEntries(Object.entries(BOOST_OPTIONS).map(([key, option]) => [key, option.default]));
const names = (count) => Array.from({ length: count }, (_, at) => `n${at}`);
const schemaOf = (categories, classes) => ({
  features: [
    { name: 'shop', kind: 'nominal', categories: names(categories) },
    { name: 'noise', kind: 'numeric', offset: 0 },
  ],
  classes: names(classes),
});

/** Every ten batches bring a shop, which has a class of its own. The first ten have no shop, and one class. */
function batchAt(index) {
  const shops = Math.floor(index / 10);
  const random = new Random(1, 'shops', index);
  const labels = Int16Array.from({ length: ROWS }, () => random.below(shops + 1));
  const features = Float32Array.from([...labels].flatMap((label) => [label > 0 ? label - 1 : NaN, random.normal()]));
  return { schema: schemaOf(shops, shops + 1), batch: new MemoryBatch(index, ROWS, features), labels };
}

async function predictions(options, restarts = false) {
  const create = (schema, snapshot) => new Boost(schema, { ...DEFAULTS, ...options }, 1, snapshot, THIS_THREAD);
  let learner = create(schemaOf(0, 1), undefined);
  const [scores, accuracies] = [[], []];
  for (let index = 0; index < 50; index++) {
    const { schema, batch, labels } = batchAt(index);
    const classes = schema.classes.length;
    if (index > 0 && index % 10 === 0) {
      learner.grow(schema);
      if (restarts) learner = create(schema, await learner.snapshot());
    }
    const own = await learner.predict(batch);
    scores.push(own.slice());
    accuracies.push(mean([...labels].map((label, row) => +(argmax(own, row * classes, classes) === label))));
    await learner.learn(batch, freeOracle(labels, 1, index));
  }
  return { scores, accuracies };
}

test.each([
  ['all members', {}],
  ['the forests alone', { linear: 0, distanceMembers: false }],
])('from one class and no category, new ones are learned within three batches by %s', async (_, options) => {
  const { accuracies } = await predictions(options);
  expect(Math.min(...accuracies.filter((_, index) => index % 10 >= 3))).toBeGreaterThan(0.95);
});

test('a snapshot that is taken after growth continues exactly', async () => {
  const options = { classWeights: 'balanced', capacity: 700 };
  expect((await predictions(options, true)).scores).toEqual((await predictions(options)).scores);
});

test('a linear member keeps its weights as it grows', () => {
  const model = newLogistic(schemaOf(2, 2));
  model.weights.set([1, 2, 3, 4, 5, 6, 7, 8]);
  growLogistic(model, schemaOf(3, 3));
  expect([...model.weights]).toEqual([1, 2, 0, 3, 4, 0, 5, 6, 0, 0, 0, 0, 0, 0, 0, 7, 8, 0]);
});

test('a thousand categories that come one by one move the weights ten times', () => {
  const model = newLogistic(schemaOf(1, 2));
  const moves = new Set();
  for (let categories = 2; categories <= 1000; categories++) {
    growLogistic(model, schemaOf(categories, 2));
    moves.add(model.weights);
  }
  expect(moves.size).toBe(10);
});
