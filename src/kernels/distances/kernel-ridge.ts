import { padded } from '../memory/heap.js';
import { packedLength } from '../memory/packed.js';
import { withArrays } from './kernels.js';
import { distancesInHeap, type EmbeddedRows, pitchFor } from './space.js';

/** The Cholesky factor of a Matérn kernel matrix with a raised diagonal. */
export interface KernelFactor {
  size: number;
  /** The kernel is (1 + t) exp(-t), where t is this times the distance. */
  decay: number;
  values: Float64Array;
}

/**
 * The factor for all of `rows`, of which `points` is the other form. It goes on from the factor of the first rows.
 * Without one, `decayFor` gets the mean distance between the rows.
 */
export function factorKernel(
  rows: EmbeddedRows,
  points: Float32Array,
  ridge: number,
  start: KernelFactor | ((meanDistance: number) => number),
): KernelFactor {
  const earlier = typeof start === 'function' ? undefined : start;
  const [size, stride, first] = [rows.count, padded(rows.count, 16), earlier?.size ?? 0];
  const added = { ...rows, count: size - first, values: rows.values.subarray(first * pitchFor(rows.dimensions)) };
  return withArrays([points], (heap, [pointsAt]) => {
    const { kernels } = heap;
    const matrix = distancesInHeap(heap, added, pointsAt, stride);
    const decay =
      typeof start === 'function' ? start(kernels.sumOfRoots(matrix, size, size, stride) / size ** 2) : start.decay;
    kernels.toMatern(matrix, added.count * stride, decay);
    const factor = heap.allocate(8 * packedLength(size));
    const [values, similarities] = [heap.f64(factor, packedLength(size)), heap.f32(matrix, added.count * stride)];
    if (earlier) values.set(earlier.values);
    for (let row = first; row < size; row++) {
      const own = (row - first) * stride;
      values.set(similarities.subarray(own, own + row + 1), packedLength(row));
      values[packedLength(row) + row] += ridge;
    }
    kernels.extendFactor(factor, first, size);
    return { size, decay, values: values.slice() };
  });
}

/** Solves the factored system in place, for target vectors that follow one another. */
export function solveKernel({ size, values }: KernelFactor, targets: Float64Array): void {
  withArrays([], (heap) => {
    const vectors = heap.put(targets);
    heap.kernels.solve(heap.put(values), size, vectors, targets.length / size);
    targets.set(heap.f64(vectors, targets.length));
  });
}
