import * as at from './fields.js';
import type { Nodes } from './nodes.js';
import { tableBytes } from './shape.js';

/**
 * A tree as snapshots hold it, with no addresses and nothing that can be derived. Nodes come level by level. It can be
 * restored in a shape with more classes and categories.
 *
 * `structure` has for each node: its kind of test, or -1 for a leaf; its feature; its fallback branch; its number of
 * branches; and 1 if it has statistics. Statistics add their features, numeric ones first, and for each class 1 if it
 * was seen, followed by the span of each of its tables.
 *
 * `numbers` has for each node: its threshold, weight, weight at the last attempt, naive Bayes' lead and class counts.
 * Statistics add the range of each numeric feature, and for each class seen, feature by feature: the weight, mean,
 * sum of squares, lowest and highest value of a numeric feature; the total weight and that of each category within the
 * span of a nominal one.
 */
export interface StoredTree {
  classes: number;
  structure: Int32Array;
  numbers: Float64Array;
}

const LEAF = -1;

/** Reads or writes a tree's values in the order of one of its two arrays. */
interface Transfer {
  /** Returns the value. */
  integer(view: Int32Array, index: number): number;
  numbers(view: Float32Array | Float64Array, index: number, count: number): void;
}

function transferNode({ floats, doubles }: Nodes, node: number, classes: number, transfer: Transfer): void {
  transfer.numbers(floats, (node + at.THRESHOLD) >> 2, 1);
  // The weight at the last attempt, the lead and the counts follow the weight.
  transfer.numbers(doubles, (node + at.WEIGHT) >> 3, 3 + classes);
}

function transferClass(nodes: Nodes, block: number, features: ArrayLike<number>, transfer: Transfer): void {
  const { ints, floats, doubles, shape } = nodes;
  let table = block + shape.firstTable;
  for (let position = 0; position < features.length; position++) {
    const categories = shape.categories[features[position]];
    if (categories > 0) {
      transfer.numbers(doubles, (table + at.TABLE_WEIGHT) >> 3, 1);
      transfer.numbers(doubles, (table + at.CELLS) >> 3, transfer.integer(ints, (table + at.SPAN) >> 2));
      table += tableBytes(categories);
      continue;
    }
    const moments = block + shape.firstMoments + (position >> 2) * at.MOMENT_BYTES;
    const lane = position & 3;
    transfer.numbers(doubles, ((moments + at.MOMENT_WEIGHT) >> 3) + lane, 1);
    transfer.numbers(doubles, ((moments + at.MEAN) >> 3) + lane, 1);
    transfer.numbers(doubles, ((moments + at.SQUARES) >> 3) + lane, 1);
    transfer.numbers(floats, ((moments + at.LOWEST) >> 2) + lane, 1);
    transfer.numbers(floats, ((moments + at.HIGHEST) >> 2) + lane, 1);
  }
}

function transferRanges({ ints, floats, shape }: Nodes, statistics: number, transfer: Transfer): void {
  transfer.numbers(floats, (statistics + shape.firstRange) >> 2, ints[(statistics + at.NUMERIC_FEATURES) >> 2]);
}

/** Hands each of a tree's numbers to `take`, and returns its structure. */
function walkTree(nodes: Nodes, root: number, take: Transfer['numbers']): number[] {
  const { ints, shape } = nodes;
  const structure: number[] = [];
  const transfer: Transfer = {
    integer(view, index) {
      structure.push(view[index]);
      return view[index];
    },
    numbers: take,
  };
  for (const node of nodes.subtree(root)) {
    const statistics = nodes.statistics(node);
    const branches = nodes.branches(node);
    const test = branches > 0 ? ints[(node + at.TEST) >> 2] : LEAF;
    structure.push(test, nodes.feature(node), ints[(node + at.FALLBACK) >> 2], branches, +(statistics !== 0));
    transferNode(nodes, node, shape.classes, transfer);
    if (!statistics) continue;
    const features = Array.from({ length: shape.subsetSize }, (_, position) => nodes.featureAt(node, position));
    for (const feature of features) structure.push(feature);
    transferRanges(nodes, statistics, transfer);
    for (let label = 0; label < shape.classes; label++) {
      const block = nodes.classBlock(statistics, label);
      if (transfer.integer(ints, (block + at.SEEN) >> 2)) transferClass(nodes, block, features, transfer);
    }
  }
  return structure;
}

/** It counts the numbers first, because a growing array would take several times their memory. */
export function storeTree(nodes: Nodes, root: number): StoredTree {
  let next = 0;
  walkTree(nodes, root, (_view, _index, count) => {
    next += count;
  });
  const numbers = new Float64Array(next);
  next = 0;
  const structure = walkTree(nodes, root, (view, index, count) => {
    for (let from = index; from < index + count; from++) numbers[next++] = view[from];
  });
  return { classes: nodes.shape.classes, structure: Int32Array.from(structure), numbers };
}

/** Returns the stored nodes in their order, the root first. A further category gets a branch that no row has reached. */
export function restoreTree(nodes: Nodes, { classes, structure, numbers }: StoredTree): number[] {
  const { shape } = nodes;
  let [nextInteger, nextNumber] = [0, 0];
  const take = (count: number): Int32Array => {
    nextInteger += count;
    return structure.subarray(nextInteger - count, nextInteger);
  };
  const transfer: Transfer = {
    integer(view, index) {
      view[index] = structure[nextInteger++];
      return view[index];
    },
    numbers(view, index, count) {
      for (let to = index; to < index + count; to++) view[to] = numbers[nextNumber++];
    },
  };
  const queue = [nodes.newLeaves(1)];
  for (const node of queue) {
    const [test, feature, fallback, branches, hasStatistics] = take(5);
    if (test !== LEAF) nodes.setTest(node, test, feature, 0);
    nodes.ints[(node + at.FALLBACK) >> 2] = fallback;
    transferNode(nodes, node, classes, transfer);
    for (let branch = 0; branch < nodes.branches(node); branch++) {
      const child = nodes.child(node, branch);
      if (branch < branches) queue.push(child);
      else nodes.bytes.copyWithin(child + at.COUNTS, node + at.COUNTS, node + shape.nodeBytes);
    }
    if (!hasStatistics) continue;
    const features = take(shape.subsetSize);
    nodes.addStatistics(node, features);
    transferRanges(nodes, nodes.statistics(node), transfer);
    for (let label = 0; label < classes; label++) {
      if (!structure[nextInteger++]) continue;
      const block = nodes.classBlock(nodes.statistics(node), label);
      nodes.bytes.fill(0, block, block + shape.classBytes);
      transferClass(nodes, block, features, transfer);
      nodes.ints[(block + at.SEEN) >> 2] = 1;
    }
    nodes.kernels.refresh(node);
  }
  return queue;
}
