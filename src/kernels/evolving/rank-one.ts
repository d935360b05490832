import { wasm } from '../generated/rank-one.js';
import { Heap } from '../memory/heap.js';
import { packedLength } from '../memory/packed.js';

interface Kernels {
  product(matrix: number, vector: number, out: number, rows: number, columns: number): void;
  addOuterProduct(matrix: number, left: number, right: number, rows: number, columns: number): void;
  symmetricProduct(symmetric: number, vector: number, out: number, size: number): number;
  rankOneUpdate(symmetric: number, vector: number, scale: number, factor: number, size: number): void;
  subtract(a: number, b: number, out: number, size: number): void;
  quadraticForm(symmetric: number, vector: number, size: number): number;
}

let heap: Heap<Kernels> | undefined;

/**
 * Float64 linear algebra for methods that learn row by row. Every array given to it must come from its own `vector`
 * or `copy`, and symmetric matrices are packed. A thread has one at a time: a new one takes over the memory.
 */
export class Workspace {
  private readonly kernels: Kernels;
  private free: Float64Array;

  /** `capacity` is the total length of the arrays that will be asked for. */
  constructor(capacity: number) {
    heap ??= new Heap<Kernels>(wasm);
    heap.reset();
    this.kernels = heap.kernels;
    this.free = heap.f64(heap.allocate(8 * capacity), capacity);
  }

  /** An array that may hold anything. */
  vector(length: number): Float64Array {
    if (length > this.free.length) throw new RangeError('The workspace is full.');
    const taken = this.free.subarray(0, length);
    this.free = this.free.subarray(length);
    return taken;
  }

  copy(values: Float64Array): Float64Array {
    const taken = this.vector(values.length);
    taken.set(values);
    return taken;
  }

  /** out = matrix * vector. */
  product(matrix: Float64Array, vector: Float64Array, out: Float64Array): void {
    this.kernels.product(matrix.byteOffset, vector.byteOffset, out.byteOffset, out.length, vector.length);
  }

  /** matrix += left * right'. */
  addOuterProduct(matrix: Float64Array, left: Float64Array, right: Float64Array): void {
    this.kernels.addOuterProduct(matrix.byteOffset, left.byteOffset, right.byteOffset, left.length, right.length);
  }

  /** out = symmetric * vector. Returns vector' * out. */
  symmetricProduct(symmetric: Float64Array, vector: Float64Array, out: Float64Array): number {
    return this.kernels.symmetricProduct(symmetric.byteOffset, vector.byteOffset, out.byteOffset, vector.length);
  }

  /** symmetric = scale * symmetric + factor * vector * vector'. */
  rankOneUpdate(symmetric: Float64Array, vector: Float64Array, scale: number, factor: number): void {
    this.kernels.rankOneUpdate(symmetric.byteOffset, vector.byteOffset, scale, factor, vector.length);
  }

  /** out = a - b. */
  subtract(a: Float64Array, b: Float64Array, out: Float64Array): void {
    this.kernels.subtract(a.byteOffset, b.byteOffset, out.byteOffset, out.length);
  }

  /** vector' * symmetric * vector. */
  quadraticForm(symmetric: Float64Array, vector: Float64Array): number {
    return this.kernels.quadraticForm(symmetric.byteOffset, vector.byteOffset, vector.length);
  }
}

/** Of a packed positive definite matrix, by eliminating its rows from the last. Takes over the workspace. */
export function logDeterminant(symmetric: Float64Array, size: number): number {
  const space = new Workspace(symmetric.length);
  const remaining = space.copy(symmetric);
  let total = 0;
  for (let row = size - 1; row >= 0; row--) {
    const start = packedLength(row);
    const pivot = remaining[start + row];
    total += Math.log(pivot);
    space.rankOneUpdate(remaining, remaining.subarray(start, start + row), 1, -1 / pivot);
  }
  return total;
}
