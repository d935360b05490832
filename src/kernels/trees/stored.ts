import * as at from './fields.js';
import type { Nodes } from './nodes.js';
import { tableBytes } from './shape.js';

/**
 * A tree as snapshots hold it, with no addresses and nothing that can be derived. Nodes come level by level.
 *
 * `structure` has for each node: its kind of test, or -1 for a leaf; its feature; its fallback branch; and 1 if it has
 * statistics. Statistics add their features, numeric ones first, and for each class 1 if it was seen.
 *
 * `numbers` has for each node: its threshold, weight, weight at the last attempt, naive Bayes' lead and class counts.
 * Statistics add for each class seen, feature by feature: the weight, mean, sum of squares, lowest and highest value of
 * a numeric feature; the total weight and each category's weight of a nominal one.
 */
export interface StoredTree {
  structure: Int32Array;
  numbers: Float64Array;
}

const LEAF = -1;

/** Reads or writes the value at an index of a view. */
type Transfer = (view: Float32Array | Float64Array, index: number) => void;

function transferNode({ floats, doubles, shape }: Nodes, node: number, transfer: Transfer): void {
  transfer(floats, (node + at.THRESHOLD) >> 2);
  for (const field of [at.WEIGHT, at.WEIGHT_AT_ATTEMPT, at.BAYES_LEAD]) transfer(doubles, (node + field) >> 3);
  for (let label = 0; label < shape.classes; label++) transfer(doubles, ((node + at.COUNTS) >> 3) + label);
}

function transferClass(
  { floats, doubles, shape }: Nodes,
  block: number,
  features: ArrayLike<number>,
  transfer: Transfer,
): void {
  let table = block + shape.firstTable;
  for (let position = 0; position < features.length; position++) {
    const categories = shape.categories[features[position]];
    if (categories > 0) {
      transfer(doubles, (table + at.TABLE_WEIGHT) >> 3);
      for (let category = 0; category < categories; category++) transfer(doubles, ((table + at.CELLS) >> 3) + category);
      table += tableBytes(categories);
      continue;
    }
    const moments = block + shape.firstMoments + (position >> 2) * at.MOMENT_BYTES;
    const lane = position & 3;
    transfer(doubles, ((moments + at.MOMENT_WEIGHT) >> 3) + lane);
    transfer(doubles, ((moments + at.MEAN) >> 3) + lane);
    transfer(doubles, ((moments + at.SQUARES) >> 3) + lane);
    transfer(floats, ((moments + at.LOWEST) >> 2) + lane);
    transfer(floats, ((moments + at.HIGHEST) >> 2) + lane);
  }
}

/** Calls `transfer` for each of a tree's numbers, and returns its structure. */
function walkTree(nodes: Nodes, root: number, transfer: Transfer): number[] {
  const { ints, shape } = nodes;
  const structure: number[] = [];
  for (const node of nodes.subtree(root)) {
    const statistics = nodes.statistics(node);
    const test = nodes.branches(node) > 0 ? ints[(node + at.TEST) >> 2] : LEAF;
    structure.push(test, nodes.feature(node), ints[(node + at.FALLBACK) >> 2], +(statistics !== 0));
    transferNode(nodes, node, transfer);
    if (!statistics) continue;
    const features = Array.from({ length: shape.subsetSize }, (_, position) => nodes.featureAt(node, position));
    for (const feature of features) structure.push(feature);
    for (let label = 0; label < shape.classes; label++) {
      const block = nodes.classBlock(statistics, label);
      structure.push(ints[(block + at.SEEN) >> 2]);
      if (ints[(block + at.SEEN) >> 2]) transferClass(nodes, block, features, transfer);
    }
  }
  return structure;
}

/** It counts the numbers first, because a growing array would take several times their memory. */
export function storeTree(nodes: Nodes, root: number): StoredTree {
  let count = 0;
  walkTree(nodes, root, () => count++);
  const numbers = new Float64Array(count);
  count = 0;
  const structure = walkTree(nodes, root, (view, index) => {
    numbers[count++] = view[index];
  });
  return { structure: Int32Array.from(structure), numbers };
}

/** Returns the root. */
export function restoreTree(nodes: Nodes, { structure, numbers }: StoredTree): number {
  const { shape } = nodes;
  let [nextInteger, nextNumber] = [0, 0];
  const take = (count: number): Int32Array => {
    nextInteger += count;
    return structure.subarray(nextInteger - count, nextInteger);
  };
  const write: Transfer = (view, index) => {
    view[index] = numbers[nextNumber++];
  };
  const queue = [nodes.newLeaves(1)];
  for (const node of queue) {
    const [test, feature, fallback, hasStatistics] = take(4);
    if (test !== LEAF) nodes.setTest(node, test, feature, 0);
    for (let branch = 0; branch < nodes.branches(node); branch++) queue.push(nodes.child(node, branch));
    nodes.ints[(node + at.FALLBACK) >> 2] = fallback;
    transferNode(nodes, node, write);
    if (!hasStatistics) continue;
    const features = take(shape.subsetSize);
    nodes.addStatistics(node, features);
    take(shape.classes).forEach((isSeen, label) => {
      if (!isSeen) return;
      const block = nodes.classBlock(nodes.statistics(node), label);
      nodes.bytes.fill(0, block, block + shape.classBytes);
      transferClass(nodes, block, features, write);
      nodes.ints[(block + at.SEEN) >> 2] = 1;
    });
    nodes.kernels.refresh(node);
  }
  return queue[0];
}
