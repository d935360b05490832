import { describe, expect, test } from 'vitest';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { QUERY_STRATEGIES } from '../../../../src/core/protocol/queries/index.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { mean } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';

const ROWS = 6000;
const STRATEGIES = Object.keys(QUERY_STRATEGIES);
const BY_SCORES = STRATEGIES.filter((name) => name !== 'coverage');
const random = new Random(1, 'margins');
/** The one feature is uniform on [0, 1), and the learner below makes it the margin. */
const stream = {
  schema: numericSchema(1, ['a', 'b', 'c']),
  features: Float32Array.from({ length: ROWS }, () => random.uniform()),
  labels: Int16Array.from({ length: ROWS }, () => random.below(3)),
};

/** The features of the rows bought after the first batch, and the labels spent in all. */
async function purchases(settings, scoresOf = (value) => [value, -1, 0], source = stream) {
  const bought = [];
  const learner = {
    predict: async (batch) => Float32Array.from([...batch.features()].flatMap(scoresOf)),
    async learn(batch, oracle) {
      for (const row of oracle.draw().rows) if (batch.index > 0) bought.push(batch.features()[row]);
      return {};
    },
  };
  const { summary } = await evaluateInMemory(source, learner, { labels: 0.1, ...settings });
  return { bought, spent: summary.labelsUsed };
}

test('margin buys exactly the rows whose two best scores are closest', async () => {
  const { bought } = await purchases({ query: 'margin', batchSize: ROWS / 2 });
  const smallest = stream.features.slice(ROWS / 2).sort();
  expect(Float32Array.from(bought).sort()).toEqual(smallest.slice(0, ROWS / 20));
});

test('margin spreads its labels over the batch when all scores tie', async () => {
  const ordered = { ...stream, features: Float32Array.from({ length: ROWS }, (_, row) => row / ROWS) };
  const { bought } = await purchases({ query: 'margin', batchSize: ROWS / 2 }, () => [1, 1, 1], ordered);
  expect(mean(bought)).toBeCloseTo(0.75, 1);
});

describe.each([1, 7, 500])('with batches of %i rows', (batchSize) => {
  // The lowest tenth of a uniform margin has mean 0.05, its lowest 55% 0.275, and an even mix of that and all 0.39.
  test.each([
    ['margin', 0.05],
    ['variable-uncertainty', 0.275],
    ['split', 0.39],
  ])('%s buys rows with a mean margin near %f', async (query, expected) => {
    const { bought } = await purchases({ query, batchSize });
    expect(Math.abs(mean(bought) - expected)).toBeLessThan(0.06);
  });

  test.each(BY_SCORES)('%s buys the same rows whatever the scale of the scores', async (query) => {
    const plain = await purchases({ query, batchSize });
    for (const scale of [2 ** -30, 2 ** 30]) {
      expect(await purchases({ query, batchSize }, (value) => [value * scale, -scale, 0])).toEqual(plain);
    }
  });

  test.each(STRATEGIES)('%s spends nearly the whole budget and never more, even on constant scores', async (query) => {
    for (const labels of [0.02, 0.25, 0.75, 1]) {
      for (const scoresOf of [undefined, ...(BY_SCORES.includes(query) ? [() => [0, 0, 0], () => [1, 0, 0]] : [])]) {
        const { spent } = await purchases({ query, batchSize, labels }, scoresOf);
        expect(spent).toBeLessThanOrEqual(labels * ROWS);
        expect(spent).toBeGreaterThanOrEqual(labels * ROWS - (labels === 1 ? 0 : 25));
      }
    }
  });
});
