import { ATTEMPT_DUE, RIGHT_BEFORE } from '../../../../kernels/trees/fields.js';
import { restoreTree, type StoredTree, storeTree } from '../../../../kernels/trees/stored.js';
import { numberOption, type ValuesOf } from '../../../settings/options.js';
import { Random } from '../../../support/random.js';
import { defineLearner } from '../../definition.js';
import {
  type AdaptiveWindow,
  addToWindow,
  newAdaptiveWindow,
  windowMean,
} from '../../parts/detectors/adaptive-window.js';
import { TREE_OPTIONS, TREE_TUNING } from '../options.js';
import { poissonQuantile } from '../tree/draws.js';
import { Tree, type TreeState } from '../tree/tree.js';
import { bytesNeeded, bytesPerLeaf, shapeFor, type Workspace } from '../tree/workspace.js';
import { type SingleTree, SingleTreeLearner } from './learner.js';

const OPTIONS = {
  ...TREE_OPTIONS,
  driftLevel: numberOption(0.002, [1e-300, 1], "Significance level of the ADWIN that watches each split's errors"),
};

/** A subtree and its alternate are compared once both have this many errors in their windows, at this level. */
const SHORTEST_COMPARISON = 300;
const COMPARISON_LEVEL = 0.05;
/** An allowance for one window of errors. */
const WINDOW_BYTES = 4096;

/** What a split keeps of the errors below it. `Leaf` is an address in memory, and a `StoredTree` in a snapshot. */
interface Monitor<Leaf = number> {
  errors: AdaptiveWindow;
  /** A leaf that was started when the errors rose. */
  alternate: { leaf: Leaf; errors: AdaptiveWindow } | null;
}

interface AdaptiveTreeState extends TreeState {
  labelsSeen: number;
  /** In the order of the nodes. Null for a leaf, and for a split that has had no row. */
  monitors: (Monitor<StoredTree> | null)[];
}

class AdaptiveTree extends Tree implements SingleTree {
  private readonly monitors = new Map<number, Monitor>();
  private readonly weightTable: number;
  private readonly weightKey: number;
  private readonly driftLevel: number;
  private labelsSeen: number;

  constructor(workspace: Workspace, options: ValuesOf<typeof OPTIONS>, seed: number, state?: AdaptiveTreeState) {
    super(workspace, options.megabytes * 2 ** 20, state);
    this.driftLevel = options.driftLevel;
    this.weightTable = workspace.piece.weightTable((probability) => Math.max(1, poissonQuantile(1, probability)));
    this.weightKey = new Random(seed, 'tree weights').bits();
    this.labelsSeen = state?.labelsSeen ?? 0;
    this.restored.forEach((node, at) => {
      const monitor = state?.monitors[at];
      if (monitor)
        this.monitors.set(
          node,
          mapAlternate(monitor, (leaf) => restoreTree(this.nodes, leaf)[0]),
        );
    });
  }

  learnPiece(count: number, events: Record<string, number>): void {
    const { piece } = this.workspace;
    piece.drawWeights(this.weightTable, this.weightKey, this.labelsSeen, 0, count);
    this.labelsSeen += count;
    for (let row = 0; row < count; row++) {
      if (this.learnAndWatch(row, piece.label(row), piece.weight(row))) events.drifts = (events.drifts ?? 0) + 1;
    }
  }

  override state(): AdaptiveTreeState {
    const monitors = this.nodes.subtree(this.root).map((node) => {
      const monitor = this.nodes.branches(node) > 0 && this.monitors.get(node);
      return monitor ? mapAlternate(monitor, (leaf) => storeTree(this.nodes, leaf)) : null;
    });
    return { ...super.state(), labelsSeen: this.labelsSeen, monitors };
  }

  protected override bytesPerSplit(shape = this.workspace.shape): number {
    return super.bytesPerSplit(shape) + bytesPerLeaf(shape) + 2 * WINDOW_BYTES;
  }

  /** Teaches the row's leaf, and shows its error to every split above. Tells whether an alternate took over. */
  private learnAndWatch(row: number, label: number, weight: number): boolean {
    const { kernels } = this.nodes;
    const leaf = kernels.leafFor(this.root, row);
    const outcome = this.learnAt(leaf, row, label, weight);
    for (let node = this.root; node !== leaf; node = kernels.childFor(node, row)) {
      const monitor = this.monitorOf(node);
      this.watch(monitor, outcome & RIGHT_BEFORE ? 0 : 1);
      if (monitor.alternate && this.teachAlternate(node, monitor, row, weight)) return true;
    }
    if (outcome & ATTEMPT_DUE) this.attemptSplit(leaf);
    return false;
  }

  private monitorOf(node: number): Monitor {
    const known = this.monitors.get(node);
    if (known) return known;
    const monitor = { errors: newAdaptiveWindow(), alternate: null };
    this.monitors.set(node, monitor);
    return monitor;
  }

  /** Starts an alternate when the errors rise, and drops one that has proved worse. */
  private watch(monitor: Monitor, error: number): void {
    const before = windowMean(monitor.errors);
    const hasRisen = addToWindow(monitor.errors, error, this.driftLevel) && windowMean(monitor.errors) >= before;
    if (hasRisen || (monitor.alternate && compare(monitor.errors, monitor.alternate.errors) < 0))
      this.dropAlternate(monitor);
    if (hasRisen) monitor.alternate = { leaf: this.nodes.newLeaves(1), errors: newAdaptiveWindow() };
  }

  /** As in MOA, an alternate takes over when it proves better, or as soon as it is ready to split. Tells whether it did. */
  private teachAlternate(node: number, monitor: Monitor, row: number, weight: number): boolean {
    const { leaf, errors } = monitor.alternate as NonNullable<Monitor['alternate']>;
    const isBetter = compare(monitor.errors, errors) > 0;
    const outcome = this.learnAt(leaf, row, this.workspace.piece.label(row), weight);
    addToWindow(errors, outcome & RIGHT_BEFORE ? 0 : 1, this.driftLevel);
    const canSplit = (outcome & ATTEMPT_DUE) !== 0 && this.hasConfidentSplit(leaf);
    if (!isBetter && !canSplit) return false;

    monitor.alternate = null;
    for (const old of this.nodes.subtree(node)) {
      this.dropAlternate(this.monitors.get(old));
      this.monitors.delete(old);
    }
    this.countNodes(node, -1);
    this.nodes.replace(node, leaf);
    this.countNodes(node, 1);
    if (canSplit) this.attemptSplit(node);
    return true;
  }

  private dropAlternate(monitor: Monitor | undefined): void {
    if (!monitor?.alternate) return;
    this.nodes.freeTree(monitor.alternate.leaf);
    monitor.alternate = null;
  }
}

function mapAlternate<From, To>({ errors, alternate }: Monitor<From>, change: (leaf: From) => To): Monitor<To> {
  return { errors, alternate: alternate && { leaf: change(alternate.leaf), errors: alternate.errors } };
}

/** 1 if the alternate's error rate is significantly lower, -1 if it is significantly higher, and otherwise 0. */
function compare(current: AdaptiveWindow, alternate: AdaptiveWindow): number {
  if (Math.min(current.width, alternate.width) <= SHORTEST_COMPARISON) return 0;
  const rate = windowMean(current);
  const gap = rate - windowMean(alternate);
  const variance = rate * (1 - rate) * (1 / current.width + 1 / alternate.width);
  return gap * gap > 2 * Math.log(2 / COMPARISON_LEVEL) * variance ? Math.sign(gap) : 0;
}

/**
 * The Hoeffding adaptive tree: ADWIN watches the errors below each split, and a subtree whose errors rise is replaced.
 * Bifet and Gavaldà, "Adaptive learning from evolving data streams", 2009.
 *
 *     wescatter run sea --learner hoeffding-adaptive-tree
 */
export const hoeffdingAdaptiveTree = defineLearner({
  name: 'hoeffding-adaptive-tree',
  summary: 'Baseline: a Hoeffding tree that replaces a subtree when its errors rise',
  options: OPTIONS,
  defaultLabels: 1,
  tuning: TREE_TUNING,
  memory: (schema, { megabytes }) => bytesNeeded(shapeFor(schema), 1, megabytes),
  create: (schema, options, seed, snapshot) =>
    new SingleTreeLearner<AdaptiveTreeState>(
      schema,
      options,
      snapshot,
      (workspace, state) => new AdaptiveTree(workspace, options, seed, state),
    ),
});
