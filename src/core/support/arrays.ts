export type NumberArray =
  Float32Array | Float64Array | Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array | Uint32Array;

/** 0, 1, ..., count - 1. */
export function indices(count: number): Uint32Array {
  const values = new Uint32Array(count);
  for (let at = 0; at < count; at++) values[at] = at;
  return values;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** With n - 1 in the denominator; NaN for fewer than two values. */
export function sampleDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return values.length < 2 ? Number.NaN : Math.sqrt(sum(values.map((v) => (v - centre) ** 2)) / (values.length - 1));
}

/** Where the largest of `count` values from `start` lies, counted from `start`. The first wins a tie. */
export function argmax(values: ArrayLike<number>, start = 0, count = values.length): number {
  let best = 0;
  for (let at = 1; at < count; at++) if (values[start + at] > values[start + best]) best = at;
  return best;
}

/** Joins one or more arrays of one type. A single array is returned as it is. */
export function concatenate<T extends NumberArray>(parts: readonly T[]): T {
  if (parts.length === 1) return parts[0];
  const whole = new (parts[0].constructor as new (length: number) => T)(sum(parts.map((part) => part.length)));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** The chosen rows of a row-major matrix. */
export function gatherRows(matrix: Float32Array, width: number, rows: ArrayLike<number>): Float32Array {
  const chosen = new Float32Array(rows.length * width);
  for (let at = 0; at < rows.length; at++) {
    const source = rows[at] * width;
    for (let column = 0; column < width; column++) chosen[at * width + column] = matrix[source + column];
  }
  return chosen;
}

/** How many of the ascending values are below `limit`. */
export function countBelow(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** target += factor * source. */
export function addInto(target: Float64Array, source: Float64Array, factor = 1): void {
  for (let at = 0; at < source.length; at++) target[at] += factor * source[at];
}
