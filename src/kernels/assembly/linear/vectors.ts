// Float64 vectors and symmetric matrices. A symmetric matrix is packed: its lower triangle, row by row.

export function packedRow(matrix: usize, row: usize): usize {
  return matrix + row * (row + 1) * 4;
}

/** Terms go to four partial sums in turn. Those are added as (0 + 2) + (1 + 3), and then the last `length` % 4 terms. */
export function dot(left: usize, right: usize, length: usize): f64 {
  let even = f64x2.splat(0);
  let odd = f64x2.splat(0);
  let at: usize = 0;
  for (const end = (length & ~3) * 8; at < end; at += 32) {
    even = f64x2.add(even, f64x2.mul(v128.load(left + at), v128.load(right + at)));
    odd = f64x2.add(odd, f64x2.mul(v128.load(left + at, 16), v128.load(right + at, 16)));
  }
  even = f64x2.add(even, odd);
  let total = f64x2.extract_lane(even, 0) + f64x2.extract_lane(even, 1);
  for (; at < length * 8; at += 8) total += load<f64>(left + at) * load<f64>(right + at);
  return total;
}

/** target += factor * source. */
export function addMultiple(target: usize, source: usize, factor: f64, length: usize): void {
  const factors = f64x2.splat(factor);
  const pairs = (length & ~1) * 8;
  for (let at: usize = 0; at < pairs; at += 16) {
    v128.store(target + at, f64x2.add(v128.load(target + at), f64x2.mul(v128.load(source + at), factors)));
  }
  if (length & 1) store<f64>(target + pairs, load<f64>(target + pairs) + load<f64>(source + pairs) * factor);
}

export function addTo(cell: usize, value: f64): void {
  store<f64>(cell, load<f64>(cell) + value);
}

/** Float64 target += float32 source. */
export function addWidened(target: usize, source: usize, length: usize): void {
  const pairs = length & ~1;
  for (let at: usize = 0; at < pairs; at += 2) {
    const widened = f64x2.promote_low_f32x4(v128.load64_zero(source + at * 4));
    v128.store(target + at * 8, f64x2.add(v128.load(target + at * 8), widened));
  }
  if (length & 1) addTo(target + pairs * 8, load<f32>(source + pairs * 4));
}
