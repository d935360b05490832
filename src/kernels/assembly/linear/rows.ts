import { addTo, addWidened } from './vectors';

/**
 * Encoded rows, and how to make them. A row has a dense part of `stride` float32 (the numeric inputs, a 1, then zeros up
 * to a multiple of 8) and a hot part of `nominal` int32 (the index of each one-hot input that is 1, or -1).
 */
@unmanaged
export class Rows {
  numeric: usize;
  nominal: usize;
  inputs: usize;
  stride: usize;
  dense: usize;
  hot: usize;
  /** Int32: where in a source row each dense cell, and then each nominal feature, lies, in bytes. */
  offsets: usize;
  /** Int32: the input of each nominal feature's first category, then `inputs`. */
  firstInputs: usize;
  /** Four times `stride` float32: means, scales, lower bounds and upper bounds. Equal bounds make the 1 and the zeros. */
  scaling: usize;
  /** `stride` float32: the sums of the rows that were encoded last. */
  sums: usize;
  /** Twice `stride` float32: the lowest and the highest numeric inputs so far. */
  ranges: usize;
}

/** Encodes four dense cells of every row. Going down the rows keeps their scaling and statistics in registers. */
function encodeCells(rows: Rows, at: usize, source: usize, target: usize, count: usize, adjacent: bool): void {
  const step = rows.stride * 4;
  const sourceStep = (rows.numeric + rows.nominal) * 4;
  const mean = v128.load(rows.scaling + at);
  const scale = v128.load(rows.scaling + at + step);
  const floor = v128.load(rows.scaling + at + 2 * step);
  const ceiling = v128.load(rows.scaling + at + 3 * step);
  const first = load<usize>(rows.offsets + at);
  const second = load<usize>(rows.offsets + at, 4) - first;
  const third = load<usize>(rows.offsets + at, 8) - first;
  const fourth = load<usize>(rows.offsets + at, 12) - first;
  let low = v128.load(rows.ranges + at);
  let high = v128.load(rows.ranges + at + step);
  let sum = f32x4.splat(0);
  let from = source + first;
  for (let to = target + at, end = to + count * step; to < end; to += step) {
    let value = adjacent ? v128.load(from) : v128.load32_splat(from);
    if (!adjacent) {
      value = v128.load32_lane(from + second, value, 1);
      value = v128.load32_lane(from + third, value, 2);
      value = v128.load32_lane(from + fourth, value, 3);
    }
    value = f32x4.mul(f32x4.sub(value, mean), scale);
    value = f32x4.pmin(f32x4.pmax(v128.and(value, f32x4.eq(value, value)), floor), ceiling);
    v128.store(to, value);
    low = f32x4.pmin(low, value);
    high = f32x4.pmax(high, value);
    sum = f32x4.add(sum, value);
    from += sourceStep;
  }
  v128.store(rows.ranges + at, low);
  v128.store(rows.ranges + at + step, high);
  v128.store(rows.sums + at, sum);
}

function encodeCategories(rows: Rows, source: usize, first: usize, count: usize): void {
  const step = rows.nominal * 4;
  const sourceStep = (rows.numeric + rows.nominal) * 4;
  for (let at: usize = 0; at < step; at += 4) {
    const firstInput = load<i32>(rows.firstInputs + at);
    const categories = f32(load<i32>(rows.firstInputs + at, 4) - firstInput);
    let from = source + load<usize>(rows.offsets + rows.stride * 4 + at);
    for (let to = rows.hot + first * step + at, end = to + count * step; to < end; to += step) {
      const category = load<f32>(from);
      // Adding 2^23 puts a small whole number in a float's low bits.
      const input = firstInput + (reinterpret<i32>(floor(category) + 8388608) & 0x7fffff);
      store<i32>(to, category >= 0 && category < categories ? input : -1);
      from += sourceStep;
    }
  }
}

/** Encodes `count` rows of features at `source` as the rows from `first` on. Sets `sums`, and widens `ranges`. */
export function encodeRows(rows: Rows, source: usize, first: usize, count: usize): void {
  const step = rows.stride * 4;
  const target = rows.dense + first * step;
  for (let at: usize = 0; at < step; at += 16) {
    if (at >= rows.numeric * 4) {
      const constant = v128.load(rows.scaling + at + 2 * step);
      for (let to = target + at, end = to + count * step; to < end; to += step) v128.store(to, constant);
      v128.store(rows.sums + at, f32x4.mul(constant, f32x4.splat(f32(count))));
    } else if (load<u32>(rows.offsets + at, 12) - load<u32>(rows.offsets + at) === 12) {
      inline.always(encodeCells(rows, at, source, target, count, true));
    } else inline.always(encodeCells(rows, at, source, target, count, false));
  }
  encodeCategories(rows, source, first, count);
}

/** Adds to float64 `sums` each input's sum over the rows of the last `encodeRows`, which had this `first` and `count`. */
export function addEncodedSums(rows: Rows, first: usize, count: usize, sums: usize): void {
  addWidened(sums, rows.sums, rows.numeric + 1);
  for (let at = rows.hot + first * rows.nominal * 4, end = at + count * rows.nominal * 4; at < end; at += 4) {
    const input = load<i32>(at);
    if (input >= 0) addTo(sums + input * 8, 1);
  }
}
