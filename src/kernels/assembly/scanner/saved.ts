import { joinEights, joinFours, LARGE, MARGIN, MAX_EXPONENT, MINUS } from './digits';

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
const PLUS: u32 = 43;
/** Three bits of an exponent's sign, two of its tens and four of its ones. */
const EXPONENT_BITS: u32 = 0x0f0307;
/** The power of ten that a number's first fifteen digits need, by `exponentKey`. NaN where there is no sign. */
const SCALES = memory.data(512 * 8, 16);
/** The limits that `readSaved` holds both of its numbers to. They are kept in memory, as other vector constants are. */
const EIGHT_DIGITS = memory.data<f64>([1e8, 1e8], 16);
const FIFTEEN_DIGITS = memory.data<f64>([1e14, 1e14], 16);
const BOTH_LARGE = memory.data<f64>([LARGE, LARGE], 16);
const HALFWAY = memory.data<u32>([MARGIN - 0x10000000, 0, MARGIN - 0x10000000, 0], 16);
const DROPPED_BITS = memory.data<u32>([0x1fffffff, 0, 0x1fffffff, 0], 16);
const DOUBT = memory.data<u32>([2 * MARGIN, 0, 2 * MARGIN, 0], 16);

/** How many cells the last call of `readSaved` read. */
export let savedCells: u32 = 0;

/** Gathers the bits of an exponent's three characters into nine, with one multiplication. */
function exponentKey(characters: u32): u32 {
  return ((characters & EXPONENT_BITS) * 0x20080080) >> 23;
}

export function prepareSaved(mark: u8, powers: usize): void {
  store<u8>(SAVED_LOWEST, mark, 1);
  for (let sign = PLUS; sign <= <u32>MINUS; sign++) {
    for (let size: u32 = 0; size < 30; size++) {
      const exponent = sign === PLUS ? <i32>size : -(<i32>size);
      const scale = sign === PLUS + 1 ? NaN : load<f64>(powers + (MAX_EXPONENT - 14 + exponent) * 8);
      store<f64>(SCALES + exponentKey(sign | ((size / 10) << 8) | ((size % 10) << 16)) * 8, scale);
    }
  }
}

/** A quick look, to tell whether `readSaved` is worth a try. */
export function hasSavedForm(start: usize): bool {
  return load<u8>(start + <u32>(load<u8>(start) === MINUS), 20) === LETTER_E;
}

/**
 * Stores up to `count` neighbouring cells as float32, for as long as they have NumPy's form and their first fifteen
 * digits decide the float32. It works on two at a time; a last single one is its own partner.
 * Returns where the last of them ends, and sets `savedCells`.
 */
export function readSaved(start: usize, target: usize, count: u32, separator: u8): usize {
  let end = start - 1;
  let out = target;
  const last = target + 4 * count - 4;
  while (out <= last) {
    const firstSign = <u32>(load<u8>(end, 1) === MINUS);
    const first = end + 1 + firstSign;
    let secondSign = firstSign;
    let second = first;
    const isPair = out < last && load<u8>(first, SAVED_BYTES) === separator;
    if (isPair) {
      secondSign = <u32>(load<u8>(first, SAVED_BYTES + 1) === MINUS);
      second = first + SAVED_BYTES + 1 + secondSign;
    }
    const firstFront = i8x16.sub(v128.load(first), v128.load(SAVED_LOWEST));
    const secondFront = i8x16.sub(v128.load(second), v128.load(SAVED_LOWEST));
    const firstBack = i8x16.sub(v128.load(first, 8), v128.load(SAVED_LOWEST, 8));
    const secondBack = i8x16.sub(v128.load(second, 8), v128.load(SAVED_LOWEST, 8));
    const misspelled = v128.or(
      i8x16.sub_sat_u(i8x16.max_u(firstFront, secondFront), v128.load(SAVED_RANGE)),
      i8x16.sub_sat_u(i8x16.max_u(firstBack, secondBack), v128.load(SAVED_RANGE, 8)),
    );
    const firstFours = inline.always(joinFours(firstFront, SAVED_WEIGHTS));
    const secondFours = inline.always(joinFours(secondFront, SAVED_WEIGHTS));
    const eights = inline.always(joinEights(firstFours, secondFours));
    const high = f64x2.convert_low_i32x4_s(v128.shuffle<u32>(eights, eights, 0, 2, 0, 2));
    const low = f64x2.convert_low_i32x4_s(v128.shuffle<u32>(eights, eights, 1, 3, 1, 3));
    const digits = f64x2.add(f64x2.mul(high, v128.load(EIGHT_DIGITS)), low);
    const firstScale = v128.load64_zero(SCALES + inline.always(exponentKey(load<u32>(first, 21))) * 8);
    const scales = v128.load64_lane(SCALES + inline.always(exponentKey(load<u32>(second, 21))) * 8, firstScale, 1);
    const values = f64x2.mul(digits, scales);
    // After a leading zero the digits that were left out may matter, unless all of them are zeros.
    const leftOut = i64x2.extend_low_i32x4_u(v128.shuffle<u32>(firstBack, secondBack, 2, 6, 3, 7));
    const tooShort = v128.and(f64x2.lt(digits, v128.load(FIFTEEN_DIGITS)), v128.or(digits, leftOut));
    const nearHalfway = v128.and(i32x4.add(values, v128.load(HALFWAY)), v128.load(DROPPED_BITS));
    const faults = v128.or(v128.or(misspelled, tooShort), i32x4.lt_s(nearHalfway, v128.load(DOUBT)));
    const next = load<u8>(second, SAVED_BYTES);
    if (v128.any_true(faults) || i64x2.bitmask(f64x2.lt(values, v128.load(BOTH_LARGE))) !== 3) break;
    if (next !== separator && next !== 10 && next !== 13) break;
    const bits =
      i64x2.extract_lane(f32x4.demote_f64x2_zero(values), 0) | ((<u64>firstSign) << 31) | ((<u64>secondSign) << 63);
    if (isPair) store<u64>(out, bits);
    else store<u32>(out, <u32>bits);
    out += isPair ? 8 : 4;
    end = second + SAVED_BYTES;
    if (next !== separator) break;
  }
  savedCells = <u32>(out - target) >> 2;
  return end;
}
