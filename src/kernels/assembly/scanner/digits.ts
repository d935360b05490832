export const MINUS: u8 = 45;
export const ZERO: u8 = 48;
/** A table of powers holds 10^-MAX_EXPONENT to 10^MAX_EXPONENT. */
export const MAX_EXPONENT = 64;
/** In units of a float64's last place: over 1e-12 of the value, and ten times any error made here. */
export const MARGIN: u32 = 16384;

/** From here on a number is listed if float32 may have rounded it. */
export const LARGE: f64 = 65535;

/** Vector constants lie in memory, since V8 builds any other again each time it is used. */
export const ZEROS = memory.data<u8>([48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48], 16);
export const NINES = memory.data<u8>([9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9], 16);
/** 10 x 256 + 1, which adds ten times a pair's first digit to its second. */
const TENS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16);
const TEN_THOUSANDS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1], 16);
export const HUNDREDS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1], 16);
/** Sixteen bytes of ones, then sixteen of zeros. */
const MASKS = memory.data<i64>([-1, -1, 0, 0], 16);

export function digitAt(at: usize): u32 {
  return <u32>load<u8>(at) - ZERO;
}

/** Sixteen digits as four numbers of four digits. `weights` joins the pairs of digits. */
export function joinFours(digits: v128, weights: usize): v128 {
  return i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(digits, v128.load(TENS)), 8), v128.load(weights));
}

/** Two results of `joinFours` as two numbers of eight digits each. */
export function joinEights(first: v128, second: v128): v128 {
  return i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(first, second), v128.load(TEN_THOUSANDS));
}

/** How many digits there are from `at` on, up to sixteen. */
export function countDigits(at: usize): i32 {
  const excess = i8x16.sub_sat_u(i8x16.sub(v128.load(at), v128.load(ZEROS)), v128.load(NINES));
  return ctz(~i8x16.bitmask(i8x16.eq(excess, i8x16.splat(0))));
}

/** The `count` digits from `at` on as a decimal fraction. */
export function fractionAt(at: usize, count: i32): f64 {
  const digits = v128.and(i8x16.sub(v128.load(at), v128.load(ZEROS)), v128.load(MASKS + 16 - count));
  const fours = inline.always(joinFours(digits, HUNDREDS));
  const eights = inline.always(joinEights(fours, fours));
  return <f64>(<i64>i32x4.extract_lane(eights, 0) * 100000000 + <i64>i32x4.extract_lane(eights, 1)) * 1e-16;
}
