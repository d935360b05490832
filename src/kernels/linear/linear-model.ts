import { CHUNK_ROWS, EncodedRows, type Encoding, pieceRowsFor, type RowSource } from './encoded-rows.js';
import type { Address, LinearHeap } from './kernels.js';
import { lastingView } from './kernels.js';
import { allocateEquationScratch, LeastSquares } from './least-squares.js';
import { Projection, stepsFor } from './projection.js';

/** What some rows add to a least squares fit. Plain data. */
export interface NormalEquations {
  /** X'X, packed. */
  gram: Float64Array;
  /** X'(Y - X W), classes x inputs. */
  gradient: Float64Array;
}

/** One hyperplane per class, in a heap. */
export class LinearModel {
  /** The most rows that `score` takes. */
  readonly pieceRows: number;
  /** Free for any use between the calls below. */
  readonly solver: LeastSquares;
  private readonly rows: EncodedRows;
  private readonly projection: Projection;
  private readonly outputs: Address;
  private readonly scores: () => Float32Array;
  private readonly labels: Address;
  private readonly ones: Address;
  private readonly solvers: Address;
  private readonly scratch: Address;

  constructor(
    private readonly heap: LinearHeap,
    readonly encoding: Encoding,
    readonly classes: number,
  ) {
    const pieceRows = pieceRowsFor(encoding.columns.length + classes);
    this.pieceRows = pieceRows;
    this.rows = new EncodedRows(heap, encoding, pieceRows, pieceRows);
    this.projection = new Projection(this.rows, classes, stepsFor(pieceRows));
    this.solver = new LeastSquares(heap, encoding, classes);
    this.outputs = heap.allocate(pieceRows * classes * 4);
    this.scores = lastingView(() => heap.f32(this.outputs, pieceRows * classes));
    this.labels = heap.allocate(CHUNK_ROWS * 2);
    this.ones = heap.put(new Float32Array(CHUNK_ROWS).fill(1));
    this.solvers = heap.put(Uint32Array.of(this.solver.record));
    this.scratch = allocateEquationScratch(heap, encoding);
  }

  /** Takes weights, classes x inputs. */
  load(weights: Float64Array): void {
    const { heap, solver } = this;
    const { inputs } = this.encoding;
    solver.weights().set(weights);
    for (let label = 0; label < this.classes; label++) {
      heap.kernels.placePlane(this.projection.matrix, inputs, label, solver.weightsAt + label * inputs * 8);
    }
  }

  /** A view that begins with the scores of the rows, rows x classes. */
  score(source: RowSource, start: number, count: number): Float32Array {
    const { projection, classes } = this;
    this.rows.encodeFrom(source, start, count);
    projection.apply(0, count);
    const { products, stepBytes } = projection;
    this.heap.kernels.unpackQuads(products, stepBytes, classes, stepsFor(count), this.outputs, classes * 4);
    return this.scores();
  }

  /** The equations of labelled rows about the loaded weights. */
  equations(source: RowSource, labels: Uint16Array): NormalEquations {
    const { heap, solver, outputs } = this;
    solver.clear();
    for (let start = 0; start < labels.length; start += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, labels.length - start);
      this.score(source, start, count);
      heap.copyLabels(this.labels, labels, start, count);
      heap.kernels.subtractFromTargets(outputs, count, this.classes, this.labels);
      heap.kernels.addNormalEquations(this.rows.record, 0, count, this.ones, outputs, this.solvers, 1, this.scratch);
    }
    return { gram: solver.information().slice(), gradient: solver.gradient().slice() };
  }
}
