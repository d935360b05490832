import { grow } from './grow.js';
import { branchOf, type C45Node, TOLERANCE } from './node.js';
import { prune } from './prune.js';
import type { TrainingSet } from './training-set.js';

export interface C45Options {
  prune: boolean;
  confidence: number;
  minLeaf: number;
}

/** A finished tree as plain data. All arrays but `probabilities` have an entry per node, and siblings are neighbours. */
export interface C45Tree {
  classes: number;
  /** -1 at a leaf. */
  feature: Int32Array;
  threshold: Float32Array;
  branches: Int32Array;
  /** A test's first child, or where a leaf's class probabilities begin in `probabilities`. */
  next: Int32Array;
  /** The node's part of its parent's training weight. */
  share: Float32Array;
  probabilities: Float32Array;
}

/** A tree's predictions for some rows. The class probabilities of row `r` start at `probabilities[at[r]]`. */
export interface LeafProbabilities {
  at: Int32Array;
  probabilities: Float32Array;
}

/** C4.5 release 8, as Weka's J48 runs it. The set must have a row. */
export function trainTree(set: TrainingSet, options: C45Options): C45Tree {
  const grown = grow(set, options.minLeaf);
  return flatten(options.prune ? prune(grown, set, options.confidence) : grown);
}

/** A leaf that no training row reached predicts as its parent would. */
function flatten(root: C45Node): C45Tree {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  const feature = new Int32Array(nodes.length).fill(-1);
  const [branches, next] = [new Int32Array(nodes.length), new Int32Array(nodes.length)];
  const [threshold, share] = [new Float32Array(nodes.length), new Float32Array(nodes.length)];
  const probabilities: number[] = [];
  const store = ({ counts, weight }: C45Node): number => {
    for (const count of counts) probabilities.push(count / weight);
    return probabilities.length - counts.length;
  };
  if (!root.test) store(root);
  let place = 1;
  nodes.forEach((node, at) => {
    if (!node.test) return;
    feature[at] = node.test.feature;
    threshold[at] = node.test.threshold;
    branches[at] = node.test.branches;
    next[at] = place;
    let own: number | undefined;
    for (const child of node.children) {
      if (child.weight > TOLERANCE) {
        share[place] = child.weight / node.weight;
        if (!child.test) next[place] = store(child);
      } else {
        own ??= store(node);
        next[place] = own;
      }
      place++;
    }
  });
  const classes = root.counts.length;
  return { classes, feature, threshold, branches, next, share, probabilities: new Float32Array(probabilities) };
}

/** The same tree, with a probability of 0 for each further class. */
export function withClasses(tree: C45Tree, classes: number): C45Tree {
  if (classes === tree.classes) return tree;
  const place = (old: number): number => Math.floor(old / tree.classes) * classes + (old % tree.classes);
  const probabilities = new Float32Array(place(tree.probabilities.length));
  tree.probabilities.forEach((probability, at) => {
    probabilities[place(at)] = probability;
  });
  const next = tree.next.map((first, node) => (tree.feature[node] < 0 ? place(first) : first));
  return { ...tree, classes, next, probabilities };
}

export function countLeaves({ feature }: C45Tree): number {
  return feature.reduce((leaves, tested) => leaves + (tested < 0 ? 1 : 0), 0);
}

/** `features` is row-major. Rows that end in one leaf share its probabilities, so the cost does not grow with the classes. */
export function classify(tree: C45Tree, features: Float32Array, rows: number): LeafProbabilities {
  const { classes, feature, threshold, branches, next } = tree;
  const width = features.length / rows;
  const at = new Int32Array(rows);
  const undecided: number[] = [];
  for (let row = 0; row < rows; row++) {
    let node = 0;
    while (feature[node] >= 0) {
      const branch = branchOf(features[row * width + feature[node]], threshold[node], branches[node]);
      if (branch < 0) break;
      node = next[node] + branch;
    }
    if (feature[node] >= 0) undecided.push(row);
    at[row] = next[node];
  }
  if (undecided.length === 0) return { at, probabilities: tree.probabilities };

  const probabilities = new Float32Array(tree.probabilities.length + undecided.length * classes);
  probabilities.set(tree.probabilities);
  const blend = (row: number, node: number, weight: number): void => {
    if (feature[node] < 0) {
      for (let label = 0; label < classes; label++) {
        probabilities[at[row] + label] += weight * probabilities[next[node] + label];
      }
      return;
    }
    const branch = branchOf(features[row * width + feature[node]], threshold[node], branches[node]);
    if (branch >= 0) blend(row, next[node] + branch, weight);
    else {
      for (let child = next[node]; child < next[node] + branches[node]; child++) {
        if (tree.share[child] > 0) blend(row, child, weight * tree.share[child]);
      }
    }
  };
  undecided.forEach((row, count) => {
    at[row] = tree.probabilities.length + count * classes;
    blend(row, 0, 1);
  });
  return { at, probabilities };
}
