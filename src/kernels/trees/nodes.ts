import { wasm } from '../generated/trees.js';
import { Heap, padded } from '../memory/heap.js';
import * as at from './fields.js';
import type { TreeKernels } from './kernels.js';
import { type TreeShape, tableBytes } from './shape.js';

/** The memory grows by at least this much, because each growth is slow. */
const SLAB_BYTES = 2 ** 20;

const LEAF_PREDICTIONS = { adaptive: at.ADAPTIVE, 'naive-bayes': at.NAIVE_BAYES, majority: at.MAJORITY };
export type LeafPrediction = keyof typeof LEAF_PREDICTIONS;

/**
 * The nodes of any number of trees of one shape, in one kernel instance. A node is named by its address.
 * Freed memory is used again for blocks of the same size.
 */
export class Nodes {
  readonly heap = new Heap<TreeKernels>(wasm);
  readonly kernels = this.heap.kernels;
  /** Views of the whole memory. They are replaced when it grows, so read them afresh after any allocation. */
  bytes: Uint8Array = new Uint8Array(0);
  shorts: Uint16Array = new Uint16Array(0);
  ints: Int32Array = new Int32Array(0);
  floats: Float32Array = new Float32Array(0);
  doubles: Float64Array = new Float64Array(0);
  private readonly freed = new Map<number, number[]>();
  private next = 0;
  private slabEnd = 0;
  private readonly found: number;
  private readonly searchScratch: number;

  constructor(
    readonly shape: TreeShape,
    leafPrediction: LeafPrediction,
    private readonly splitPoints: number,
    rankAllClasses = false,
  ) {
    const { classes, subsetSize } = shape;
    this.found = this.allocate(at.GAINS + 4 * subsetSize);
    this.searchScratch = this.allocate(32 * (classes + 1) + at.CANDIDATE_BYTES * splitPoints);
    this.kernels.setShape(
      classes,
      shape.nodeBytes,
      shape.firstRange,
      shape.firstEntry,
      shape.firstClass,
      shape.classBytes,
      shape.firstMoments,
      LEAF_PREDICTIONS[leafPrediction],
      rankAllClasses,
      this.allocate(16 * subsetSize),
      this.allocate(4 * classes),
    );
  }

  /** Returns the address of bytes that may hold anything. */
  allocate(size: number): number {
    const reused = this.freed.get(size)?.pop();
    if (reused) return reused;
    if (this.next + size > this.slabEnd) this.reserve(size);
    const address = this.next;
    this.next += padded(size, 16);
    return address;
  }

  /** The bytes that have been handed out, with those that were freed since. */
  get used(): number {
    return this.next;
  }

  /** `count` empty leaves, side by side. */
  newLeaves(count: number): number {
    const first = this.allocate(count * this.shape.nodeBytes);
    this.bytes.fill(0, first, first + count * this.shape.nodeBytes);
    return first;
  }

  /** Frees a leaf from `newLeaves(1)`, with all that has grown from it. */
  freeTree(root: number): void {
    this.clear(root);
    this.free(root, this.shape.nodeBytes);
  }

  /** Makes a node an empty leaf. */
  clear(node: number): void {
    this.freeChildren(node);
    this.freeStatistics(node);
    this.bytes.fill(0, node, node + this.shape.nodeBytes);
  }

  /** Puts a root in the place of another node, whose subtree is freed. The root's own address is no longer valid. */
  replace(node: number, root: number): void {
    this.clear(node);
    this.bytes.copyWithin(node, root, root + this.shape.nodeBytes);
    this.free(root, this.shape.nodeBytes);
  }

  /** A node and all below it, each node before its children. */
  subtree(root: number): number[] {
    const nodes = [root];
    for (const node of nodes)
      for (let branch = 0; branch < this.branches(node); branch++) nodes.push(this.child(node, branch));
    return nodes;
  }

  /** 0 for a leaf. */
  branches(node: number): number {
    return this.ints[(node + at.BRANCHES) >> 2];
  }

  child(node: number, branch: number): number {
    return this.ints[(node + at.CHILDREN) >> 2] + branch * this.shape.nodeBytes;
  }

  /** The feature that a split tests. */
  feature(node: number): number {
    return this.ints[(node + at.COLUMN) >> 2] >> 2;
  }

  weight(node: number): number {
    return this.doubles[(node + at.WEIGHT) >> 3];
  }

  /** How many branches a split has in a shape with further categories. */
  branchesIn(shape: TreeShape, node: number): number {
    return this.ints[(node + at.TEST) >> 2] === at.BY_CATEGORY ? shape.categories[this.feature(node)] : 2;
  }

  /** Whether a leaf is a branch that no row has taken. It has its parent's counts, and no weight. */
  isUnreached(leaf: number): boolean {
    if (this.weight(leaf) > 0) return false;
    return this.doubles
      .subarray((leaf + at.COUNTS) >> 3, (leaf + this.shape.nodeBytes) >> 3)
      .some((count) => count > 0);
  }

  /** 0 if the node has none. */
  statistics(node: number): number {
    return this.ints[(node + at.STATISTICS) >> 2];
  }

  /** Gives a node empty statistics of the first `subsetSize` of `features`. `ranges` is indexed by feature. */
  addStatistics(node: number, features: ArrayLike<number>, ranges?: Float32Array): void {
    const { shape } = this;
    const statistics = this.allocate(shape.statisticsBytes);
    const { ints } = this;
    ints.fill(0, statistics >> 2, (statistics + shape.firstClass) >> 2);
    let table = shape.firstTable;
    for (let place = 0; place < shape.subsetSize; place++) {
      const categories = shape.categories[features[place]];
      if (categories === 0) {
        const position = ints[(statistics + at.NUMERIC_FEATURES) >> 2]++;
        ints[((statistics + at.NUMERIC_COLUMNS) >> 2) + position] = 4 * features[place];
        if (ranges) this.floats[((statistics + shape.firstRange) >> 2) + position] = ranges[features[place]];
        continue;
      }
      const entry = statistics + shape.firstEntry + at.ENTRY_BYTES * ints[(statistics + at.NOMINAL_FEATURES) >> 2]++;
      ints[(entry + at.ENTRY_COLUMN) >> 2] = 4 * features[place];
      ints[(entry + at.ENTRY_TABLE) >> 2] = table;
      ints[(entry + at.ENTRY_CELLS) >> 2] = padded(categories, 4);
      table += tableBytes(categories);
    }
    for (let label = 0; label < shape.classes; label++) ints[(this.classBlock(statistics, label) + at.SEEN) >> 2] = 0;
    ints[(node + at.STATISTICS) >> 2] = statistics;
    if (this.weight(node) === 0) this.bytes.fill(0, node + at.COUNTS, node + shape.nodeBytes);
  }

  /** Raises each feature's entry in `ranges` to what a node has found. */
  shareRanges(node: number, ranges: Float32Array): void {
    const statistics = this.statistics(node);
    for (let position = 0; position < this.ints[(statistics + at.NUMERIC_FEATURES) >> 2]; position++) {
      const feature = this.featureAt(node, position);
      ranges[feature] = Math.max(ranges[feature], this.floats[((statistics + this.shape.firstRange) >> 2) + position]);
    }
  }

  freeStatistics(node: number): void {
    if (this.statistics(node)) this.free(this.statistics(node), this.shape.statisticsBytes);
    this.ints[(node + at.STATISTICS) >> 2] = 0;
  }

  classBlock(statistics: number, label: number): number {
    return statistics + this.shape.firstClass + label * this.shape.classBytes;
  }

  /** The feature at a position of a node's statistics. Numeric features come first. */
  featureAt(node: number, position: number): number {
    const { ints } = this;
    const statistics = this.statistics(node);
    const nominal = position - ints[(statistics + at.NUMERIC_FEATURES) >> 2];
    if (nominal < 0) return ints[((statistics + at.NUMERIC_COLUMNS) >> 2) + position] >> 2;
    return ints[(statistics + this.shape.firstEntry + nominal * at.ENTRY_BYTES + at.ENTRY_COLUMN) >> 2] >> 2;
  }

  /**
   * Finds each feature's best split with at most `mostBranches` branches, and starts a new grace period. Returns one
   * more than the node's highest class, or 0 if it has under two classes and so no split.
   */
  searchSplits(node: number, mostBranches: number): number {
    this.startGracePeriod(node);
    return this.kernels.searchSplits(node, this.splitPoints, mostBranches, this.found, this.searchScratch);
  }

  startGracePeriod(node: number): void {
    this.doubles[(node + at.WEIGHT_AT_ATTEMPT) >> 3] = this.weight(node);
  }

  /** Of the latest search, as are the three that follow. Gains are in bits, and minus infinity for no split. */
  get bestGain(): number {
    return this.floats[(this.found + at.BEST_GAIN) >> 2];
  }

  get secondGain(): number {
    return this.floats[(this.found + at.SECOND_GAIN) >> 2];
  }

  get bestPosition(): number {
    return this.ints[(this.found + at.BEST_POSITION) >> 2];
  }

  gainAt(position: number): number {
    return this.floats[((this.found + at.GAINS) >> 2) + position];
  }

  /** Gives a node the best split of the latest search, in place of any that it had. It keeps its statistics. */
  split(node: number): void {
    const feature = this.featureAt(node, this.bestPosition);
    const threshold = this.floats[(this.found + at.BEST_THRESHOLD) >> 2];
    const nominalTest = threshold < 0 ? at.BY_CATEGORY : at.IS_CATEGORY;
    this.freeChildren(node);
    this.setTest(node, this.shape.categories[feature] > 0 ? nominalTest : at.ABOVE_THRESHOLD, feature, threshold);
    this.kernels.fillBranches(node, this.bestPosition, this.searchScratch);
  }

  /** Makes a leaf a split with empty children. */
  setTest(node: number, test: number, feature: number, threshold: number): void {
    const branches = test === at.BY_CATEGORY ? this.shape.categories[feature] : 2;
    const children = this.newLeaves(branches);
    this.ints[(node + at.CHILDREN) >> 2] = children;
    this.ints[(node + at.BRANCHES) >> 2] = branches;
    this.ints[(node + at.TEST) >> 2] = test;
    this.ints[(node + at.COLUMN) >> 2] = 4 * feature;
    this.floats[(node + at.THRESHOLD) >> 2] = threshold;
  }

  /** Makes a split a leaf again. It keeps its counts and statistics. */
  freeChildren(root: number): void {
    if (this.branches(root) === 0) return;
    for (const node of this.subtree(root)) {
      if (node !== root) this.freeStatistics(node);
      if (this.branches(node) > 0) this.free(this.child(node, 0), this.branches(node) * this.shape.nodeBytes);
    }
    this.ints[(root + at.CHILDREN) >> 2] = 0;
    this.ints[(root + at.BRANCHES) >> 2] = 0;
  }

  private free(address: number, size: number): void {
    const list = this.freed.get(size);
    if (list) list.push(address);
    else this.freed.set(size, [address]);
  }

  /** Adds a slab of at least a sixteenth of the memory so far. What is left of the last one is used if they adjoin. */
  reserve(size: number): void {
    const { heap } = this;
    const slab = heap.allocate(Math.max(SLAB_BYTES, size, heap.top >> 4));
    if (slab !== this.slabEnd) this.next = slab;
    this.slabEnd = heap.top;
    this.bytes = heap.u8(0, heap.top);
    this.shorts = heap.u16(0, heap.top / 2);
    this.ints = heap.i32(0, heap.top / 4);
    this.floats = heap.f32(0, heap.top / 4);
    this.doubles = heap.f64(0, heap.top / 8);
  }
}
