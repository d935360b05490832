/** Per pair of columns, these six vectors of two float64. */
const LOW: usize = 0;
const HIGH: usize = 16;
const COUNT: usize = 32;
const ORIGIN: usize = 48;
const SUM: usize = 64;
const SQUARES: usize = 80;
const PAIR_BYTES: usize = 96;

/**
 * Adds `rows` rows of float32 to each column's count, and to its sum and sum of squares about its origin, which is its
 * first value. Values outside the column's fences are left out, and so are missing ones.
 */
export function addColumnSums(values: usize, rows: usize, width: usize, sums: usize): void {
  const zeros = f64x2.splat(0);
  const ones = f64x2.splat(1);
  for (let column: usize = 0; column < width; column += 2, sums += PAIR_BYTES) {
    const low = v128.load(sums, LOW);
    const high = v128.load(sums, HIGH);
    let count = v128.load(sums, COUNT);
    let origin = v128.load(sums, ORIGIN);
    let sum = v128.load(sums, SUM);
    let squares = v128.load(sums, SQUARES);
    for (let cell = values + column * 4, end = cell + rows * width * 4; cell < end; cell += width * 4) {
      const value = f64x2.promote_low_f32x4(v128.load64_zero(cell));
      const isInside = v128.and(f64x2.ge(value, low), f64x2.le(value, high));
      origin = v128.bitselect(value, origin, v128.and(isInside, f64x2.eq(count, zeros)));
      const difference = v128.and(f64x2.sub(value, origin), isInside);
      count = f64x2.add(count, v128.and(ones, isInside));
      sum = f64x2.add(sum, difference);
      squares = f64x2.add(squares, f64x2.mul(difference, difference));
    }
    v128.store(sums, count, COUNT);
    v128.store(sums, origin, ORIGIN);
    v128.store(sums, sum, SUM);
    v128.store(sums, squares, SQUARES);
  }
}
