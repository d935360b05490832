import { packedDiagonal, packedLength } from '../memory/packed.js';
import { CHUNK_ROWS, type EncodedRows } from './encoded-rows.js';
import type { LinearHeap } from './kernels.js';

/**
 * Products are summed in float32, so the information matrix is right to about 1e-6. Raising its diagonal by this share
 * when it is factored keeps it definite on collinear inputs, for any length of stream. That shortens a step in such
 * directions and leaves the fixed point where it is.
 */
const DAMPING = 1e-5;

/** The state of recursive least squares in information form. Plain data. */
export interface Regression {
  /** Classes x inputs. */
  weights: Float64Array;
  /** The inverse of the covariance Omega: its lower triangle, row by row. */
  information: Float64Array;
}

/** Every weight is `weight`, and Omega is `omega` times the identity. */
export function newRegression(inputs: number, classes: number, weight: number, omega: number): Regression {
  const information = packedDiagonal(new Float64Array(inputs).fill(1 / omega));
  return { weights: new Float64Array(classes * inputs).fill(weight), information };
}

/**
 * A regression in a heap. Weighted recursive least squares over a block of rows is one rank-k update of the
 * information matrix and one solve, which costs a small part of updating Omega after every row.
 */
export class LeastSquares {
  readonly weightsAt: number;
  /** X' diag(w) (Y - X W) of the rows added since the last step, classes x inputs. */
  readonly gradientAt: number;
  private readonly informationAt: number;
  private readonly factorAt: number;
  private readonly anchorAt: number;
  private readonly size: number;
  private factored = false;

  constructor(
    private readonly heap: LinearHeap,
    private readonly inputs: number,
    private readonly classes: number,
  ) {
    this.size = inputs * classes;
    this.weightsAt = heap.allocate(this.size * 8);
    this.gradientAt = heap.allocateZeros(this.size * 8);
    this.anchorAt = heap.allocate(this.size * 8);
    this.informationAt = heap.allocate(packedLength(inputs) * 8);
    this.factorAt = heap.allocate(packedLength(inputs) * 8);
  }

  write({ weights, information }: Regression): this {
    this.weights().set(weights);
    this.information().set(information);
    this.factored = false;
    return this;
  }

  read(): Regression {
    return { weights: this.weights().slice(), information: this.information().slice() };
  }

  /** These three are views. */
  weights(): Float64Array {
    return this.heap.f64(this.weightsAt, this.size);
  }

  gradient(): Float64Array {
    return this.heap.f64(this.gradientAt, this.size);
  }

  information(): Float64Array {
    return this.heap.f64(this.informationAt, packedLength(this.inputs));
  }

  /** Adds weighted rows to the information matrix. Their float32 weights lie `weightStep` apart from `weightsAt`. */
  addRows(rows: EncodedRows, from: number, count: number, weightsAt: number, weightStep: number): void {
    const { heap } = this;
    const { stride, used } = rows;
    const mark = heap.top;
    const scaled = heap.allocate(CHUNK_ROWS * stride * 4);
    const band = heap.allocate(4 * stride * 4);
    for (let done = 0; done < count; done += CHUNK_ROWS) {
      const [row, chunk] = [from + done, Math.min(CHUNK_ROWS, count - done)];
      heap.kernels.addGram(
        rows.denseAt(row),
        stride,
        used,
        rows.hotAt(row),
        rows.encoding.nominal,
        chunk,
        weightsAt + done * weightStep * 4,
        weightStep,
        scaled,
        band,
        this.informationAt,
      );
    }
    if (count === 1 && this.factored) {
      const rotations = heap.allocate(2 * this.inputs * 8);
      const row = rows.expand(from);
      heap.kernels.rankOneUpdate(this.factorAt, this.inputs, row, heap.float(weightsAt), rotations);
    } else this.factored = false;
    heap.top = mark;
  }

  /**
   * Becomes the mean of regressions: the information is their mean under `shares`, and the weights are their mean with
   * each direction weighted by the information in it. That is the least squares fit to all their rows together.
   */
  pool(parts: readonly Regression[], shares: readonly number[]): this {
    const { heap, inputs, classes, informationAt, weightsAt } = this;
    const { kernels } = heap;
    this.weights().set(parts[0].weights);
    this.information().fill(0);
    parts.forEach((part, at) => {
      const mark = heap.top;
      const [information, difference] = [heap.put(part.information), heap.put(part.weights)];
      kernels.addMultiple(informationAt, information, shares[at], packedLength(inputs));
      kernels.addMultiple(difference, weightsAt, -1, this.size);
      kernels.addSymmetricProduct(this.gradientAt, information, difference, shares[at], inputs, classes);
      heap.top = mark;
    });
    this.factored = false;
    this.step(0);
    return this;
  }

  /** W += Omega (gradient - decay W), which lands on the least squares solution for all rows so far. */
  step(decay: number): void {
    const { kernels } = this.heap;
    kernels.addMultiple(this.gradientAt, this.weightsAt, -decay, this.size);
    this.addGradient(true, 1);
  }

  /** One row's step with weight `weight` that leaves Omega as it is. */
  fixedGainStep(rows: EncodedRows, row: number, weight: number, label: number): void {
    const { heap, inputs } = this;
    const mark = heap.top;
    const gain = heap.allocate(inputs * 8);
    heap.kernels.fixedGainStep(
      this.factor(),
      inputs,
      rows.expand(row),
      weight,
      label,
      this.classes,
      this.weightsAt,
      gain,
    );
    heap.top = mark;
  }

  /** Remembers the present weights as W*. */
  setAnchor(): void {
    this.heap.f64(this.anchorAt, this.size).set(this.weights());
  }

  /** W -= rate (W - W*), or rate Omega (W - W*). */
  pullToAnchor(rate: number, throughOmega: boolean): void {
    const { kernels } = this.heap;
    kernels.addMultiple(this.gradientAt, this.anchorAt, 1, this.size);
    kernels.addMultiple(this.gradientAt, this.weightsAt, -1, this.size);
    this.addGradient(throughOmega, rate);
  }

  /** Moves the weights by the gradient and clears it. */
  private addGradient(throughOmega: boolean, rate: number): void {
    const { kernels } = this.heap;
    if (throughOmega) kernels.solve(this.factor(), this.inputs, this.gradientAt, this.classes);
    kernels.addMultiple(this.weightsAt, this.gradientAt, rate, this.size);
    this.heap.fillFloats(this.gradientAt, 0, 2 * this.size);
  }

  private factor(): number {
    for (let damping = DAMPING; !this.factored; damping *= 10) {
      if (damping > this.inputs) throw new Error('An information matrix holds a value that is not finite.');
      this.factored = this.heap.kernels.cholesky(this.informationAt, this.inputs, damping, this.factorAt) === 1;
    }
    return this.factorAt;
  }
}
