// A pool has `stride` rows, a multiple of 16. Rows that only pad it have an uncertainty of 0.
import { exponential, sumLanes } from '../boosting/softmax';
import { smallest } from './space';

/** Turns squared distances into exp(-`rate` x square). */
export function toSimilarities(squares: usize, count: usize, rate: f32): void {
  for (let at = squares; at < squares + count * 4; at += 16) {
    v128.store(at, exponential(f32x4.mul(v128.load(at), f32x4.splat(-rate))));
  }
}

/** Lowers each row's `nearest` to the smallest value in its row of `squares`. */
export function coverRows(squares: usize, rows: usize, stride: usize, nearest: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const least = f32x4.extract_lane(smallest(squares + row * stride * 4, stride), 0);
    store<f32>(nearest + row * 4, min(least, load<f32>(nearest + row * 4)));
  }
}

/** The sum over the pool of uncertainty x max(similarity - covered, 0). */
export function coverageGain(similarities: usize, stride: usize, uncertainties: usize, covered: usize): f32 {
  const zero = f32x4.splat(0);
  let even = zero;
  let odd = zero;
  for (let at: usize = 0; at < stride * 4; at += 32) {
    const first = f32x4.pmax(zero, f32x4.sub(v128.load(similarities + at), v128.load(covered + at)));
    const second = f32x4.pmax(zero, f32x4.sub(v128.load(similarities + at, 16), v128.load(covered + at, 16)));
    even = f32x4.add(even, f32x4.mul(first, v128.load(uncertainties + at)));
    odd = f32x4.add(odd, f32x4.mul(second, v128.load(uncertainties + at, 16)));
  }
  return f32x4.extract_lane(sumLanes(f32x4.add(even, odd)), 0);
}

/**
 * Picks `count` of the pool's first `rows` greedily, each time the one with the largest gain; the first wins a tie.
 * Gains only fall, so a row whose last gain (in `bounds`) cannot beat the best so far is not computed again.
 */
export function pickByCoverage(
  similarities: usize,
  rows: usize,
  stride: usize,
  uncertainties: usize,
  covered: usize,
  count: usize,
  picks: usize,
  bounds: usize,
): void {
  for (let row: usize = 0; row < rows; row++) store<f32>(bounds + row * 4, f32.MAX_VALUE);
  for (let pick: usize = 0; pick < count; pick++) {
    let best: usize = 0;
    let bestGain: f32 = -1;
    for (let row: usize = 0; row < rows; row++) {
      if (load<f32>(bounds + row * 4) <= bestGain) continue;
      const gain = coverageGain(similarities + row * stride * 4, stride, uncertainties, covered);
      store<f32>(bounds + row * 4, gain);
      if (gain <= bestGain) continue;
      best = row;
      bestGain = gain;
    }
    store<u32>(picks + pick * 4, best);
    store<f32>(bounds + best * 4, -1);
    for (let at: usize = 0; at < stride * 4; at += 16) {
      v128.store(covered + at, f32x4.pmax(v128.load(covered + at), v128.load(similarities + best * stride * 4 + at)));
    }
  }
}
