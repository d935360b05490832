import { expect, test } from 'vitest';
import { builtInLearner } from '../../../src/core/learners/registry.js';
import { evaluateInMemory } from '../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../src/core/schema.js';
import { resolveOptions } from '../../../src/core/settings/options.js';
import { mean } from '../../../src/core/support/arrays.js';
import { Random } from '../../../src/core/support/random.js';

const WIDTH = 20;

/** Two normal clusters, one for each class. Their centres are 5.7 deviations apart. */
function clusters(seed, rows = 4000) {
  const random = new Random(seed, 'clusters');
  const labels = Int16Array.from({ length: rows }, () => random.below(2));
  const features = new Float32Array(WIDTH * rows).map(() => random.normal());
  for (let row = 0; row < rows; row++) features[row * WIDTH + labels[row]] += 4;
  return { schema: numericSchema(WIDTH, ['a', 'b']), features, labels };
}

async function evaluate(name, given, seed, protocol) {
  const stream = clusters(seed);
  const definition = builtInLearner(name);
  const learner = await definition.create(stream.schema, resolveOptions(name, definition.options, given), seed);
  return (await evaluateInMemory(stream, learner, { batchSize: 100, labels: 0.01, seed, ...protocol })).summary;
}

async function meanAccuracy(name, given, protocol) {
  const summaries = await Promise.all([1, 2, 3, 4, 5].map((seed) => evaluate(name, given, seed, protocol)));
  return mean(summaries.map(({ accuracy }) => accuracy));
}

test.each([
  ['cluster-and-label', 0],
  ['cluster-and-label', 3],
  ['self-training', 0],
  ['self-training', 3],
])('on separated clusters with 40 labels, unlabelled rows help %s under a delay of %i', async (name, delay) => {
  const without = await meanAccuracy(name, builtInLearner(name).variants['no-unlabelled'].options, { delay });
  const full = await meanAccuracy(name, {}, { delay });
  expect(full).toBeGreaterThan(without + 0.03);
});

test('self-training gives at most `ratio` pseudo-labels for each label, and none without unlabelled rows', async () => {
  const { pseudoLabels, labelsUsed } = await evaluate('self-training', { ratio: 4 }, 1);
  expect(pseudoLabels).toBeGreaterThan(3 * labelsUsed);
  expect(pseudoLabels).toBeLessThanOrEqual(4 * labelsUsed);
  expect((await evaluate('self-training', { unlabelled: false }, 1)).pseudoLabels).toBe(0);
});
