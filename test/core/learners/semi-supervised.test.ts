import { expect, test } from 'vitest';
import { runOnClusters } from '../../../bench/separated-clusters.js';
import { builtInLearner } from '../../../src/core/learners/registry.js';
import { mean } from '../../../src/core/support/arrays.js';

async function meanAccuracy(shape, name, given, delay) {
  const summaries = await Promise.all([1, 2, 3, 4, 5].map((seed) => runOnClusters(shape, name, given, seed, delay)));
  return mean(summaries.map(({ accuracy }) => accuracy));
}

test.each([
  ['cluster-and-label', 'blobs', 0],
  ['cluster-and-label', 'moons', 3],
  ['self-training', 'blobs', 0],
  ['self-training', 'blobs', 3],
])('with 40 labels, unlabelled rows help %s on %s under a delay of %i', async (name, shape, delay) => {
  const without = await meanAccuracy(shape, name, builtInLearner(name).variants['no-unlabelled'].options, delay);
  expect(await meanAccuracy(shape, name, {}, delay)).toBeGreaterThan(without + 0.02);
});

test('self-training gives at most `ratio` pseudo-labels for each label, and none without unlabelled rows', async () => {
  const { pseudoLabels, labelsUsed } = await runOnClusters('blobs', 'self-training', { ratio: 4 }, 1);
  expect(pseudoLabels).toBeGreaterThan(3 * labelsUsed);
  expect(pseudoLabels).toBeLessThanOrEqual(4 * labelsUsed);
  expect((await runOnClusters('blobs', 'self-training', { unlabelled: false }, 1)).pseudoLabels).toBe(0);
});
