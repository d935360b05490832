import type { Address } from '../linear/kernels.js';
import { putRecord } from '../linear/kernels.js';
import { type Projection, QUAD_BYTES, stepsFor } from '../linear/projection.js';
import type { RuleHeap } from './kernels.js';

/** One base learner's rules, each a hyperplane per class, as some columns of a projection (equations 1 to 3). */
export class RuleSet {
  readonly record: Address;

  /** The set has `rules` rules, and `resize` may make that fewer. `teacher` holds its previous output, a float32 per class. */
  constructor(
    private readonly heap: RuleHeap,
    private readonly projection: Projection,
    private readonly classes: number,
    public rules: number,
    gamma: number,
    firstColumn = 0,
    private readonly teacher = heap.allocate(classes * 4),
  ) {
    const { mostSteps } = projection;
    const columns = rules * classes;
    const constants = heap.allocate(8);
    heap.fillFloats(constants, -Math.fround(gamma) * Math.fround(Math.LOG2E), 1);
    heap.fillFloats(constants + 4, 1 / classes, 1);
    this.record = putRecord(heap, {
      rules,
      projectionStep: projection.stepBytes,
      classes,
      matrix: projection.matrix,
      firstColumn,
      projections: projection.products,
      inverseNorms: heap.allocate(columns * 4),
      teacher,
      scores: heap.allocate(mostSteps * classes * QUAD_BYTES),
      firing: heap.allocate(mostSteps * rules * QUAD_BYTES),
      signals: heap.allocate(classes * QUAD_BYTES),
      scratch: heap.allocate((columns + classes + rules) * QUAD_BYTES),
      constants,
    });
    this.resetTeacher();
  }

  /** For a set that has the projection to itself. All rules must then be loaded again. */
  resize(rules: number): void {
    if (rules === this.rules) return;
    this.rules = rules;
    this.projection.columns = rules * this.classes;
    this.heap.u32(this.record, 2).set([rules, this.projection.stepBytes]);
  }

  /** Takes one rule's float64 weights, classes x inputs, from the heap. */
  load(rule: number, weights: Address): void {
    this.heap.kernels.loadRule(this.record, rule, weights, this.projection.rows.encoding.inputs);
  }

  /** The previous output becomes 1 / classes. */
  resetTeacher(): void {
    this.heap.fillFloats(this.teacher, 1 / this.classes, this.classes);
  }

  /** Scores the rows that were projected last, each with the previous output as its teacher signal. */
  infer(count: number): void {
    this.heap.kernels.inferInOrder(this.record, count, stepsFor(count));
  }
}
