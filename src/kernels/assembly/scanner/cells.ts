/** The syntax of a text, and its numbers in any plain spelling. */
import { countDigits, digitAt, fractionAt, LARGE, MAX_EXPONENT, MINUS } from './digits';
import { prepareSaved } from './saved';
import { prepareShort } from './short';

export const TAB: u8 = 9;
export const LINE_FEED: u8 = 10;
export const RETURN: u8 = 13;
export const SPACE: u8 = 32;
const PLUS: u8 = 43;

/** Several times what the few rounded operations on a number can add up to. */
const RELATIVE_ERROR: f64 = 2e-15;

let powers: usize = 0;
let sentinels: usize = 0;
let sentinelCount = 0;
export let separator: u8 = 0;
/** A tab where any run of blanks separates, and a space elsewhere. */
let otherBlank: u8 = 0;
export let decimalMark: u8 = 0;
/** Whether the number that `readNumber` last stored is large and may have been rounded. */
export let isLarge = false;
/** That number as a float64, or NaN if it has too many digits to be worked out here. */
export let largeNumber: f64 = 0;

export function setSyntax(delimiter: u8, mark: u8, powersAt: usize, sentinelsAt: usize, count: i32): void {
  separator = delimiter;
  otherBlank = delimiter === SPACE ? TAB : SPACE;
  decimalMark = mark;
  prepareSaved(mark, powersAt);
  prepareShort(delimiter, mark);
  powers = powersAt;
  sentinels = sentinelsAt;
  sentinelCount = count;
}

export function isLineEnd(byte: u8): bool {
  return byte === LINE_FEED || byte === RETURN;
}

export function isBlank(byte: u8): bool {
  return byte === SPACE || byte === otherBlank;
}

export function skipBlanks(from: usize): usize {
  let at = from;
  while (isBlank(load<u8>(at))) at++;
  return at;
}

/**
 * Stores the float32 nearest to the number at `start` minus `offset`, and returns where the cell ends.
 * The number is only approximated, with a bound on the error. Returns 0 if the bound leaves the float32 in doubt, or
 * the cell is anything but a plain number.
 */
export function readNumber(start: usize, offset: f64, target: usize): usize {
  const negative = <u32>(load<u8>(start) === MINUS);
  const first = start + negative;
  let at = first;
  let whole: i64 = 0;
  for (let digit = digitAt(at); digit < 10; digit = digitAt(++at)) whole = whole * 10 + digit;
  let digitCount = <i32>(at - first);
  if (digitCount > 15) return 0;
  let value = <f64>whole;
  let error: f64 = 0;
  let decimals = 0;
  if (load<u8>(at) === decimalMark) {
    const count = countDigits(at + 1);
    const fraction = fractionAt(at + 1, count);
    let dropped: u32 = 0;
    at += 1 + count;
    for (let digit = digitAt(at); digit < 10; digit = digitAt(++at)) dropped |= digit;
    digitCount += count;
    decimals = count;
    value += fraction;
    error = min<f64>(fraction * 1e32, value) * RELATIVE_ERROR + <f64>(<i32>dropped) * 1e-16;
  }
  if (digitCount === 0) return 0;
  if ((load<u8>(at) | 32) === 101) {
    const sign = load<u8>(++at);
    at += <u32>(sign === MINUS) | <u32>(sign === PLUS);
    let exponent = digitAt(at++);
    if (exponent > 9) return 0;
    if (digitAt(at) < 10) exponent = exponent * 10 + digitAt(at++);
    if (exponent > <u32>MAX_EXPONENT) return 0;
    const power = load<f64>(powers + (MAX_EXPONENT + <i32>exponent * (1 - 2 * <i32>(sign === MINUS))) * 8);
    value *= power;
    decimals = -1;
    error = error * power + value * RELATIVE_ERROR;
  }
  if (load<u8>(at) !== separator) {
    const end = at;
    at = skipBlanks(at);
    const next = load<u8>(at);
    if (!isLineEnd(next) && next !== separator && !(separator === SPACE && at > end)) return 0;
    if (separator === SPACE) at = end;
  }
  value = reinterpret<f64>(reinterpret<u64>(value) | ((<u64>negative) << 63));
  for (let index = 0; index < sentinelCount; index++) {
    if (abs<f64>(value - load<f64>(sentinels + index * 8)) <= error) return 0;
  }
  const low = <f32>(value - error - offset);
  // The difference is NaN where both are infinite.
  if (low - <f32>(value + error - offset) !== 0) return 0;
  store<f32>(target, low);
  isLarge = abs<f64>(low) >= LARGE && (error > 0 || <f64>low + offset !== value);
  if (isLarge) largeNumber = decimals < 0 || digitCount > 15 ? NaN : withDecimals(value, decimals);
  return at;
}

/** The float64 nearest to a number of at most 15 digits, given nearly. Both sides of the division are exact. */
function withDecimals(nearly: f64, decimals: i32): f64 {
  const power = load<f64>(powers + (MAX_EXPONENT + decimals) * 8);
  return nearest<f64>(nearly * power) / power;
}
