import { type ColumnMoments, columnMoments, type Fences, noMoments } from '../../kernels/moments/index.js';
import type { Schema } from '../schema.js';
import { mergeMoments } from '../statistics/moments.js';
import type { PartitionedBatch, Task } from '../task.js';

/** The warm-up ends with the batch that reaches this many rows. */
export const WARM_UP_ROWS = 1000;
/** Standardised values are clipped to plus or minus this. */
export const CLIP = 5;

/** Standardises numeric features as (value - mean) * scale. Plain data, which snapshots store as it is. */
export interface Scaler extends ColumnMoments {
  /** The rows of the warm-up so far. */
  rows: number;
  /** One over the deviation. For a constant feature it is infinite under robust scaling, and otherwise 1. */
  scales: Float64Array;
}

export function newScaler({ features }: Schema): Scaler {
  return { ...noMoments(features.length), rows: 0, scales: new Float64Array(features.length).fill(1) };
}

export const momentsTask: Task<Fences | null, ColumnMoments> = {
  name: 'moments',
  run: (fences, features, { rows }) => columnMoments(features, features.length / rows, fences),
};

/** The scaler that standardises all the parts together. */
export function scalerOf(parts: readonly ColumnMoments[], rows: number): Scaler {
  const { counts, means, squares } = noMoments(parts[0].counts.length);
  for (let column = 0; column < counts.length; column++) {
    const [whole, ...others] = parts.map((part) => ({
      count: part.counts[column],
      mean: part.means[column],
      squares: part.squares[column],
    }));
    for (const other of others) mergeMoments(whole, other);
    [counts[column], means[column], squares[column]] = [whole.count, whole.mean, whole.squares];
  }
  const scales = squares.map((square, column) => (square > 1e-70 ? Math.sqrt(counts[column] / square) : 1));
  return { counts, means, squares, scales, rows };
}

/** Whether the warm-up is over. */
export function isFrozen(scaler: Scaler): boolean {
  return scaler.rows >= WARM_UP_ROWS;
}

/** The plain moments after one more batch. */
export async function updateScaler(scaler: Scaler, batch: PartitionedBatch): Promise<Scaler> {
  return scalerOf([scaler, ...(await batch.map(momentsTask, () => null))], scaler.rows + batch.rows);
}
