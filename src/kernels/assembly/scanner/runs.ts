import { countDigits, digitAt, fractionAt, joinDigits, MAX_EXPONENT, MINUS } from './digits';

/**
 * NumPy saves every number as 1.234567890123456789e+01. These hold the lowest byte allowed in each of its 24 places,
 * and how much higher it may be. The exponent stays under 30, which keeps the value a normal float32.
 */
const SAVED_LOWEST = memory.data<u8>(
  [48, 46, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 101, 43, 48, 48],
  16,
);
const SAVED_RANGE = memory.data<u8>([9, 0, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 0, 2, 2, 9], 16);
const SAVED_BYTES = 24;
/** Closes the gap that the decimal mark leaves among the first sixteen places. */
const SAVED_WEIGHTS = memory.data<u16>([10, 1, 100, 1, 100, 1, 100, 1], 16);
const LETTER_E: u8 = 101;
const COMMA: u8 = 44;
/** In units of a float64's last place: over 1e-12 of the value, and ten times any error made here. */
const MARGIN: u32 = 16384;

/** From here on a number is listed if float32 may have rounded it. */
export const LARGE: f64 = 65535;
/** Up to here float32 holds every whole number. */
const EXACT_WHOLE: f64 = 16777216;

/** How many cells the last call of `readRun` read. */
export let cellsRead: u32 = 0;

export function setSavedMark(mark: u8): void {
  store<u8>(SAVED_LOWEST, mark, 1);
}

/** Whether a value is so near halfway between two float32 values that a small error could change which it becomes. */
function isInDoubt(value: f64): bool {
  return ((<u32>reinterpret<u64>(value) + MARGIN - 0x10000000) & 0x1fffffff) < 2 * MARGIN;
}

/** From the first fifteen digits. Negative unless the text has NumPy's form. */
function savedNumber(at: usize, powers: usize): f64 {
  const front = i8x16.sub(v128.load(at), v128.load(SAVED_LOWEST));
  const back = i8x16.sub(v128.load(at, 8), v128.load(SAVED_LOWEST, 8));
  const excess = v128.or(
    i8x16.sub_sat_u(front, v128.load(SAVED_RANGE)),
    i8x16.sub_sat_u(back, v128.load(SAVED_RANGE, 8)),
  );
  const sign = <i32>COMMA - <i32>load<u8>(at, 21);
  if (v128.any_true(excess) || sign === 0) return -1;
  const digits = inline.always(joinDigits(front, SAVED_WEIGHTS));
  // After a leading zero the digits left out may matter. One test for both cases, as zeros come at random.
  const isSmall = <u64>((digits - 100000000000000) >> 63);
  if ((isSmall & (<u64>digits | <u64>(load<u32>(at, 16) ^ 0x30303030))) !== 0) return -1;
  const exponent = sign * <i32>(digitAt(at + 22) * 10 + digitAt(at + 23));
  return <f64>digits * load<f64>(powers + (MAX_EXPONENT - 14 + exponent) * 8);
}

/**
 * Stores up to `count` neighbouring cells as float32, for as long as they are numbers in the commonest spellings.
 * Returns where the last of them ends, and sets `cellsRead`.
 */
export function readRun(start: usize, target: usize, count: u32, separator: u8, mark: u8, powers: usize): usize {
  let end = start - 1;
  let done: u32 = 0;
  while (done < count) {
    const negative = <u32>(load<u8>(end, 1) === MINUS);
    const first = end + 1 + negative;
    let at = first + SAVED_BYTES;
    let value: f64 = load<u8>(first, 20) === LETTER_E ? inline.always(savedNumber(first, powers)) : -1;
    let limit = LARGE;
    if (value < 0) {
      let whole: i64 = 0;
      at = first;
      for (let digit = digitAt(at); digit < 10; digit = digitAt(++at)) whole = whole * 10 + digit;
      if (at - first - 1 >= 15) break;
      value = <f64>whole;
      if (load<u8>(at) === mark) {
        const digits = inline.always(countDigits(++at));
        value += inline.always(fractionAt(at, digits));
        at += digits;
        if (digits === 16 && value >= 1e-3) while (digitAt(at) < 10) at++;
      } else {
        limit = EXACT_WHOLE;
      }
    }
    const next = load<u8>(at);
    if ((next !== separator && next !== 10 && next !== 13) || value >= limit) break;
    if (inline.always(isInDoubt(value))) break;
    store<u32>(target + 4 * done++, reinterpret<u32>(<f32>value) | (negative << 31));
    end = at;
    if (next !== separator) break;
  }
  cellsRead = done;
  return end;
}
