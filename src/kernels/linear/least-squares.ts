import { padded } from '../memory/heap.js';
import { packedDiagonal, packedLength } from '../memory/packed.js';
import { CHUNK_ROWS, type Encoding } from './encoded-rows.js';
import type { Address, Flag, LinearHeap } from './kernels.js';
import { lastingView, putRecord } from './kernels.js';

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

/** Checks the answer of a kernel that had to factor an information matrix. */
export function requireSolved(solved: Flag): void {
  if (!solved) throw new Error('An information matrix holds a value that is not finite.');
}

/** The scratch memory of the kernel `addNormalEquations`. */
export function allocateEquationScratch(heap: LinearHeap, { inputs, nominal }: Encoding): Address {
  return heap.allocate(16 * (inputs + CHUNK_ROWS * nominal + 1));
}

function putFactor(heap: LinearHeap, { inputs, numeric }: Encoding): Address {
  const size = padded(inputs, 4);
  return putRecord(heap, {
    size: inputs,
    constant: numeric,
    blocks: heap.allocate(packedLength(size / 4) * 16 * 8),
    reciprocals: heap.allocateZeros(size * 8),
    groups: heap.allocate(size),
    groupCount: 0,
    zeros: heap.allocateZeros(size * 8),
    scratch: heap.allocate(4 * size * 8),
  });
}

/**
 * A regression in a heap. Weighted recursive least squares over a block of rows is one rank-k update of the
 * information matrix and one solve, which costs a small part of updating Omega after every row.
 */
export class LeastSquares {
  readonly record: Address;
  readonly weightsAt: Address;
  /** Views. The gradient is X' diag(w) (Y - X W) of the rows added since the last step, classes x inputs. */
  readonly weights: () => Float64Array;
  readonly gradient: () => Float64Array;
  readonly information: () => Float64Array;
  private readonly anchor: () => Float64Array;

  constructor(
    private readonly heap: LinearHeap,
    encoding: Encoding,
    classes: number,
  ) {
    const { inputs } = encoding;
    const size = inputs * classes;
    const weights = heap.allocate(size * 8);
    const gradient = heap.allocateZeros(size * 8);
    const anchor = heap.allocate(size * 8);
    // A strip of four sums may be written past the end of the last row.
    const information = heap.allocate((packedLength(inputs) + 4) * 8);
    const factor = putFactor(heap, encoding);
    const scratch = heap.allocate(2 * inputs * 8);
    this.record = putRecord(heap, {
      factored: 0,
      inputs,
      classes,
      weights,
      gradient,
      anchor,
      information,
      factor,
      scratch,
    });
    this.weightsAt = weights;
    this.weights = lastingView(() => heap.f64(weights, size));
    this.gradient = lastingView(() => heap.f64(gradient, size));
    this.anchor = lastingView(() => heap.f64(anchor, size));
    this.information = lastingView(() => heap.f64(information, packedLength(inputs)));
  }

  write({ weights, information }: Regression): this {
    this.weights().set(weights);
    this.information().set(information);
    this.changed();
    return this;
  }

  read(): Regression {
    return { weights: this.weights().slice(), information: this.information().slice() };
  }

  /** Leaves the weights, and empties the information and the gradient. */
  clear(): void {
    this.information().fill(0);
    this.changed();
  }

  /**
   * Becomes the mean of regressions: the information is their mean under `shares`, and the weights are their mean with
   * each direction weighted by the information in it. That is the least squares fit to all their rows together.
   */
  pool(parts: readonly Regression[], shares: readonly number[]): this {
    const { heap } = this;
    const mark = heap.top;
    this.weights().set(parts[0].weights);
    this.clear();
    for (let at = 0; at < parts.length; at++) {
      heap.kernels.addToPool(this.record, heap.put(parts[at].information), heap.put(parts[at].weights), shares[at]);
      heap.top = mark;
    }
    this.step();
    return this;
  }

  /** W += Omega (gradient - decay W), which without decay lands on the least squares solution for all rows so far. */
  step(decay = 0): void {
    requireSolved(this.heap.kernels.stepSolver(this.record, decay));
  }

  /** Remembers the present weights as W*. */
  setAnchor(): void {
    this.anchor().set(this.weights());
  }

  /** Clears the gradient, and `factored`, which is the record's first field. */
  private changed(): void {
    this.gradient().fill(0);
    this.heap.fillFloats(this.record, 0, 1);
  }
}
