import type { EncodedRows } from '../linear/encoded-rows.js';
import type { LinearHeap } from '../linear/kernels.js';
import type { LeastSquares } from '../linear/least-squares.js';
import { padded } from '../memory/heap.js';

/**
 * A set of rules, each one hyperplane per class, side by side in a float32 matrix, so that a block of rows meets
 * all of them in one product. It holds the results of the last block that it was applied to.
 */
export class Hyperplanes {
  /** Rules in use, that number padded to whole vectors, and the padded width of the matrix. */
  rules = 0;
  lanes = 0;
  outputs = 0;
  /** Addresses of the block's scores (rows x classes) and firing strengths (rows x lanes). */
  readonly scores: number;
  readonly firing: number;
  private readonly heap: LinearHeap;
  private readonly matrix: number;
  private readonly inverseNorms: number;
  private readonly projections: number;
  private readonly teacher: number;
  private readonly labels: number;
  private readonly tallies: number;

  constructor(
    readonly rows: EncodedRows,
    readonly classes: number,
    mostRules: number,
    blockRows: number,
  ) {
    const { heap } = rows;
    const lanes = padded(mostRules, 4);
    const outputs = padded(classes * lanes, 8);
    this.heap = heap;
    this.matrix = heap.allocate(rows.encoding.inputs * outputs * 4);
    this.inverseNorms = heap.allocate(outputs * 4);
    this.projections = heap.allocate((blockRows + 3) * outputs * 4);
    this.scores = heap.allocate(blockRows * classes * 4);
    this.firing = heap.allocate(blockRows * lanes * 4);
    this.teacher = heap.allocate(classes * 4);
    this.labels = heap.allocate(blockRows * 2);
    this.tallies = heap.allocate(2 * lanes * 8);
    this.resetTeacher();
  }

  /** Takes each rule's weights, classes x inputs, from an array or from its solver. */
  load(rules: readonly (Float64Array | LeastSquares)[]): void {
    const { heap, classes } = this;
    const { inputs } = this.rows.encoding;
    if (rules.length !== this.rules) {
      this.rules = rules.length;
      this.lanes = padded(rules.length, 4);
      this.outputs = padded(classes * this.lanes, 8);
      heap.fillFloats(this.matrix, 0, inputs * this.outputs);
      heap.fillFloats(this.inverseNorms, 0, this.outputs);
    }
    const mark = heap.top;
    rules.forEach((rule, at) => {
      const planes = rule instanceof Float64Array ? heap.put(rule) : rule.weightsAt;
      heap.kernels.placeHyperplanes(
        planes,
        inputs,
        classes,
        this.lanes,
        this.outputs,
        this.matrix + at * 4,
        this.inverseNorms + at * 4,
      );
      heap.top = mark;
    });
  }

  /** The previous output becomes 1 / classes. */
  resetTeacher(): void {
    this.heap.fillFloats(this.teacher, 1 / this.classes, this.classes);
  }

  /** Scores rows with the previous output as the teacher signal. */
  test(from: number, count: number, gamma: number): void {
    this.apply(from, count, gamma, 0, 0);
  }

  /** The same with every even row's target as its signal. `labels` has one label for each encoded row. */
  force(from: number, count: number, gamma: number, labels: Uint16Array): void {
    this.heap.copyLabels(this.labels, labels, from, count);
    this.apply(from, count, gamma, this.labels, from & 1);
  }

  /** A view of the block's scores. */
  readScores(count: number): Float32Array {
    return this.heap.f32(this.scores, count * this.classes);
  }

  /** A view of each rule's own output: `outputs` per row, of which class c and rule i is c * lanes + i. */
  readProjections(count: number): Float32Array {
    return this.heap.f32(this.projections, count * this.outputs);
  }

  /** A rule's share of the firing on the block's first row. */
  firingShare(rule: number): number {
    let total = 0;
    for (let at = 0; at < this.rules; at++) total += this.heap.float(this.firing + 4 * at);
    return this.heap.float(this.firing + 4 * rule) / total;
  }

  /** A view of how many of the first encoded rows each rule classifies rightly by itself. */
  countHits(labels: Uint16Array): Int32Array {
    const { heap, tallies } = this;
    heap.copyLabels(this.labels, labels, 0, labels.length);
    this.project(0, labels.length);
    heap.kernels.countHits(
      this.projections,
      this.outputs,
      labels.length,
      this.classes,
      this.lanes,
      this.labels,
      tallies,
    );
    return heap.i32(tallies, this.rules);
  }

  /** Views of each rule's firing summed over the block, and of how many rows it fired most on. */
  tallyFiring(count: number): { firing: Float64Array; wins: Float64Array } {
    const { heap, rules, tallies } = this;
    heap.f64(tallies, 2 * rules).fill(0);
    heap.kernels.tallyFiring(this.firing, count, this.lanes, rules, tallies, tallies + rules * 8);
    return { firing: heap.f64(tallies, rules), wins: heap.f64(tallies + rules * 8, rules) };
  }

  /**
   * After `force`: adds the block to each rule's normal equations, with a row weighted by the rule's share of its
   * firing. This overwrites the block's projections and firing strengths.
   */
  accumulate(from: number, count: number, solvers: readonly LeastSquares[]): void {
    const { heap, rows, classes, lanes, outputs, projections } = this;
    const { inputs, nominal } = rows.encoding;
    const mark = heap.top;
    const product = heap.allocate((inputs + 3) * outputs * 4);
    heap.kernels.weighResiduals(projections, outputs, count, classes, lanes, this.labels, this.firing);
    heap.kernels.transposeProduct(
      rows.denseAt(from),
      rows.stride,
      rows.used,
      rows.hotAt(from),
      nominal,
      count,
      inputs,
      projections,
      outputs,
      product,
    );
    solvers.forEach((solver, rule) => {
      heap.kernels.addStrided(solver.gradientAt, product + rule * 4, outputs, lanes, inputs, classes);
      solver.addRows(rows, from, count, this.firing + rule * 4, lanes);
    });
    heap.top = mark;
  }

  private project(from: number, count: number): void {
    const { rows, matrix, outputs, projections } = this;
    const { stride, used, encoding } = rows;
    this.heap.kernels.project(
      rows.denseAt(from),
      stride,
      used,
      rows.hotAt(from),
      encoding.nominal,
      count,
      matrix,
      outputs,
      projections,
    );
  }

  private apply(from: number, count: number, gamma: number, labels: number, firstForced: number): void {
    const { projections, outputs, classes, lanes, inverseNorms, teacher, scores, firing } = this;
    this.project(from, count);
    this.heap.kernels.infer(
      projections,
      outputs,
      count,
      classes,
      lanes,
      inverseNorms,
      gamma,
      teacher,
      labels,
      firstForced,
      scores,
      firing,
    );
  }
}
