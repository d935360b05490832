// Elementary functions of four float32. Their constants are loaded from tables, which V8 does faster than it builds them.

const LOG = memory.data<f32>([1, 2, 0.66666667, 0.39997, 0.2987, f32(Math.LN2), f32(Math.SQRT1_2)]);
const EXP = memory.data<f32>([
  -87,
  f32(Math.LOG2E),
  1.5403e-4,
  1.3399e-3,
  9.6184e-3,
  0.0555033,
  0.2402265,
  f32(Math.LN2),
  1,
]);
const NORMAL = memory.data<f32>([5.383e-6, 4.88906e-5, 3.80036e-5, 0.0032776263, 0.0211410061, 0.049867347, 1, 0.5]);

function constant(table: usize, at: usize): v128 {
  return v128.load32_splat(table + at * 4);
}

/** One step of Horner's rule. */
function horner(series: v128, x: v128, table: usize, at: usize): v128 {
  return f32x4.add(f32x4.mul(series, x), constant(table, at));
}

/** The natural logarithm, to about 1e-7. It gives -88 for 0, so that x log x is 0 there. */
function logarithm(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, constant(LOG, 6)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const ratio = f32x4.div(f32x4.sub(mantissa, constant(LOG, 0)), f32x4.add(mantissa, constant(LOG, 0)));
  const square = f32x4.mul(ratio, ratio);
  const series = horner(horner(horner(constant(LOG, 4), square, LOG, 3), square, LOG, 2), square, LOG, 1);
  return f32x4.add(f32x4.mul(series, ratio), f32x4.mul(f32x4.convert_i32x4_s(exponent), constant(LOG, 5)));
}

/** For x of at most 0, to about six digits. It gives 0 where float32 would underflow. */
function exponential(x: v128): v128 {
  const power = f32x4.mul(f32x4.pmax(constant(EXP, 0), x), constant(EXP, 1));
  const whole = f32x4.nearest(power);
  const rest = f32x4.sub(power, whole);
  let series = horner(horner(horner(constant(EXP, 2), rest, EXP, 3), rest, EXP, 4), rest, EXP, 5);
  series = horner(horner(horner(series, rest, EXP, 6), rest, EXP, 7), rest, EXP, 8);
  return v128.and(i32x4.add(series, i32x4.shl(roundToIntegers(whole), 23)), f32x4.gt(x, constant(EXP, 0)));
}

const ROUNDING = memory.data<f32>([12582912]);

/** For values within 2^22 of 0. Adding 1.5 x 2^23 leaves the nearest integer in the low bits. */
function roundToIntegers(x: v128): v128 {
  return i32x4.sub(f32x4.add(x, constant(ROUNDING, 0)), constant(ROUNDING, 0));
}

/** The standard normal distribution function, to about 1e-6 (Abramowitz and Stegun, 26.2.19). */
function normalBelow(z: v128): v128 {
  const size = f32x4.abs(z);
  let power = horner(horner(horner(constant(NORMAL, 0), size, NORMAL, 1), size, NORMAL, 2), size, NORMAL, 3);
  power = horner(horner(horner(power, size, NORMAL, 4), size, NORMAL, 5), size, NORMAL, 6);
  power = f32x4.mul(power, power);
  power = f32x4.mul(power, power);
  power = f32x4.mul(power, power);
  const tail = f32x4.div(constant(NORMAL, 7), f32x4.mul(power, power));
  return v128.bitselect(tail, f32x4.sub(constant(NORMAL, 6), tail), i32x4.shr_s(z, 31));
}

export function logOf(x: f64): f32 {
  return f32x4.extract_lane(inline.always(logarithm(f32x4.splat(f32(x)))), 0);
}

/** Four float32 from two vectors of float64. */
function narrow(low: v128, high: v128): v128 {
  return v128.shuffle<f32>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 1, 4, 5);
}

export function loadNarrow(address: usize): v128 {
  return narrow(v128.load(address), v128.load(address, 16));
}

function swapHalves(x: v128): v128 {
  return v128.shuffle<f32>(x, x, 2, 3, 0, 1);
}

function laneSum(x: v128): f32 {
  const halves = f32x4.add(x, swapHalves(x));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

export function isMissing(value: f32): bool {
  return !(value <= Infinity);
}

// Listed apart, as the compiler warns about an `export function` that takes a vector.
export { exponential, laneSum, logarithm, narrow, normalBelow, swapHalves };
