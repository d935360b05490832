import { ATTEMPT_DUE } from '../../../../kernels/trees/fields.js';
import { integerOption, type ValuesOf } from '../../../settings/options.js';
import { defineLearner } from '../../definition.js';
import { TREE_OPTIONS, TREE_TUNING } from '../options.js';
import { Tree, type TreeState } from '../tree/tree.js';
import { bytesNeeded, bytesPerLeaf, shapeFor, type Workspace } from '../tree/workspace.js';
import { type SingleTree, SingleTreeLearner } from './learner.js';

const OPTIONS = {
  ...TREE_OPTIONS,
  reviewPeriod: integerOption(2000, [1, 1e9], "Once in this many labels, the splits on that row's path are reviewed"),
};

/** A smaller gain, in bits, may be rounding error. */
const SMALLEST_GAIN = 1e-5;

/** The gains that a node's searches have found. As in MOA, decisions rest on their means. */
interface GainHistory {
  /** For each feature. */
  sums: number[];
  /** As in MOA, this starts again at each split while the sums go on. So a young split is replaced more readily. */
  searches: number;
}

interface AnytimeTreeState extends TreeState {
  labelsSeen: number;
  /** In the order of the nodes. Null for a node that has not been searched. */
  histories: (GainHistory | null)[];
}

class AnytimeTree extends Tree implements SingleTree {
  private readonly histories = new Map<number, GainHistory>();
  private readonly reviewPeriod: number;
  private labelsSeen: number;

  constructor(workspace: Workspace, options: ValuesOf<typeof OPTIONS>, state?: AnytimeTreeState) {
    super(workspace, options.megabytes * 2 ** 20, state);
    this.reviewPeriod = options.reviewPeriod;
    this.labelsSeen = state?.labelsSeen ?? 0;
    this.restored.forEach((node, at) => {
      const history = state?.histories[at];
      if (history) this.histories.set(node, history);
    });
  }

  learnPiece(count: number, events: Record<string, number>): void {
    for (let row = 0; row < count; row++) {
      if (this.learnAlongPath(row)) events.replacedSplits = (events.replacedSplits ?? 0) + 1;
    }
  }

  override state(): AnytimeTreeState {
    const histories = this.nodes.subtree(this.root).map((node) => this.histories.get(node) ?? null);
    return { ...super.state(), labelsSeen: this.labelsSeen, histories };
  }

  /** A split keeps its statistics. The second term allows for its history and that of a leaf. */
  protected override bytesPerSplit(shape = this.workspace.shape): number {
    return bytesPerLeaf(shape) + 16 * (shape.subsetSize + 16);
  }

  /** Every node on the row's path learns it. Tells whether a split was replaced. */
  private learnAlongPath(row: number): boolean {
    const { nodes } = this;
    const label = this.workspace.piece.label(row);
    const reviews = this.labelsSeen++ % this.reviewPeriod === 0;
    let node = this.root;
    for (; nodes.branches(node) > 0; node = nodes.kernels.childFor(node, row)) {
      nodes.kernels.accumulateRow(node, row, label, 1);
      if (reviews && this.review(node)) return true;
    }
    if (this.learnAt(node, row, label, 1) & ATTEMPT_DUE && this.beatsNoSplit(node, row)) this.split(node);
    return false;
  }

  protected override split(node: number): void {
    super.split(node);
    this.historyOf(node).searches = 0;
  }

  private beatsNoSplit(leaf: number, row: number): boolean {
    const { nodes } = this;
    nodes.startGracePeriod(leaf);
    const bound = this.isFull ? Number.NaN : this.searchAndRecord(leaf);
    if (Number.isNaN(bound) || nodes.bestGain < SMALLEST_GAIN) return false;
    const feature = nodes.featureAt(leaf, nodes.bestPosition);
    const isConfident = this.meanGain(leaf, feature) > bound || bound < this.workspace.options.tieThreshold;
    return isConfident && !this.isUsedAbove(leaf, row, feature);
  }

  /** As in MOA, a nominal feature is not tested again within an unbroken run of nominal tests. */
  private isUsedAbove(leaf: number, row: number, feature: number): boolean {
    const { nodes } = this;
    let isUsed = false;
    for (let node = this.root; node !== leaf; node = nodes.kernels.childFor(node, row)) {
      isUsed = nodes.shape.categories[nodes.feature(node)] > 0 && (isUsed || nodes.feature(node) === feature);
    }
    return isUsed;
  }

  /** Replaces a split, and all below it, if another feature has become clearly better. Tells whether it did. */
  private review(node: number): boolean {
    const { nodes } = this;
    const { tieThreshold } = this.workspace.options;
    nodes.kernels.refresh(node);
    const bound = this.searchAndRecord(node);
    if (Number.isNaN(bound)) return false;
    const lead =
      this.meanGain(node, nodes.featureAt(node, nodes.bestPosition)) - this.meanGain(node, nodes.feature(node));
    if (lead <= bound && (bound >= tieThreshold || lead <= tieThreshold / 2)) return false;
    for (const old of nodes.subtree(node).slice(1)) this.histories.delete(old);
    this.split(node);
    return true;
  }

  private searchAndRecord(node: number): number {
    const { nodes } = this;
    const bound = this.searchSplits(node);
    if (Number.isNaN(bound)) return bound;
    const history = this.historyOf(node);
    history.searches++;
    for (let position = 0; position < nodes.shape.subsetSize; position++) {
      const gain = nodes.gainAt(position);
      if (Number.isFinite(gain)) history.sums[nodes.featureAt(node, position)] += gain;
    }
    return bound;
  }

  private meanGain(node: number, feature: number): number {
    const { sums, searches } = this.historyOf(node);
    return sums[feature] / searches;
  }

  private historyOf(node: number): GainHistory {
    const history = this.histories.get(node) ?? { sums: new Array(this.nodes.shape.subsetSize).fill(0), searches: 0 };
    this.histories.set(node, history);
    return history;
  }
}

/**
 * The extremely fast decision tree: a leaf splits as soon as a split beats no split, and splits are reviewed later.
 * Manapragada, Webb and Salehi, "Extremely fast decision tree", 2018.
 *
 *     wescatter run sea --learner efdt
 */
export const efdt = defineLearner({
  name: 'efdt',
  summary: 'Baseline: the extremely fast decision tree, which splits early and reviews its splits',
  options: OPTIONS,
  defaultLabels: 1,
  tuning: TREE_TUNING,
  memory: (schema, { megabytes }) => bytesNeeded(shapeFor(schema), 1, megabytes),
  create: (schema, options, _seed, snapshot) =>
    new SingleTreeLearner<AnytimeTreeState>(
      schema,
      options,
      snapshot,
      (workspace, state) => new AnytimeTree(workspace, options, state),
    ),
});
