import { expect, test } from 'vitest';
import { featureLayoutOf } from '../../../../src/core/learners/dsesal/c45/training-set.js';
import { BatchRows, indicesOfLargest } from '../../../../src/core/learners/dsesal/chunk.js';
import { vote, weightedTrees } from '../../../../src/core/learners/dsesal/voting.js';
import { byAccuracy, byValidatedVariance, byVariance } from '../../../../src/core/learners/dsesal/weights.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { indices } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';

const close = (values) => values.map((value) => expect.closeTo(value, 5));
const labelled = (labels, from = 0) => ({
  rows: indices(labels.length).map((row) => from + row),
  labels: new Uint16Array(labels),
});

/** A chunk whose one feature is constant, so that every tree is a leaf with its labels' shares. */
function flatChunk(rows, earlierTrees = []) {
  const batch = new MemoryBatch(0, rows, new Float32Array(rows));
  const layout = featureLayoutOf(numericSchema(1, ['a', 'b']));
  return new BatchRows(batch, earlierTrees, new Random(1, 'ties'), layout, {
    prune: true,
    confidence: 0.25,
    minLeaf: 2,
  });
}

/** They give class a 3/4 and 1/2. */
const [sure, unsure] = [
  [0, 0, 0, 1],
  [0, 0, 1, 1],
].map((labels) => flatChunk(4).start(labelled(labels)).newest);

test('weights by variance are in proportion to one over the Brier score', () => {
  // The scores on a row of class a are 1/8 and 1/2.
  expect(byVariance([sure, unsure], labelled([0])).weights).toEqual(close([0.8, 0.2]));
});

test('weights by accuracy are in proportion to the hits, and equal where there are none', () => {
  const contrary = flatChunk(4).start(labelled([1])).newest;
  expect(byAccuracy([sure, contrary], labelled([0, 0, 0, 1])).weights).toEqual([0.75, 0.25]);
  expect(byAccuracy([sure, unsure], labelled([1])).weights).toEqual([0.5, 0.5]);
});

test("a row's variance is that of each tree for the ensemble's label, by squared weight", () => {
  const { labels, tops, losses } = vote(weightedTrees([sure, unsure], [4, 1]), indices(1));
  expect([labels[0], tops[0], losses[0]]).toEqual(close([0, 0.7, 0.64 / 8 + 0.04 / 2]));
});

test('validated weights judge the new tree on bought rows that it has not seen', () => {
  const chunk = flatChunk(8, [unsure.tree]);
  const pseudoLabelled = labelled([0, 0], 3);
  const training = chunk.retrain({ ...chunk.start(labelled([0, 0, 1])), pseudoLabelled }, pseudoLabelled);
  // The elder loses 1/2 a row. Left out in turn, each a costs the new tree 1/8, and the b costs it 2.
  expect(byValidatedVariance(chunk, training).weights).toEqual(close([2.25 / 3.75, 1.5 / 3.75]));
});

test('one fold stands for all five where it has a thousand rows', () => {
  const chunk = flatChunk(10_000, [unsure.tree]);
  const training = chunk.start(labelled(Array.from({ length: 10_000 }, (_, row) => +(row % 4 === 0))));
  // Per row the elder loses 1/2 and the new tree 3/8.
  expect(byValidatedVariance(chunk, training).weights).toEqual(close([3 / 7, 4 / 7]));
});

test('among equal scores the earlier places are taken', () => {
  const scores = Float64Array.of(1, 3, 2, 3, 2, 2);
  expect([1, 2, 4, 6].map((count) => [...indicesOfLargest(scores, count)])).toEqual([
    [1],
    [1, 3],
    [1, 2, 3, 4],
    [0, 1, 2, 3, 4, 5],
  ]);
});
