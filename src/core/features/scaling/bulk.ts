import { addToMoments, newMoments } from '../../statistics/moments.js';
import { countBelow } from '../../support/arrays.js';

/** At most this fraction of the values at either end can be outliers. */
const TAIL = 0.1;
/** Outliers lie beyond a gap that is this many times as wide as the range of all the values inside it. */
const GAP = 2;
/** A column that is mostly one value needs this many others before its scale is taken as known. */
const FEWEST_OTHERS = 16;

/** The values of a column without its outliers. */
export interface Bulk {
  /** Values outside these fences are outliers. */
  low: number;
  high: number;
  /** The distance between the first and the last decile. */
  spread: number;
  /** Present if the column has hardly varied: its usual value, or NaN if it has no values. */
  constant?: number;
}

/** The finite values of one column, in ascending order. */
export function sortedColumn(rows: Float32Array, width: number, column: number): Float32Array {
  const values = new Float32Array(rows.length / width);
  let count = 0;
  for (let at = column; at < rows.length; at += width) if (Number.isFinite(rows[at])) values[count++] = rows[at];
  return values.subarray(0, count).sort();
}

function outerDeciles(sorted: Float32Array): [number, number] {
  const tail = sorted.length < 5 ? 0 : Math.ceil(TAIL * sorted.length);
  return [sorted[tail], sorted[sorted.length - 1 - tail]];
}

export function quartileRange(sorted: Float32Array): number {
  const quarter = sorted.length >> 2;
  return sorted[sorted.length - 1 - quarter] - sorted[quarter];
}

/** Widens a range over its neighbouring values until it meets a gap at both ends. A long tail has no such gap. */
function fencesAround(sorted: Float32Array, from: number, to: number): { low: number; high: number } {
  const reach = GAP * (to - from);
  const [low, high] = [from - reach, to + reach];
  let last = countBelow(sorted, high);
  if (sorted[last] !== high) last--;
  const [lowest, highest] = [Math.min(from, sorted[countBelow(sorted, low)]), Math.max(to, sorted[last])];
  return lowest === from && highest === to ? { low, high } : fencesAround(sorted, lowest, highest);
}

export function bulkOf(sorted: Float32Array): Bulk {
  const [from = Number.NaN, to = Number.NaN] = outerDeciles(sorted);
  if (to > from) return { ...fencesAround(sorted, from, to), spread: to - from };
  const others = sorted.filter((value) => value !== from);
  if (others.length < FEWEST_OTHERS)
    return { low: -Number.MAX_VALUE, high: Number.MAX_VALUE, spread: 0, constant: from };
  const [lowOther, highOther] = outerDeciles(others);
  return { ...fencesAround(sorted, Math.min(from, lowOther), Math.max(from, highOther)), spread: 0 };
}

/** The mean of the values within the bulk's fences, and one over their deviation. */
export function standardOf(values: Float32Array, { low, high }: Bulk): { mean: number; scale: number } {
  const moments = newMoments();
  for (const value of values) if (value >= low && value <= high) addToMoments(moments, value);
  return { mean: moments.mean, scale: Math.sqrt(moments.count / moments.squares) };
}
