import type { Schema } from '../../schema.js';
import type { PartitionedBatch, Task } from '../../task.js';

/** The statistics stop changing after the batch that reaches this many rows. */
const FREEZE_ROWS = 1000;
/** Standardised values are clipped to plus or minus this. */
export const CLIP = 5;

/** Per feature, over the values that are not missing. */
interface Moments {
  counts: Float64Array;
  means: Float64Array;
  /** Sums of squared differences from the mean. */
  squares: Float64Array;
}

/** Standardises numeric features as (value - mean) * scale. Plain data, and never changed in place. */
export interface Scaler extends Moments {
  rows: number;
  /** One over the deviation, or 1 for a constant feature. */
  scales: Float64Array;
}

function noMoments(width: number): Moments {
  return { counts: new Float64Array(width), means: new Float64Array(width), squares: new Float64Array(width) };
}

export function newScaler({ features }: Schema): Scaler {
  return { ...noMoments(features.length), rows: 0, scales: new Float64Array(features.length).fill(1) };
}

/** Sums are taken about each feature's first value, so a constant feature has a deviation of exactly 0. */
export const momentsTask: Task<null, Moments> = {
  name: 'moments',
  run(_input, features, { rows }) {
    const width = features.length / rows;
    const { counts, means, squares } = noMoments(width);
    const origins = new Float64Array(width);
    for (let start = 0; start < features.length; start += width) {
      for (let column = 0; column < width; column++) {
        const value = features[start + column];
        if (!Number.isFinite(value)) continue;
        if (counts[column]++ === 0) origins[column] = value;
        const difference = value - origins[column];
        means[column] += difference;
        squares[column] += difference * difference;
      }
    }
    for (let column = 0; column < width; column++) {
      const shift = means[column] / Math.max(1, counts[column]);
      squares[column] = Math.max(0, squares[column] - shift * means[column]);
      means[column] = origins[column] + shift;
    }
    return { counts, means, squares };
  },
};

export function isFrozen(scaler: Scaler): boolean {
  return scaler.rows >= FREEZE_ROWS;
}

/** The scaler after one more batch; the same object once it is frozen. Its learner must list `momentsTask`. */
export async function updateScaler(scaler: Scaler, batch: PartitionedBatch): Promise<Scaler> {
  if (isFrozen(scaler)) return scaler;
  const [counts, means, squares] = [scaler.counts.slice(), scaler.means.slice(), scaler.squares.slice()];
  for (const part of await batch.map(momentsTask, () => null)) {
    part.counts.forEach((added, column) => {
      if (added === 0) return;
      const gap = part.means[column] - means[column];
      const share = added / (counts[column] + added);
      squares[column] += part.squares[column] + gap * gap * counts[column] * share;
      means[column] += gap * share;
      counts[column] += added;
    });
  }
  const scales = squares.map((square, column) => (square > 1e-70 ? Math.sqrt(counts[column] / square) : 1));
  return { counts, means, squares, scales, rows: scaler.rows + batch.rows };
}
