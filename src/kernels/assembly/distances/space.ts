// Rows are float32. A set of points is stored coordinate by coordinate, with `stride` points (a multiple of 16) in each.
import { sumLanes } from '../boosting/softmax';

export { smallest };

/** The natural logarithm of numbers that are at least 1, to about seven digits. */
function logarithm(value: v128): v128 {
  // Splits off a power of two, so that the rest lies between the square roots of 1/2 and 2.
  const power = i32x4.shr_s(i32x4.sub(value, i32x4.splat(0x3f3504f3)), 23);
  const rest = i32x4.sub(value, i32x4.shl(power, 23));
  const ratio = f32x4.div(f32x4.sub(rest, f32x4.splat(1)), f32x4.add(rest, f32x4.splat(1)));
  const square = f32x4.mul(ratio, ratio);
  let series = f32x4.add(f32x4.mul(square, f32x4.splat(2.0 / 7)), f32x4.splat(2.0 / 5));
  series = f32x4.add(f32x4.mul(square, series), f32x4.splat(2.0 / 3));
  series = f32x4.add(f32x4.mul(square, series), f32x4.splat(2));
  return f32x4.add(f32x4.mul(ratio, series), f32x4.mul(f32x4.convert_i32x4_s(power), f32x4.splat(f32(Math.LN2))));
}

/** 2 asinh(value), and 0 for NaN. The argument is held within a billion of 0, so its square is finite. */
function softened(value: v128): v128 {
  const size = f32x4.pmin(f32x4.abs(v128.and(value, f32x4.eq(value, value))), f32x4.splat(1e9));
  const half = logarithm(f32x4.add(size, f32x4.sqrt(f32x4.add(f32x4.mul(size, size), f32x4.splat(1)))));
  return v128.or(f32x4.add(half, half), v128.and(value, i32x4.splat(i32.MIN_VALUE)));
}

/**
 * Writes 2 asinh((input - mean) x factor) for `count` inputs of each row, and 0 where the feature is missing.
 * `inputs` holds four floats for each: its feature, the category that it tests for (or -1), the mean and the factor.
 * An output row has `pitch` floats, a multiple of 16.
 */
export function scaleRows(
  values: usize,
  width: usize,
  rows: usize,
  inputs: usize,
  count: usize,
  pitch: usize,
  scaled: usize,
): void {
  memory.fill(scaled, 0, rows * pitch * 4);
  for (let row: usize = 0; row < rows; row++) {
    const target = scaled + row * pitch * 4;
    for (let index: usize = 0; index < count; index++) {
      const input = inputs + index * 16;
      const value = load<f32>(values + (row * width + usize(i32(load<f32>(input)))) * 4);
      const category = load<f32>(input, 4);
      const plain = category >= 0 && value >= 0 ? f32(i32(value === category)) : value;
      store<f32>(target + index * 4, (plain - load<f32>(input, 8)) * load<f32>(input, 12));
    }
  }
  for (let at = scaled; at < scaled + rows * pitch * 4; at += 16) v128.store(at, softened(v128.load(at)));
}

/** Multiplies each row in place by a lower triangular matrix, which is stored column by column with the rows' pitch. */
export function whitenRows(scaled: usize, rows: usize, count: usize, pitch: usize, matrix: usize): void {
  for (let row = scaled; row < scaled + rows * pitch * 4; row += pitch * 4) {
    // From the last outputs to the first, as an output needs only the inputs up to its own place.
    for (let end = pitch; end > 0; end -= 16) {
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      let column = matrix + (end - 16) * 4;
      for (let at = row, last = row + min(end, count) * 4; at < last; at += 4, column += pitch * 4) {
        const value = v128.load32_splat(at);
        a = f32x4.add(a, f32x4.mul(value, v128.load(column)));
        b = f32x4.add(b, f32x4.mul(value, v128.load(column, 16)));
        c = f32x4.add(c, f32x4.mul(value, v128.load(column, 32)));
        d = f32x4.add(d, f32x4.mul(value, v128.load(column, 48)));
      }
      storeSixteen(row + (end - 16) * 4, a, b, c, d);
    }
  }
}

function storeSixteen(target: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(target, a);
  v128.store(target, b, 16);
  v128.store(target, c, 32);
  v128.store(target, d, 48);
}

function addSquare(total: v128, left: v128, right: v128): v128 {
  const difference = f32x4.sub(left, right);
  return f32x4.add(total, f32x4.mul(difference, difference));
}

/**
 * The squared distance from each row to each point, as rows x `stride`. It sums squared differences: the shorter way
 * through dot products cancels, and in float32 that can make a kernel matrix indefinite.
 */
export function squaredDistances(
  embedded: usize,
  rows: usize,
  count: usize,
  pitch: usize,
  points: usize,
  stride: usize,
  squares: usize,
): void {
  for (let index: usize = 0; index < rows; index++) {
    const row = embedded + index * pitch * 4;
    for (let first: usize = 0; first < stride; first += 16) {
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let at = row, column = points + first * 4; at < row + count * 4; at += 4, column += stride * 4) {
        const value = v128.load32_splat(at);
        a = inline.always(addSquare(a, value, v128.load(column)));
        b = inline.always(addSquare(b, value, v128.load(column, 16)));
        c = inline.always(addSquare(c, value, v128.load(column, 32)));
        d = inline.always(addSquare(d, value, v128.load(column, 48)));
      }
      inline.always(storeSixteen(squares + (index * stride + first) * 4, a, b, c, d));
    }
  }
}

/** The sum of the square roots of the first `columns` values in each row of a matrix. */
export function sumOfRoots(squares: usize, rows: usize, columns: usize, stride: usize): f64 {
  let total: f64 = 0;
  for (let row = squares; row < squares + rows * stride * 4; row += stride * 4) {
    let roots = f32x4.splat(0);
    let at: usize = 0;
    for (; at + 4 <= columns; at += 4) roots = f32x4.add(roots, f32x4.sqrt(v128.load(row + at * 4)));
    for (; at < columns; at++) total += sqrt(load<f32>(row + at * 4));
    total += f32x4.extract_lane(sumLanes(roots), 0);
  }
  return total;
}

/** The smallest of `count` floats, a multiple of 4, in every lane. */
function smallest(values: usize, count: usize): v128 {
  let least = v128.load(values);
  for (let at = values + 16; at < values + count * 4; at += 16) least = f32x4.pmin(least, v128.load(at));
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  return f32x4.pmin(least, v128.shuffle<f32>(least, least, 1, 0, 3, 2));
}
