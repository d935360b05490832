import { EncodedRows, type Encoding, type RowSource } from '../linear/encoded-rows.js';
import type { Address } from '../linear/kernels.js';
import { lastingView, putRecord } from '../linear/kernels.js';
import { allocateEquationScratch, LeastSquares, type Regression, requireSolved } from '../linear/least-squares.js';
import { Projection, QUAD_BYTES, stepsFor } from '../linear/projection.js';
import type { RuleHeap } from './kernels.js';
import { RuleSet } from './rule-set.js';

/** What a trainer has room for. */
export interface TrainerSize {
  classes: number;
  rules: number;
  rows: number;
  blockRows: number;
}

/** One base learner's rules and its training rows in a heap: the arithmetic of FWGRLS (equations 19 to 24). */
export class Trainer {
  readonly record: Address;
  readonly rows: EncodedRows;
  /** Uint16, one for each encoded row. */
  readonly labels: Address;
  /** One for each rule. */
  readonly solvers: LeastSquares[] = [];
  /** A view of a pair per rule: its firing summed over the last block, and the rows on which it fired most. */
  readonly tallies: () => Float64Array;
  private readonly spareSolvers: LeastSquares[] = [];
  private readonly solverList: () => Uint32Array;
  private readonly projection: Projection;
  private readonly set: RuleSet;

  constructor(
    readonly heap: RuleHeap,
    encoding: Encoding,
    readonly size: TrainerSize,
    gamma: number,
  ) {
    const { classes, rules } = size;
    // A block may begin one row early, and takes an even number of steps.
    const steps = stepsFor(size.blockRows + 1) + 1;
    this.rows = new EncodedRows(heap, encoding, size.rows);
    this.labels = heap.allocate(size.rows * 2);
    this.projection = new Projection(this.rows, rules * classes, steps);
    this.set = new RuleSet(heap, this.projection, classes, rules, gamma);
    const solvers = heap.allocate(rules * 4);
    const tallies = heap.allocate(2 * rules * 8);
    this.solverList = lastingView(() => heap.u32(solvers, rules));
    this.tallies = lastingView(() => heap.f64(tallies, 2 * rules));
    this.record = putRecord(heap, {
      rows: this.rows.record,
      labels: this.labels,
      set: this.set.record,
      solvers,
      labelQuads: heap.allocate(steps * QUAD_BYTES),
      weights: heap.allocate(steps * rules * QUAD_BYTES),
      errors: heap.allocate(steps * rules * classes * QUAD_BYTES),
      tallies,
      scratch: allocateEquationScratch(heap, encoding),
    });
  }

  /** Drops all rules, and forgets the previous output. */
  reset(): void {
    this.spareSolvers.push(...this.solvers.splice(0));
    this.set.resetTeacher();
  }

  add(rule: Regression): void {
    const solver = this.spareSolvers.pop() ?? new LeastSquares(this.heap, this.rows.encoding, this.size.classes);
    this.solvers.push(solver.write(rule));
    this.listSolvers();
  }

  remove(rule: number): void {
    this.spareSolvers.push(...this.solvers.splice(rule, 1));
    this.listSolvers();
  }

  /** Replaces the encoded rows by those of `source` from row `start` on. `labels` has a label for each row of `source`. */
  encode(source: RowSource, labels: Uint16Array, start = 0): void {
    this.rows.encodeFrom(source, start, labels.length - start);
    this.heap.copyLabels(this.labels, labels, start, labels.length - start);
  }

  /** Every rule takes each of the rows, weighted by its share of the firing. Its weights move at its solver's next step. */
  addRows(from: number, count: number): void {
    this.heap.kernels.addRows(this.record, from, count);
  }

  /** For each of the first `count` rows: a step that keeps Omega, then a pull back to the present weights at each rule's rate. */
  learnWithPull(count: number, rates: readonly number[], throughOmega: boolean): void {
    const { heap } = this;
    const mark = heap.top;
    const ratesAt = heap.allocate(rates.length * 8);
    heap.f64(ratesAt, rates.length).set(rates);
    for (const solver of this.solvers) solver.setAnchor();
    for (let row = 0; row < count; row++) {
      requireSolved(heap.kernels.learnPseudoLabel(this.record, row, ratesAt, throughOmega ? 1 : 0));
    }
    heap.top = mark;
  }

  /** The rule that fires most on an encoded row, with the previous output as the teacher signal. */
  strongestRule(row: number): number {
    const { set, solvers } = this;
    for (let rule = 0; rule < solvers.length; rule++) set.load(rule, solvers[rule].weightsAt);
    this.projection.apply(row, 1);
    set.infer(1);
    this.heap.kernels.tallyFiring(this.record, 0, 1, 1);
    return solvers.findIndex((_, rule) => this.tallies()[2 * rule + 1] === 1);
  }

  private listSolvers(): void {
    const list = this.solverList();
    for (let rule = 0; rule < this.solvers.length; rule++) list[rule] = this.solvers[rule].record;
    this.set.resize(this.solvers.length);
  }
}
