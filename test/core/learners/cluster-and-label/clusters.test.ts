import { expect, test } from 'vitest';
import {
  addLabels,
  addRows,
  moveCentres,
  newMicroClusters,
} from '../../../../src/core/learners/cluster-and-label/micro-clusters.js';
import { propagateLabels } from '../../../../src/core/learners/cluster-and-label/propagation.js';

/** Clusters on a line, for two classes. */
function clustersAt(...centres) {
  const clusters = newMicroClusters(centres.length, 1, 2);
  addRows(clusters, Float32Array.from(centres));
  return clusters;
}

test('a centre is the mean of the rows that it has won', () => {
  const clusters = clustersAt(0, 100);
  addRows(clusters, Float32Array.of(2, 7, 90));
  expect([...clusters.centres.columns]).toEqual([3, 95]);
});

test('a cluster that wins no rows moves to where the rows are, and forgets its labels', () => {
  const clusters = clustersAt(0, 100);
  addLabels(clusters, Float32Array.of(100), Uint16Array.of(1));
  addRows(clusters, new Float32Array(40).fill(-9, 39));
  expect(clusters.centres.columns[1]).toBe(-9);
  expect([...clusters.labelCounts]).toEqual([0, 0, 0, 0]);
});

test('a label spreads along a chain of close clusters, past a nearer label beyond a gap', () => {
  const clusters = clustersAt(0, 1, 2, 3, 4, 6);
  addLabels(clusters, Float32Array.of(0, 6), Uint16Array.of(0, 1));
  expect([...propagateLabels(clusters)]).toEqual([1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1]);
});

test('centres keep their place in the data when the scaling changes', () => {
  const clusters = clustersAt(-1, 2);
  // They stand for 8 and 14, whose mean and deviation go from 10 and 2 to 12 and 4.
  moveCentres(clusters, [{ input: 0, factor: 0.5, shift: -0.5 }]);
  expect([...clusters.centres.columns]).toEqual([-1, 0.5]);
});
