import { argmax, sum } from '../../support/arrays.js';
import { type Layout, logJoint, observe } from './observations.js';
import type { TreeOptions } from './options.js';
import { rankSplits, type Split } from './splits.js';

interface Leaf {
  /** Per class, starting from what the parent's split expected. */
  counts: number[];
  /** Laid out by a `Layout`. Null until the leaf's first label. */
  cells: Float64Array | null;
  labelsSinceAttempt: number;
  /** How much more often naive Bayes has been right here than the majority class. */
  bayesLead: number;
}

/** A leaf, or a test whose children lie side by side from `firstChild`. Plain data. */
export interface TreeNode {
  leaf: Leaf | null;
  feature: number;
  threshold: number;
  firstChild: number;
  /** The branch for a missing value: the one that had the most rows. */
  fallback: number;
}

/** With an allowance for the objects around the numbers. */
export function leafBytes({ classes, cellsPerClass }: Layout): number {
  return 8 * classes * (cellsPerClass + 1) + 400;
}

function newLeaf(counts: number[]): TreeNode {
  const leaf = { counts, cells: null, labelsSinceAttempt: 0, bayesLead: 0 };
  return { leaf, feature: 0, threshold: 0, firstChild: 0, fallback: 0 };
}

/** The very fast decision tree of Domingos and Hulten (2000), with MOA's numeric splits and leaves. */
export class HoeffdingTree {
  leaves: number;
  /** Scratch: how much speaks for each class. */
  private readonly support: Float64Array;

  constructor(
    private readonly layout: Layout,
    private readonly options: TreeOptions,
    readonly nodes = [newLeaf(new Array(layout.classes).fill(0))],
  ) {
    this.leaves = nodes.filter(({ leaf }) => leaf).length;
    this.support = new Float64Array(layout.classes);
  }

  /** Writes the class probabilities of the row that starts at `start` to `scores`, from `first` on. */
  predict(values: Float32Array, start: number, scores: Float32Array, first: number): void {
    const { counts, cells, bayesLead } = this.nodeFor(values, start).leaf as Leaf;
    const { leafPrediction } = this.options;
    const { support } = this;
    const useBayes = leafPrediction === 'adaptive' ? bayesLead >= 0 : leafPrediction === 'naive-bayes';
    if (cells && useBayes) {
      const largest = support[this.naiveBayes(counts, cells, values, start)];
      for (let label = 0; label < support.length; label++) support[label] = Math.exp(support[label] - largest);
    } else {
      for (let label = 0; label < support.length; label++) support[label] = counts[label];
    }
    const total = sum(support);
    for (let label = 0; label < support.length; label++) {
      scores[first + label] = total > 0 ? support[label] / total : 1 / support.length;
    }
  }

  learn(values: Float32Array, start: number, label: number): void {
    const { layout, options } = this;
    const node = this.nodeFor(values, start);
    const leaf = node.leaf as Leaf;
    const { counts } = leaf;
    if (leaf.cells && options.leafPrediction === 'adaptive') {
      leaf.bayesLead += +(this.naiveBayes(counts, leaf.cells, values, start) === label) - +(argmax(counts) === label);
    }
    leaf.cells ??= new Float64Array(layout.classes * layout.cellsPerClass);
    counts[label]++;
    observe(layout, leaf.cells, values, start, label);
    if (++leaf.labelsSinceAttempt < options.gracePeriod) return;
    leaf.labelsSinceAttempt = 0;
    const split = this.certainSplit(counts, leaf.cells);
    if (split) this.divide(node, split);
  }

  private nodeFor(values: Float32Array, start: number): TreeNode {
    const { nodes } = this;
    const { categories } = this.layout;
    let node = nodes[0];
    while (!node.leaf) {
      const value = values[start + node.feature];
      const branch = categories[node.feature] > 0 ? value | 0 : +(value > node.threshold);
      node = nodes[node.firstChild + (Number.isNaN(value) ? node.fallback : branch)];
    }
    return node;
  }

  /** Fills `support` with logarithms, and returns the likeliest class. */
  private naiveBayes(counts: number[], cells: Float64Array, values: Float32Array, start: number): number {
    const { support, layout } = this;
    for (let label = 0; label < support.length; label++) {
      const prior = counts[label];
      support[label] = prior > 0 ? logJoint(layout, cells, values, start, label, prior) : Number.NEGATIVE_INFINITY;
    }
    return argmax(support);
  }

  /** The best split, if Hoeffding's bound says that it beats the second best or that the two are as good. */
  private certainSplit(counts: number[], cells: Float64Array): Split | undefined {
    const { splitPoints, splitConfidence, tieThreshold } = this.options;
    if (!this.hasRoomFor(2) || counts.filter((count) => count > 0).length < 2) return undefined;
    const [best, second] = rankSplits(this.layout, cells, counts, splitPoints);
    if (!best || !this.hasRoomFor(best.branches.length)) return undefined;
    const bound = Math.log2(counts.length) * Math.sqrt(Math.log(1 / splitConfidence) / (2 * sum(counts)));
    return best.gain - (second?.gain ?? 0) > bound || bound < tieThreshold ? best : undefined;
  }

  private hasRoomFor(branches: number): boolean {
    return (this.leaves + branches - 1) * leafBytes(this.layout) <= this.options.megabytes * 2 ** 20;
  }

  private divide(node: TreeNode, { feature, threshold, branches }: Split): void {
    const fallback = argmax(branches.map(sum));
    Object.assign(node, { leaf: null, feature, threshold, firstChild: this.nodes.length, fallback });
    for (const counts of branches) this.nodes.push(newLeaf(counts));
    this.leaves += branches.length - 1;
  }
}
