/** Writes numbers into bytes. It makes no string in the usual range, which would cost more than predicting a row does. */

/** Nine significant digits tell any two float32 values apart. */
const DIGITS = 9;
const POWERS = Float64Array.from({ length: 14 }, (_, exponent) => Number(`1e${exponent}`));
/** Below this, a whole number fits the 32-bit arithmetic that is used here. */
const MOST_SMALL = 1e9;
const [ZERO, POINT, MINUS] = Buffer.from('0.-');

/** Writes the last `count` digits of a small whole number, with leading zeros. Two at a time halve the chain of divisions. */
function writeDigits(bytes: Buffer, start: number, whole: number, count: number): number {
  let rest = whole | 0;
  let at = start + count;
  for (; at > start + 1; at -= 2) {
    const higher = (rest / 100) | 0;
    const pair = rest - 100 * higher;
    // Divides by ten, exactly for every number below 100.
    const tens = (pair * 103) >> 10;
    bytes[at - 2] = ZERO + tens;
    bytes[at - 1] = ZERO + pair - 10 * tens;
    rest = higher;
  }
  if (at > start) bytes[start] = ZERO + rest;
  return start + count;
}

/** Writes a whole number that is not negative, and returns where it ends. */
export function writeCount(bytes: Buffer, start: number, count: number): number {
  if (count >= MOST_SMALL) return start + bytes.write(String(count), start);
  let digits = 1;
  while (count >= POWERS[digits]) digits++;
  return writeDigits(bytes, start, count, digits);
}

/** Writes a float32 so that it reads back the same, and returns where it ends. */
export function writeFloat(bytes: Buffer, start: number, value: number): number {
  const size = Math.abs(value);
  if (size === 0) return writeCount(bytes, start, 0);
  if (!(size >= 1e-4 && size < MOST_SMALL)) return start + bytes.write(value.toPrecision(DIGITS), start);
  let decimals = size < 1 ? DIGITS : 0;
  while (size * POWERS[decimals] < POWERS[DIGITS - 1]) decimals++;
  const digits = (size * POWERS[decimals] + 0.5) | 0;
  const whole = (digits / POWERS[decimals]) | 0;
  const fraction = digits - whole * POWERS[decimals];
  bytes[start] = MINUS;
  const point = writeCount(bytes, value < 0 ? start + 1 : start, whole);
  if (fraction === 0) return point;
  bytes[point] = POINT;
  let end = writeDigits(bytes, point + 1, fraction, decimals);
  while (bytes[end - 1] === ZERO) end--;
  return end;
}
