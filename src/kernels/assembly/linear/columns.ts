// Work on the columns of encoded rows.
import { Rows } from './rows';
import { addTo, addWidened } from './vectors';

/** Writes one row out in full, as `inputs` float64. */
export function expandRow(rows: Rows, row: usize, target: usize): void {
  const dense = rows.dense + row * rows.stride * 4;
  for (let at: usize = 0; at < rows.inputs; at++) {
    store<f64>(target + at * 8, at <= rows.numeric ? load<f32>(dense + at * 4) : 0);
  }
  for (let at = row * rows.nominal; at < (row + 1) * rows.nominal; at++) {
    const input = load<i32>(rows.hot + at * 4);
    if (input >= 0) store<f64>(target + input * 8, 1);
  }
}

/** Adds to each dense cell its column's deviation times a random one of the 4,096 values in `normals`. */
export function addNoise(rows: Rows, count: usize, deviations: usize, normals: usize, seed: u32): void {
  const multiplier = (u64(0x5851f42d) << 32) | 0x4c957f2d;
  const step = rows.stride * 4;
  const numeric = rows.numeric * 4;
  let state = u64(seed) * multiplier + 1;
  for (let cells = rows.dense, end = cells + count * step; cells < end; cells += step) {
    for (let at: usize = 0; at < step; at += 16) {
      state = state * multiplier + 1;
      if (at >= numeric) continue;
      let noise = v128.load32_splat(normals + usize(state >> 52) * 4);
      noise = v128.load32_lane(normals + (usize(state >> 38) & 16380), noise, 1);
      noise = v128.load32_lane(normals + (usize(state >> 26) & 16380), noise, 2);
      noise = v128.load32_lane(normals + (usize(state >> 14) & 16380), noise, 3);
      v128.store(cells + at, f32x4.add(v128.load(cells + at), f32x4.mul(noise, v128.load(deviations + at))));
    }
  }
}

/** The decayed sums of 16 cells down the rows. Four chains at once hide part of the wait for each product. */
function sumSixteen(cells: usize, step: usize, count: usize, decay: f32, out: usize): void {
  const factor = f32x4.splat(decay);
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (let at = cells, end = cells + count * step; at < end; at += step) {
    sum0 = f32x4.add(f32x4.mul(sum0, factor), v128.load(at));
    sum1 = f32x4.add(f32x4.mul(sum1, factor), v128.load(at, 16));
    sum2 = f32x4.add(f32x4.mul(sum2, factor), v128.load(at, 32));
    sum3 = f32x4.add(f32x4.mul(sum3, factor), v128.load(at, 48));
  }
  v128.store(out, sum0);
  v128.store(out, sum1, 16);
  v128.store(out, sum2, 32);
  v128.store(out, sum3, 48);
}

const SIXTEEN_SUMS = memory.data(64, 16);

/** Makes float64 `means` (kept * means + sums) / total, where in the sums row r of n counts decay^(n - 1 - r). */
export function addDecayedSums(
  rows: Rows,
  from: usize,
  count: usize,
  decay: f32,
  kept: f64,
  total: f64,
  means: usize,
): void {
  const step = rows.stride * 4;
  const used = rows.numeric + 1;
  const nominal = rows.nominal;
  const end = means + rows.inputs * 8;
  for (let at = means; at < end; at += 8) store<f64>(at, load<f64>(at) * kept);
  for (let input: usize = 0; input < used; input += 16) {
    sumSixteen(rows.dense + from * step + input * 4, step, count, decay, SIXTEEN_SUMS);
    addWidened(means + input * 8, SIXTEEN_SUMS, min(16, used - input));
  }
  let weight: f64 = 1;
  for (let row = from + count; nominal > 0 && row > from; row--) {
    for (let at = (row - 1) * nominal; at < row * nominal; at++) {
      const input = load<i32>(rows.hot + at * 4);
      if (input >= 0) addTo(means + input * 8, weight);
    }
    weight *= decay;
  }
  for (let at = means; at < end; at += 8) store<f64>(at, load<f64>(at) / total);
}

function increment(cell: usize): void {
  store<u32>(cell, load<u32>(cell) + 1);
}

/**
 * Counts every `step`th row: each numeric input into `bins` equal bins over [-reach, reach] (the ends take the rest) in
 * `counts`, which has room for `stride` inputs, and each hot input in `hotCounts`.
 */
export function addHistograms(
  rows: Rows,
  from: usize,
  count: usize,
  step: usize,
  bins: usize,
  reach: f32,
  counts: usize,
  hotCounts: usize,
): void {
  const scale = f32x4.splat(f32(bins) / (2 * reach));
  const middle = f32x4.splat(f32(bins) / 2);
  const last = f32x4.splat(f32(bins - 1));
  const numeric = rows.numeric;
  const nominal = rows.nominal;
  const firstBins = i32x4.mul(i32x4(0, 4, 8, 12), i32x4.splat(i32(bins)));
  for (let row = from; row < from + count; row += step) {
    const cells = rows.dense + row * rows.stride * 4;
    let firsts = i32x4.add(firstBins, i32x4.splat(i32(counts)));
    for (let at: usize = 0; at < numeric; at += 4) {
      const place = f32x4.add(f32x4.mul(v128.load(cells + at * 4), scale), middle);
      const bin = f32x4.floor(f32x4.pmin(f32x4.pmax(place, f32x4.splat(0)), last));
      // Adding 2^23 puts a small whole number in a float's low bits, and the two shifts clear the rest.
      const bytes = i32x4.shr_u(i32x4.shl(f32x4.add(bin, f32x4.splat(8388608)), 16), 14);
      const counters = i32x4.add(firsts, bytes);
      increment(i32x4.extract_lane(counters, 0));
      increment(i32x4.extract_lane(counters, 1));
      increment(i32x4.extract_lane(counters, 2));
      increment(i32x4.extract_lane(counters, 3));
      firsts = i32x4.add(firsts, i32x4.splat(i32(bins * 16)));
    }
    for (let at = row * nominal; at < (row + 1) * nominal; at++) {
      const input = load<i32>(rows.hot + at * 4);
      if (input >= 0) increment(hotCounts + input * 4);
    }
  }
}
