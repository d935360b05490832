/** Near this size float32 loses fractions, and from 2^24 on it merges whole numbers. */
const LARGE = 2 ** 22;
/** Above any count, date or time stamp. */
const HUGE = 1e19;
/** Any long column of measurements has a few values that float32 merges. It matters once this fraction is merged. */
const MERGED_FRACTION = 0.05;
/** Fractions this near each other, relative to their size, differ only by the rounding of float64. */
const NOISE = 1e-14;

/** The offset that a column's first values suggest. `values` come from its first two rows, or are its first value. */
export function firstOffset(values: number[]): number {
  const [first, last] = [values[0], values[values.length - 1]];
  const smaller = Math.min(Math.abs(first), Math.abs(last));
  return smaller >= LARGE && smaller < HUGE && Math.abs(first - last) < smaller ? Math.round(first) : 0;
}

interface Tally {
  value: number;
  rows: number;
}

/** The distinct values in rising order. */
function tally(values: number[]): Tally[] {
  const tallies: Tally[] = [];
  for (const value of Float64Array.from(values.filter(Number.isFinite)).sort()) {
    const last = tallies.at(-1);
    const noise = last && Number.isInteger(value) && Number.isInteger(last.value) ? 0 : NOISE * Math.abs(value);
    if (last && value - last.value <= noise) last.rows++;
    else tallies.push({ value, rows: 1 });
  }
  return tallies;
}

/** The values that float32 merges with a lower one, and the fraction of rows or of values lost, whichever is larger. */
function merging(tallies: Tally[], offset: number): { values: number[]; fraction: number } {
  const values: number[] = [];
  let [rows, lostRows, commonest] = [0, 0, 0];
  tallies.forEach((entry, at) => {
    const isMerged = at > 0 && Math.fround(entry.value - offset) === Math.fround(tallies[at - 1].value - offset);
    if (isMerged) {
      values.push(entry.value);
      lostRows += Math.min(commonest, entry.rows);
    }
    commonest = Math.max(isMerged ? commonest : 0, entry.rows);
    rows += entry.rows;
  });
  return { values, fraction: values.length && Math.max(lostRows / rows, values.length / tallies.length) };
}

/** Whether float32 merges enough of these values to matter, once the offset is subtracted. */
export function mergesValues(values: number[], offset: number): boolean {
  if (values.every((value) => Math.fround(value - offset) + offset === value)) return false;
  return merging(tally(values), offset).fraction >= MERGED_FRACTION;
}

/** For values that `offset` merges: an offset that loses at most half as much, or else `offset` itself. */
export function betterOffset(values: number[], offset: number): number {
  const tallies = tally(values);
  const current = merging(tallies, offset);
  const middle = current.values[current.values.length >> 1];
  const candidates = [0, Math.round(middle), middle].filter((candidate) => Math.abs(candidate) < HUGE);
  const fractions = candidates.map((candidate) => merging(tallies, candidate).fraction);
  const harmless = fractions.findIndex((fraction) => fraction < MERGED_FRACTION / 2);
  const best = harmless >= 0 ? harmless : fractions.indexOf(Math.min(...fractions));
  return fractions[best] <= current.fraction / 2 ? candidates[best] : offset;
}
