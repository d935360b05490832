// Each row's terms are rounded to whole units, so that their sums are exact and the order of the rows does not matter.

/** Units in 1. */
const UNITS: f64 = 16777216;
const BINS = 10;
/** scikit-learn clips a probability at the precision of a float64. */
const SMALLEST: f64 = 2.220446049250313e-16;
/** How far from 1 the float32 scores of a row may sum. */
const SLACK: f64 = 1e-3;

/** ln x = e ln 2 + 2 atanh((m - 1) / (m + 1)) for x = m 2^e, to within 1e-9. It has no branch and no table. */
function logarithm(x: f64): f64 {
  const bits = reinterpret<i64>(x);
  const exponent = (bits - reinterpret<i64>(Math.SQRT1_2)) >> 52;
  const mantissa = reinterpret<f64>(bits - (exponent << 52));
  const ratio = (mantissa - 1) / (mantissa + 1);
  const square = ratio * ratio;
  const series = 2 + square * (2.0 / 3 + square * (2.0 / 5 + square * (2.0 / 7 + square * (2.0 / 9))));
  return f64(exponent) * Math.LN2 + ratio * series;
}

function addTo(cell: usize, amount: f64): void {
  store<f64>(cell, load<f64>(cell) + amount);
}

/**
 * Adds the labelled rows to float64 `sums`: the log loss, the squared error over all classes, and for each bin its rows,
 * their probability, and how many of them came true. The bins hold the probability of class `positive`, or the largest one
 * if that is -1. Fails at a row that is not a distribution.
 */
export function sumProbabilities(
  scores: usize,
  labels: usize,
  rows: usize,
  classes: usize,
  positive: i32,
  sums: usize,
): bool {
  let loss: f64 = 0;
  let error: f64 = 0;
  for (let row: usize = 0; row < rows; row++) {
    const actual = i32(load<i16>(labels + row * 2));
    if (actual < 0) continue;
    const first = scores + row * classes * 4;
    let total: f64 = 0;
    let squares: f64 = 0;
    let signs = 0;
    let top = -1;
    let best = 0;
    for (let label: usize = 0; label < classes; label++) {
      const score = load<f32>(first + label * 4);
      // Adding 0 makes -0 positive. The bits of positive floats rise with them.
      const bits = reinterpret<i32>(score + 0);
      total += f64(score);
      squares += f64(score) * f64(score);
      signs |= bits;
      best += (i32(label) - best) & -i32(bits > top);
      top += (bits - top) & -i32(bits > top);
    }
    if (signs < 0 || abs(total - 1) > SLACK) return false;
    const own = f64(load<f32>(first + actual * 4));
    loss -= nearest(UNITS * logarithm(own > SMALLEST ? own : SMALLEST));
    error += nearest(UNITS * (squares - 2 * own + 1));
    const judged = positive < 0 ? best : positive;
    const claimed = f64(load<f32>(first + judged * 4));
    const bin = sums + 16 + 24 * usize(max(0, min(BINS, i32(ceil(BINS * claimed))) - 1));
    addTo(bin, 1);
    addTo(bin + 8, nearest(UNITS * claimed));
    addTo(bin + 16, f64(i32(judged === actual)));
  }
  addTo(sums, loss);
  addTo(sums + 8, error);
  return true;
}
