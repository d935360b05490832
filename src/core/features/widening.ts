// When a schema grows, a learner's vectors and matrices get cells for the new categories and classes.
import { packedDiagonal, packedLength } from '../../kernels/memory/packed.js';
import type { NumberArray } from '../support/arrays.js';

/** Where the cells of a vector go in a longer one. They keep their order. */
export interface Widening {
  /** For each old cell, its new place. */
  places: number[];
  length: number;
}

/** For a vector of consecutive blocks that each grow at their end, such as the one-hot inputs of each feature. */
export function blockWidening(oldSizes: ArrayLike<number>, newSizes: ArrayLike<number>): Widening {
  const places: number[] = [];
  let length = 0;
  for (let block = 0; block < newSizes.length; length += newSizes[block++]) {
    for (let at = 0; at < oldSizes[block]; at++) places.push(length + at);
  }
  return { places, length };
}

/** For a vector that grows at its end, as one with a cell for each class does. With one length, nothing changes. */
export function appending(oldLength: number, newLength = oldLength): Widening {
  return blockWidening([oldLength], [newLength]);
}

/** For several vectors, one after another. */
export function joinWidenings(parts: readonly Widening[]): Widening {
  const places: number[] = [];
  let length = 0;
  for (const part of parts) {
    for (const place of part.places) places.push(length + place);
    length += part.length;
  }
  return { places, length };
}

/** A wider copy of a matrix that is stored row by row. Its new cells are `fill`. */
export function widenMatrix<T extends NumberArray>(matrix: T, rows: Widening, columns: Widening, fill = 0): T {
  const wider = new (matrix.constructor as new (length: number) => T)(rows.length * columns.length);
  if (fill !== 0) wider.fill(fill);
  let from = 0;
  for (const row of rows.places) {
    for (const column of columns.places) wider[row * columns.length + column] = matrix[from++];
  }
  return wider;
}

export function widenVector<T extends NumberArray>(vector: T, cells: Widening, fill = 0): T {
  return widenMatrix(vector, appending(1), cells, fill);
}

/** A wider copy of a packed symmetric matrix. Its new rows and columns are 0, but for `diagonal`. */
export function widenSymmetric(symmetric: Float64Array, { places, length }: Widening, diagonal: number): Float64Array {
  const wider = packedDiagonal(new Float64Array(length).fill(diagonal));
  for (let row = 0, from = 0; row < places.length; row++) {
    const start = packedLength(places[row]);
    for (let column = 0; column <= row; column++) wider[start + places[column]] = symmetric[from++];
  }
  return wider;
}
