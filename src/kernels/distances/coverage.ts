import { padded } from '../memory/heap.js';
import { withArrays } from './kernels.js';
import { asPoints, distancesInHeap, type EmbeddedRows } from './space.js';

/** Rows that labels should cover. The similarity of two rows is exp(-squared distance / squared radius). */
export interface Pool {
  rows: EmbeddedRows;
  /** How much covering each row is worth. */
  uncertainties: Float32Array;
  /** The squared distance from each row to the nearest labelled one. */
  nearest: Float32Array;
  /** The radius, as a fraction of the mean distance within the pool. */
  radiusShare: number;
}

/** A pool as the kernels read it, with every array padded to a multiple of 16 rows. Never changed. */
export interface MeasuredPool {
  points: Float32Array;
  uncertainties: Float32Array;
  /** Each row's similarity to the nearest labelled one. */
  covered: Float32Array;
  /** Rows x padded rows. */
  similarities: Float32Array;
  /** One over the squared radius. */
  rate: number;
}

/** Lowers each row's `nearest` to its squared distance from the nearest of `others`. */
export function lowerNearest(rows: EmbeddedRows, others: EmbeddedRows, nearest: Float32Array): void {
  if (others.count === 0) return;
  const stride = padded(others.count, 16);
  withArrays([], (heap) => {
    const nearestAt = heap.put(nearest);
    heap.kernels.coverRows(
      distancesInHeap(heap, rows, heap.put(asPoints(others)), stride),
      rows.count,
      stride,
      nearestAt,
    );
    heap.copyOut(nearest, 0, nearestAt, rows.count);
  });
}

export function measurePool({ rows, uncertainties, nearest, radiusShare }: Pool): MeasuredPool {
  const [points, count, stride] = [asPoints(rows), rows.count, padded(rows.count, 16)];
  return withArrays([], (heap) => {
    const { kernels } = heap;
    const matrix = distancesInHeap(heap, rows, heap.put(points), stride);
    const radius = (radiusShare * kernels.sumOfRoots(matrix, count, count, stride)) / count ** 2;
    const rate = 1 / (radius * radius + 1e-9);
    const covered = heap.allocateZeros(4 * stride);
    heap.copyFloats(covered, nearest, 0, count);
    kernels.toSimilarities(covered, stride, rate);
    kernels.toSimilarities(matrix, count * stride, rate);
    const worth = new Float32Array(stride);
    worth.set(uncertainties);
    const similarities = heap.f32(matrix, count * stride).slice();
    return { points, uncertainties: worth, covered: heap.f32(covered, stride).slice(), similarities, rate };
  });
}

/** Of the pool's first `choices` rows, the `count` that greedily add the most coverage, in the order of picking. */
export function pickByCoverage(
  { similarities, uncertainties, covered }: MeasuredPool,
  count: number,
  choices: number,
): Uint32Array {
  const stride = covered.length;
  return withArrays([], (heap) => {
    const [matrix, worth, coveredAt] = [heap.put(similarities), heap.put(uncertainties), heap.put(covered)];
    const [picks, bounds] = [heap.allocate(4 * count), heap.allocate(4 * stride)];
    heap.kernels.pickByCoverage(matrix, choices, stride, worth, coveredAt, count, picks, bounds);
    return heap.u32(picks, count).slice();
  });
}

/** The coverage that each of `rows`, which are not in the pool, would add to it. */
export function coverageGains({ points, uncertainties, covered, rate }: MeasuredPool, rows: EmbeddedRows): number[] {
  const stride = covered.length;
  return withArrays([points, uncertainties, covered], (heap, [pointsAt, worth, coveredAt]) => {
    const matrix = distancesInHeap(heap, rows, pointsAt, stride);
    heap.kernels.toSimilarities(matrix, rows.count * stride, rate);
    return Array.from({ length: rows.count }, (_, row) =>
      heap.kernels.coverageGain(matrix + 4 * row * stride, stride, worth, coveredAt),
    );
  });
}

/** The pool once one more row, which is not in it, has a label. */
export function coverWith(pool: MeasuredPool, row: EmbeddedRows): MeasuredPool {
  const stride = pool.covered.length;
  return withArrays([pool.points], (heap, [pointsAt]) => {
    const matrix = distancesInHeap(heap, row, pointsAt, stride);
    heap.kernels.toSimilarities(matrix, stride, pool.rate);
    const covered = heap.f32(matrix, stride).slice();
    for (let at = 0; at < stride; at++) covered[at] = Math.max(covered[at], pool.covered[at]);
    return { ...pool, covered };
  });
}
