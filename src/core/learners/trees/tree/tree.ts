import { ATTEMPT_DUE, WRONG_AFTER } from '../../../../kernels/trees/fields.js';
import type { Nodes } from '../../../../kernels/trees/nodes.js';
import type { TreeShape } from '../../../../kernels/trees/shape.js';
import { restoreTree, type StoredTree, storeTree } from '../../../../kernels/trees/stored.js';
import { hoeffdingBound } from '../../parts/hoeffding-bound.js';
import { FeatureSubsets, type SubsetState } from './draws.js';
import { bytesPerLeaf, type Workspace } from './workspace.js';

/** Of the snapshots of all learners that are made of these trees. */
export const TREES_VERSION = 2;

/** A tree in a snapshot. */
export interface TreeState {
  nodes: StoredTree;
  subsets: SubsetState;
  ranges: Float32Array;
}

/**
 * A Hoeffding tree that takes weighted rows, and whose leaves may each see only some features. It learns from the rows
 * of its workspace's piece. The other single trees extend it, and the ensembles are made of it.
 */
export class Tree {
  readonly root: number;
  readonly voteShare = 1;
  /** With the branches that no row has reached, for which memory is kept too. */
  private leaves = 0;
  private unreached = 0;
  private splits = 0;
  protected readonly nodes: Nodes;
  /** The nodes that came from a state, in its order. */
  protected readonly restored: number[];
  private readonly subsets: FeatureSubsets;
  /** For each feature, the widest that a node had when it split. New leaves start from them. */
  private readonly ranges: Float32Array;

  /** The tree stops growing when its nodes would need more than `byteLimit`. `start` is a state, or a new tree's subsets. */
  constructor(
    protected readonly workspace: Workspace,
    public byteLimit: number,
    start: TreeState | SubsetState = { seed: 0, perLeaf: false, drawn: 0 },
  ) {
    const state = 'nodes' in start ? start : undefined;
    this.nodes = workspace.nodes;
    this.subsets = new FeatureSubsets(workspace.shape, state?.subsets ?? (start as SubsetState));
    this.ranges = state?.ranges ?? new Float32Array(workspace.shape.categories.length);
    this.restored = state ? restoreTree(this.nodes, state.nodes) : [];
    this.root = this.restored[0] ?? this.nodes.newLeaves(1);
    this.countNodes(this.root, 1);
  }

  /** An upper bound, as a leaf has no statistics until its first row. */
  get bytes(): number {
    return this.leaves * bytesPerLeaf(this.workspace.shape) + this.splits * this.bytesPerSplit();
  }

  get reachedLeaves(): number {
    return this.leaves - this.unreached;
  }

  get isFull(): boolean {
    return this.mostBranches() < 2;
  }

  /**
   * Learns rows `from` to `to` with the piece's weights, and leaves each row's outcome in the piece. With `untilFull`, it
   * stops after a row that brings the tree to its memory limit. Returns the first row that it has not learned.
   */
  learnRows(from: number, to: number, untilFull = false): number {
    const { piece, options } = this.workspace;
    piece.route(this.root, from, to);
    let row = piece.learn(from, to, options.gracePeriod);
    for (; row < to; row = piece.learn(row, to, options.gracePeriod)) {
      const outcome = piece.outcome(row);
      if (outcome === 0) {
        this.prepare(piece.leaf(row));
        continue;
      }
      const hasSplit = this.attemptSplit(piece.leaf(row));
      if (hasSplit) piece.setOutcome(row, this.retest(row, piece.label(row), outcome));
      row++;
      if (hasSplit && untilFull && this.isFull) break;
    }
    return row;
  }

  /** Learns one row of the piece with any label and weight, and returns the bits of its outcome. */
  learnRow(row: number, label: number, weight: number): number {
    const leaf = this.nodes.kernels.leafFor(this.root, row);
    const outcome = this.learnAt(leaf, row, label, weight);
    return outcome & ATTEMPT_DUE && this.attemptSplit(leaf) ? this.retest(row, label, outcome) : outcome;
  }

  /**
   * Keeps the splits that fit the limit in a wider shape, level by level, and makes leaves of the others. What is left to
   * do with this tree is to take its state.
   */
  pruneFor(shape: TreeShape): void {
    const { nodes } = this;
    let bytes = bytesPerLeaf(shape);
    const queue = [this.root];
    for (const node of queue) {
      if (nodes.branches(node) === 0) continue;
      const added = this.bytesPerSplit(shape) + (nodes.branchesIn(shape, node) - 1) * bytesPerLeaf(shape);
      if (bytes + added > this.byteLimit) nodes.freeChildren(node);
      else bytes += added;
      for (let branch = 0; branch < nodes.branches(node); branch++) queue.push(nodes.child(node, branch));
    }
  }

  state(): TreeState {
    return { nodes: storeTree(this.nodes, this.root), subsets: this.subsets.state(), ranges: this.ranges };
  }

  free(): void {
    this.nodes.freeTree(this.root);
  }

  protected bytesPerSplit(shape = this.workspace.shape): number {
    return shape.nodeBytes;
  }

  /** How many branches a new split of a leaf may have within the limit. */
  protected mostBranches(): number {
    return 1 + Math.floor((this.byteLimit - this.bytes - this.bytesPerSplit()) / bytesPerLeaf(this.workspace.shape));
  }

  /** Adds the nodes of a subtree to the tree's counts, or with a `sign` of -1 takes them off. */
  protected countNodes(root: number, sign: 1 | -1): void {
    for (const node of this.nodes.subtree(root)) {
      if (this.nodes.branches(node) > 0) this.splits += sign;
      else {
        this.leaves += sign;
        if (this.nodes.isUnreached(node)) this.unreached += sign;
      }
    }
  }

  protected learnAt(leaf: number, row: number, label: number, weight: number): number {
    this.prepare(leaf);
    return this.nodes.kernels.learnRow(leaf, row, label, weight, this.workspace.options.gracePeriod);
  }

  /** Searches a node's splits. Returns the Hoeffding bound on a difference of their gains, or NaN if there are none. */
  protected searchSplits(node: number): number {
    const { splitConfidence } = this.workspace.options;
    const classSpan = this.nodes.searchSplits(node, this.mostBranches());
    if (classSpan === 0 || this.nodes.bestGain === Number.NEGATIVE_INFINITY) return Number.NaN;
    return hoeffdingBound(Math.log2(classSpan), this.nodes.weight(node), splitConfidence);
  }

  /** Whether the Hoeffding bound says that a leaf's best split beats the second best, or that the two are equally good. */
  protected hasConfidentSplit(leaf: number): boolean {
    const { nodes } = this;
    if (this.isFull) {
      nodes.startGracePeriod(leaf);
      return false;
    }
    const bound = this.searchSplits(leaf);
    const second = Number.isFinite(nodes.secondGain) ? nodes.secondGain : 0;
    return nodes.bestGain - second > bound || bound < this.workspace.options.tieThreshold;
  }

  /** Gives a node the best split of the latest search, in place of all below it. */
  protected split(node: number): void {
    this.countNodes(node, -1);
    this.nodes.split(node);
    this.nodes.shareRanges(node, this.ranges);
    this.countNodes(node, 1);
  }

  protected attemptSplit(leaf: number): boolean {
    if (!this.hasConfidentSplit(leaf)) return false;
    this.split(leaf);
    this.nodes.freeStatistics(leaf);
    return true;
  }

  /** Gives a leaf its statistics, if it has none yet. */
  protected prepare(leaf: number): void {
    if (this.nodes.statistics(leaf)) return;
    if (this.nodes.isUnreached(leaf)) this.unreached--;
    this.nodes.addStatistics(leaf, this.subsets.next(), this.ranges);
  }

  /** Corrects a row's outcome after the row has made its leaf split. */
  private retest(row: number, label: number, outcome: number): number {
    const { kernels } = this.nodes;
    const isWrong = kernels.predictClass(kernels.leafFor(this.root, row), row) !== label;
    return isWrong ? outcome | WRONG_AFTER : outcome & ~WRONG_AFTER;
  }
}
