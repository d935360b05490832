// Float64 vectors and symmetric matrices. A symmetric matrix is packed: its lower triangle, row by row.
import { addMultiple, dot } from './linear/vectors';

function lanesSum(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** out = matrix * vector, for a row-major matrix. */
export function product(matrix: usize, vector: usize, out: usize, rows: usize, columns: usize): void {
  const bytes = columns << 3;
  for (let row: usize = 0; row < rows; row++) store<f64>(out + (row << 3), dot(matrix + row * bytes, vector, columns));
}

/** matrix += left * right', for a row-major matrix. */
export function addOuterProduct(matrix: usize, left: usize, right: usize, rows: usize, columns: usize): void {
  const bytes = columns << 3;
  for (let row: usize = 0; row < rows; row++)
    addMultiple(matrix + row * bytes, right, load<f64>(left + (row << 3)), columns);
}

/** out = symmetric * vector, and returns vector' * out. Two rows at a time, each serving as a column too. */
export function symmetricProduct(symmetric: usize, vector: usize, out: usize, size: usize): f64 {
  const bytes = size << 3;
  let upper = symmetric;
  let row: usize = 0;
  for (; row + 16 <= bytes; row += 16) {
    const lower = upper + row + 8;
    const first = load<f64>(vector + row);
    const second = load<f64>(vector + row, 8);
    const firsts = f64x2.splat(first);
    const seconds = f64x2.splat(second);
    let upperSum = f64x2.splat(0);
    let lowerSum = f64x2.splat(0);
    for (let at: usize = 0; at < row; at += 16) {
      const above = v128.load(upper + at);
      const below = v128.load(lower + at);
      const values = v128.load(vector + at);
      upperSum = f64x2.add(upperSum, f64x2.mul(above, values));
      lowerSum = f64x2.add(lowerSum, f64x2.mul(below, values));
      const mirrored = f64x2.add(f64x2.mul(above, firsts), f64x2.mul(below, seconds));
      v128.store(out + at, f64x2.add(v128.load(out + at), mirrored));
    }
    const corner = load<f64>(lower + row);
    store<f64>(out + row, lanesSum(upperSum) + load<f64>(upper + row) * first + corner * second);
    store<f64>(out + row, lanesSum(lowerSum) + corner * first + load<f64>(lower + row, 8) * second, 8);
    upper = lower + row + 16;
  }
  if (row < bytes) {
    addMultiple(out, upper, load<f64>(vector + row), size - 1);
    store<f64>(out + row, dot(upper, vector, size));
  }
  return dot(vector, out, size);
}

/** symmetric = scale * symmetric + factor * vector * vector'. */
export function rankOneUpdate(symmetric: usize, vector: usize, scale: f64, factor: f64, size: usize): void {
  const bytes = size << 3;
  const scales = f64x2.splat(scale);
  let upper = symmetric;
  let row: usize = 0;
  for (; row + 16 <= bytes; row += 16) {
    const lower = upper + row + 8;
    const first = factor * load<f64>(vector + row);
    const firsts = f64x2.splat(first);
    const seconds = f64x2.splat(factor * load<f64>(vector + row, 8));
    for (let at: usize = 0; at < row; at += 16) {
      const values = v128.load(vector + at);
      v128.store(upper + at, f64x2.add(f64x2.mul(scales, v128.load(upper + at)), f64x2.mul(firsts, values)));
      v128.store(lower + at, f64x2.add(f64x2.mul(scales, v128.load(lower + at)), f64x2.mul(seconds, values)));
    }
    store<f64>(upper + row, scale * load<f64>(upper + row) + first * load<f64>(vector + row));
    const last = f64x2.mul(seconds, v128.load(vector + row));
    v128.store(lower + row, f64x2.add(f64x2.mul(scales, v128.load(lower + row)), last));
    upper = lower + row + 16;
  }
  if (row === bytes) return;
  const lastFactor = factor * load<f64>(vector + row);
  for (let at: usize = 0; at < bytes; at += 8) {
    store<f64>(upper + at, scale * load<f64>(upper + at) + lastFactor * load<f64>(vector + at));
  }
}

/** out = a - b. */
export function subtract(a: usize, b: usize, out: usize, size: usize): void {
  for (let at: usize = 0; at < size << 3; at += 8) store<f64>(out + at, load<f64>(a + at) - load<f64>(b + at));
}

/** vector' * symmetric * vector, at half the cost of the product. */
export function quadraticForm(symmetric: usize, vector: usize, size: usize): f64 {
  const bytes = size << 3;
  let halves = f64x2.splat(0);
  let rest: f64 = 0;
  let upper = symmetric;
  let row: usize = 0;
  for (; row + 16 <= bytes; row += 16) {
    const lower = upper + row + 8;
    let upperSum = f64x2.splat(0);
    let lowerSum = f64x2.splat(0);
    for (let at: usize = 0; at < row; at += 16) {
      const values = v128.load(vector + at);
      upperSum = f64x2.add(upperSum, f64x2.mul(v128.load(upper + at), values));
      lowerSum = f64x2.add(lowerSum, f64x2.mul(v128.load(lower + at), values));
    }
    const first = load<f64>(vector + row);
    const second = load<f64>(vector + row, 8);
    halves = f64x2.add(
      halves,
      f64x2.add(f64x2.mul(upperSum, f64x2.splat(first)), f64x2.mul(lowerSum, f64x2.splat(second))),
    );
    rest += first * (load<f64>(upper + row) * first + 2 * load<f64>(lower + row) * second);
    rest += load<f64>(lower + row, 8) * second * second;
    upper = lower + row + 16;
  }
  if (row < bytes) {
    const last = load<f64>(vector + row);
    rest += last * (2 * dot(upper, vector, size - 1) + load<f64>(upper + row) * last);
  }
  return 2 * lanesSum(halves) + rest;
}
