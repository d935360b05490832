/** The learners that follow clusters read only numeric columns, each in units of its spread in some early rows. */
import { sum } from '../../support/arrays.js';
import type { Random } from '../../support/random.js';

/** Plain data. */
export interface Inputs {
  columns: number[];
  means: number[];
  deviations: number[];
}

/** Those of the `candidates` that vary in these rows, and that at least half of them have. */
export function chooseInputs(features: Float32Array, width: number, candidates: readonly number[]): Inputs {
  const inputs: Inputs = { columns: [], means: [], deviations: [] };
  for (const column of candidates) {
    let [count, mean, squares] = [0, 0, 0];
    for (let at = column; at < features.length; at += width) {
      if (!Number.isFinite(features[at])) continue;
      const step = features[at] - mean;
      mean += step / ++count;
      squares += step * (features[at] - mean);
    }
    if (squares === 0 || 2 * count * width < features.length) continue;
    inputs.columns.push(column);
    inputs.means.push(mean);
    inputs.deviations.push(Math.sqrt(squares / count));
  }
  return inputs;
}

/** Further out, a value is simply far away. The bound keeps squared distances within float32. */
const FARTHEST = 1e9;

/** The standardised inputs of each row. A missing one gets the value `missing`. */
export function readInputs(inputs: Inputs, features: Float32Array, width: number, missing: number): Float32Array {
  const { columns, means, deviations } = inputs;
  const values = new Float32Array((features.length / width) * columns.length);
  for (let start = 0, to = 0; start < features.length; start += width) {
    for (let at = 0; at < columns.length; at++) {
      const value = (features[start + columns[at]] - means[at]) / deviations[at];
      values[to++] = Number.isNaN(value) ? missing : Math.max(-FARTHEST, Math.min(FARTHEST, value));
    }
  }
  return values;
}

export function squaredDistance(
  a: ArrayLike<number>,
  startA: number,
  b: ArrayLike<number>,
  startB: number,
  size: number,
): number {
  let total = 0;
  for (let at = 0; at < size; at++) total += (a[startA + at] - b[startB + at]) ** 2;
  return total;
}

/**
 * The rows that k-means++ (Arthur and Vassilvitskii 2007) starts from. Centre `c` is drawn from the rows for which
 * `isAllowed(c, row)` holds, if there are any.
 */
export function spreadRows(
  values: Float32Array,
  size: number,
  count: number,
  random: Random,
  isAllowed: (centre: number, row: number) => boolean,
): number[] {
  const all = Array.from({ length: values.length / size }, (_, row) => row);
  const distances = new Float64Array(all.length).fill(1);
  return Array.from({ length: count }, (_, centre) => {
    const allowed = all.filter((row) => isAllowed(centre, row));
    const rows = allowed.length > 0 ? allowed : all;
    let left = random.uniform() * sum(rows.map((row) => distances[row]));
    let at = 0;
    for (; at < rows.length - 1 && left >= distances[rows[at]]; at++) left -= distances[rows[at]];
    for (const row of all) {
      const distance = squaredDistance(values, row * size, values, rows[at] * size, size);
      distances[row] = centre === 0 ? distance : Math.min(distances[row], distance);
    }
    return rows[at];
  });
}
