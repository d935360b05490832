import { wasm } from '../generated/moments.js';
import { Heap } from '../memory/heap.js';

/** The running moments of each feature, over the values that are not missing. */
export interface ColumnMoments {
  counts: Float64Array;
  means: Float64Array;
  /** Sums of squared differences from the mean. */
  squares: Float64Array;
}

/** Per feature, the range outside which a value is an outlier, and is left out of the moments. */
export interface Fences {
  lows: Float64Array;
  highs: Float64Array;
}

/** Where a column's cells lie among the 12 float64 of its pair of columns. */
const [LOW, HIGH, COUNT, ORIGIN, SUM, SQUARES, PAIR_CELLS] = [0, 2, 4, 6, 8, 10, 12];
/** Rows are copied into the kernel's memory in pieces of about this many values. */
const PIECE_VALUES = 8192;

let shared: Heap<{ addColumnSums(values: number, rows: number, width: number, sums: number): void }> | undefined;

export function noMoments(width: number): ColumnMoments {
  return { counts: new Float64Array(width), means: new Float64Array(width), squares: new Float64Array(width) };
}

/** Sums are taken about each feature's first value, so a constant feature has a deviation of exactly 0. */
export function columnMoments(features: Float32Array, width: number, fences: Fences | null): ColumnMoments {
  shared ??= new Heap(wasm);
  const heap = shared;
  heap.reset();
  const pieceValues = width * Math.ceil(PIECE_VALUES / width);
  const cells = PAIR_CELLS * Math.ceil(width / 2);
  const [piece, address] = [heap.allocate(4 * pieceValues), heap.allocateZeros(8 * cells)];
  const sums = heap.f64(address, cells);
  const cellOf = (column: number): number => PAIR_CELLS * (column >> 1) + (column & 1);
  for (let column = 0; column < width; column++) {
    sums[cellOf(column) + LOW] = fences?.lows[column] ?? -Number.MAX_VALUE;
    sums[cellOf(column) + HIGH] = fences?.highs[column] ?? Number.MAX_VALUE;
  }
  for (let start = 0; start < features.length; start += pieceValues) {
    const count = Math.min(pieceValues, features.length - start);
    heap.copyFloats(piece, features, start, count);
    heap.kernels.addColumnSums(piece, count / width, width, address);
  }
  const moments = noMoments(width);
  for (let column = 0; column < width; column++) {
    const at = cellOf(column);
    const shift = sums[at + SUM] / Math.max(1, sums[at + COUNT]);
    moments.counts[column] = sums[at + COUNT];
    moments.means[column] = sums[at + ORIGIN] + shift;
    moments.squares[column] = Math.max(0, sums[at + SQUARES] - shift * sums[at + SUM]);
  }
  return moments;
}
