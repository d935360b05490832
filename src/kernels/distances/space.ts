import { padded } from '../memory/heap.js';
import { type DistanceHeap, withArrays } from './kernels.js';

/** Maps a row of features to the space in which distances are Euclidean. Plain data, and never changed. */
export interface Embedding {
  /** The features in a row. */
  width: number;
  dimensions: number;
  /** Four numbers per dimension: its feature, the category that it tests for (or -1), a mean and a factor. */
  inputs: Float32Array;
  /** A lower triangular matrix, column by column, that is applied after scaling. Empty for none. */
  whitening: Float32Array;
}

/** Rows in that space. Each has `pitchFor(dimensions)` floats. */
export interface EmbeddedRows {
  count: number;
  dimensions: number;
  values: Float32Array;
}

/** Points that only pad a set lie this far out, so they are never the nearest. */
export const FAR = 1e15;

export function pitchFor(dimensions: number): number {
  return padded(dimensions, 16);
}

/** Returns the address of the embedded rows. `tables` holds the addresses of the embedding's two arrays. */
export function embedInHeap(
  heap: DistanceHeap,
  embedding: Embedding,
  tables: number[],
  features: Float32Array,
): number {
  const { width, dimensions, whitening } = embedding;
  const [rows, pitch] = [features.length / width, pitchFor(dimensions)];
  const embedded = heap.allocate(4 * rows * pitch);
  const values = heap.allocate(4 * features.length);
  heap.copyFloats(values, features, 0, features.length);
  heap.kernels.scaleRows(values, width, rows, tables[0], dimensions, pitch, embedded);
  if (whitening.length > 0) heap.kernels.whitenRows(embedded, rows, dimensions, pitch, tables[1]);
  return embedded;
}

export function embed(embedding: Embedding, features: Float32Array): EmbeddedRows {
  const { width, dimensions, inputs, whitening } = embedding;
  const count = features.length / width;
  return withArrays([inputs, whitening], (heap, tables) => {
    const embedded = embedInHeap(heap, embedding, tables, features);
    return { count, dimensions, values: heap.f32(embedded, count * pitchFor(dimensions)).slice() };
  });
}

/** The rows coordinate by coordinate, padded to a multiple of 16: the form to which kernels measure distances. */
export function asPoints({ count, dimensions, values }: EmbeddedRows): Float32Array {
  const [pitch, stride] = [pitchFor(dimensions), padded(count, 16)];
  const points = new Float32Array(dimensions * stride).fill(FAR, count, stride);
  for (let row = 0; row < count; row++) {
    for (let at = 0; at < dimensions; at++) points[at * stride + row] = values[row * pitch + at];
  }
  return points;
}

/** Returns the address of the squared distances from each row to each of `stride` points. */
export function distancesInHeap(heap: DistanceHeap, rows: EmbeddedRows, points: number, stride: number): number {
  const { count, dimensions, values } = rows;
  const squares = heap.allocate(4 * count * stride);
  heap.kernels.squaredDistances(heap.put(values), count, dimensions, pitchFor(dimensions), points, stride, squares);
  return squares;
}

/** The packed matrix of the dot products of `count` vectors that follow one another. */
export function gramMatrix(vectors: Float64Array, count: number): Float64Array {
  return withArrays([], (heap) => {
    const matrix = heap.allocate(4 * count * (count + 1));
    heap.kernels.gramMatrix(heap.put(vectors), count, vectors.length / count, matrix);
    return heap.f64(matrix, (count * (count + 1)) / 2).slice();
  });
}

/** The `whitening` of an embedding: the inverse of the Cholesky factor of a packed covariance matrix. */
export function whiteningFor(covariance: Float64Array, dimensions: number): Float32Array {
  const pitch = pitchFor(dimensions);
  return withArrays([], (heap) => {
    const [factor, inverse] = [heap.put(covariance), heap.allocate(4 * dimensions * pitch)];
    heap.kernels.extendFactor(factor, 0, dimensions);
    heap.kernels.invertFactor(factor, dimensions, pitch, inverse, heap.allocate(8 * dimensions));
    return heap.f32(inverse, dimensions * pitch).slice();
  });
}
