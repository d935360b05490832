// When the scaling moves, a learner's state is rewritten in the new coordinates.
import { packedCell } from '../../kernels/memory/packed.js';

/** What was the value x of an input is now factor * x + shift. */
export interface Move {
  input: number;
  factor: number;
  shift: number;
}

/** How the numeric inputs have changed. */
export interface Rescaling {
  /** The inputs whose scaling has followed its column. What was learned of them holds, once it is rewritten. */
  moves: Move[];
  /**
   * The inputs whose column has jumped, as when its unit changes. Earlier rows say little about where it is now, and the
   * latest were clipped. So the state stays as it is, and its weights for them are learned again.
   */
  jumps: number[];
}

/** One step of a linear map: cell `target` becomes `own` times itself plus `other` times cell `source`. */
export interface Step {
  target: number;
  own: number;
  source: number;
  other: number;
}

/** A copy of some points, each of `width` inputs, at the same places in the data. They are clipped to `clip`. */
export function movePoints<T extends Float32Array | Float64Array>(
  points: T,
  width: number,
  moves: readonly Move[],
  clip = Number.POSITIVE_INFINITY,
): T {
  const moved = points.slice() as T;
  for (const { input, factor, shift } of moves) {
    for (let at = input; at < moved.length; at += width) {
      moved[at] = Math.max(-clip, Math.min(clip, factor * moved[at] + shift));
    }
  }
  return moved;
}

/** The map of a row whose cell `constant` is 1. It also rewrites sums of products of rows, such as X'X. */
export function rowSteps({ input, factor, shift }: Move, constant: number): Step[] {
  return [{ target: input, own: factor, source: constant, other: shift }];
}

/** The map of weights that leaves their output for every row as it was. It also rewrites their covariance. */
export function weightSteps({ input, factor, shift }: Move, constant: number): Step[] {
  return [
    { target: constant, own: 1, source: input, other: -shift / factor },
    { target: input, own: 1 / factor, source: input, other: 0 },
  ];
}

/** A copy of some vectors, each of `length` cells, under the map M. */
export function mapVectors(vectors: Float64Array, length: number, steps: readonly Step[]): Float64Array {
  const mapped = vectors.slice();
  for (let start = 0; start < mapped.length; start += length) {
    for (const { target, own, source, other } of steps) {
      mapped[start + target] = own * mapped[start + target] + other * mapped[start + source];
    }
  }
  return mapped;
}

/** M S M' for a packed symmetric matrix S of `size` rows. */
export function mapSymmetric(symmetric: Float64Array, size: number, steps: readonly Step[]): Float64Array {
  const mapped = symmetric.slice();
  for (const { target, own, source, other } of steps) {
    const diagonal =
      own * own * mapped[packedCell(target, target)] +
      2 * own * other * mapped[packedCell(target, source)] +
      other * other * mapped[packedCell(source, source)];
    for (let column = 0; column < size; column++) {
      const cell = packedCell(target, column);
      mapped[cell] = own * mapped[cell] + other * mapped[packedCell(source, column)];
    }
    mapped[packedCell(target, target)] = diagonal;
  }
  return mapped;
}
