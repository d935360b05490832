import { copyCells } from '../memory/copy.js';
import { padded } from '../memory/heap.js';
import { WEIGHT_QUANTILES } from './fields.js';
import type { Nodes } from './nodes.js';

/** A piece has at most this many rows, and fewer where its features and votes would not stay in the cache. */
const MOST_ROWS = 4096;
const MOST_VALUES = 2 ** 17;

/** All votes on a row add up to at most this. They are integers, so that the order of adding cannot change a sum. */
export const WHOLE_VOTE = 2 ** 30;

/** A piece of a batch in kernel memory, with the votes on its rows, and their weights and outcomes in learning. */
export class RowPiece {
  readonly capacity: number;
  private readonly width: number;
  private readonly stride: number;
  private readonly values: number;
  private readonly labels: number;
  private readonly leaves: number;
  private readonly order: number;
  private readonly weights: number;
  private readonly outcomes: number;
  private readonly evidence: number;
  private readonly votes: number;

  constructor(private readonly nodes: Nodes) {
    const { classes, categories } = nodes.shape;
    this.width = categories.length;
    const capacity = Math.min(MOST_ROWS, Math.ceil(MOST_VALUES / (this.width + classes)));
    this.capacity = capacity;
    // The extra cache line keeps the classes from competing for one set of the cache.
    this.stride = padded(4 * capacity, 64) + 64;
    this.values = nodes.allocate(4 * capacity * this.width);
    this.labels = nodes.allocate(2 * capacity);
    this.leaves = nodes.allocate(4 * capacity);
    this.order = nodes.allocate(4 * capacity);
    this.weights = nodes.allocate(capacity);
    this.outcomes = nodes.allocate(capacity);
    this.evidence = nodes.allocate((classes + 1) * this.stride);
    this.votes = nodes.allocate(classes * this.stride);
    nodes.kernels.setRows(this.values, this.width);
  }

  /** Loads `count` rows from row `start` on, and their labels if there are any. */
  load(features: Float32Array, start: number, count: number, labels?: Uint16Array): void {
    const { floats, heap } = this.nodes;
    copyCells(floats, this.values >> 2, features, start * this.width, count * this.width);
    if (labels) heap.copyLabels(this.labels, labels, start, count);
  }

  /** A view to read rows into. It is valid until the next allocation. */
  features(): Float32Array {
    return this.nodes.heap.f32(this.values, this.capacity * this.width);
  }

  label(row: number): number {
    return this.nodes.shorts[(this.labels >> 1) + row];
  }

  /** Finds the leaves of rows `from` to `to` for `learn`. */
  route(root: number, from: number, to: number): void {
    this.nodes.kernels.routeRows(root, from, to, this.leaves, this.order);
  }

  leaf(row: number): number {
    return this.nodes.ints[(this.leaves >> 2) + row];
  }

  clearVotes(count: number): void {
    const { ints, shape } = this.nodes;
    for (let label = 0; label < shape.classes; label++) {
      const first = (this.votes + label * this.stride) >> 2;
      for (let row = 0; row < count; row++) ints[first + row] = 0;
    }
  }

  /** Adds a tree's probabilities for rows `from` to `to`, times `weight`, to the votes. Row `from` has the first vote. */
  addVotes(root: number, from: number, to: number, weight: number): void {
    this.route(root, from, to);
    this.nodes.kernels.addVotes(this.leaves, this.order, from, to, weight, this.evidence, this.votes, this.stride);
  }

  /** In proportion to the latest tree's probability of a class, on the first row that it voted on. */
  firstEvidence(label: number): number {
    return this.nodes.floats[(this.evidence + label * this.stride) >> 2];
  }

  /** Copies `count` rows x classes votes to `target`, from its row `start` on. */
  readVotes(target: Int32Array, start: number, count: number): void {
    const { ints } = this.nodes;
    const { classes } = this.nodes.shape;
    for (let label = 0; label < classes; label++) {
      const first = (this.votes + label * this.stride) >> 2;
      for (let row = 0; row < count; row++) target[(start + row) * classes + label] = ints[first + row];
    }
  }

  /** Stores a table for `drawWeights`, and returns its address. `quantile` gives a whole number up to 255. */
  weightTable(quantile: (probability: number) => number): number {
    const table = this.nodes.allocate(WEIGHT_QUANTILES);
    for (let at = 0; at < WEIGHT_QUANTILES; at++)
      this.nodes.bytes[table + at] = quantile((at + 0.5) / WEIGHT_QUANTILES);
    return table;
  }

  /** Gives rows `from` to `to` random weights, which depend only on `key` and on `firstNumber` plus the row's index. */
  drawWeights(table: number, key: number, firstNumber: number, from: number, to: number): void {
    this.nodes.kernels.drawWeights(table, key, firstNumber, from, to, this.weights);
  }

  setUnitWeights(count: number): void {
    for (let row = 0; row < count; row++) this.nodes.bytes[this.weights + row] = 1;
  }

  /** Makes every weight above 0 a 1. */
  flattenWeights(from: number, to: number): void {
    const { bytes } = this.nodes;
    for (let at = this.weights + from; at < this.weights + to; at++) bytes[at] = Math.min(bytes[at], 1);
  }

  weight(row: number): number {
    return this.nodes.bytes[this.weights + row];
  }

  /** Learns routed rows up to `to`, or up to one that needs the caller, and returns where it stopped. See `learnRows`. */
  learn(from: number, to: number, gracePeriod: number): number {
    return this.nodes.kernels.learnRows(this.leaves, from, to, this.labels, this.weights, gracePeriod, this.outcomes);
  }

  /** The bits of `fields.ts` that tell how the latest tree did on a row. */
  outcome(row: number): number {
    return this.nodes.bytes[this.outcomes + row];
  }

  setOutcome(row: number, outcome: number): void {
    this.nodes.bytes[this.outcomes + row] = outcome;
  }
}
