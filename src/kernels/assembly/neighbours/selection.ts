import { BLOCK_BYTES } from './columns';
import { lowestOfFour } from './lanes';

const BLOCK_ROWS: usize = 32;

/** Writes, for each of a block's 32 places, the lowest value that any block has there. */
export function placeMinima(values: usize, bytes: usize, minima: usize): void {
  for (let half: usize = 0; half < BLOCK_BYTES; half += 64) {
    let lows0 = v128.load(values + half, 0);
    let lows1 = v128.load(values + half, 16);
    let lows2 = v128.load(values + half, 32);
    let lows3 = v128.load(values + half, 48);
    for (let cell = values + half + BLOCK_BYTES; cell < values + bytes; cell += BLOCK_BYTES) {
      lows0 = i32x4.min_s(lows0, v128.load(cell, 0));
      lows1 = i32x4.min_s(lows1, v128.load(cell, 16));
      lows2 = i32x4.min_s(lows2, v128.load(cell, 32));
      lows3 = i32x4.min_s(lows3, v128.load(cell, 48));
    }
    v128.store(minima + half, lows0, 0);
    v128.store(minima + half, lows1, 16);
    v128.store(minima + half, lows2, 32);
    v128.store(minima + half, lows3, 48);
  }
}

function lowestOfRank(lowest: v128, values: v128, ranks: v128, k: usize): v128 {
  return f32x4.pmin(lowest, v128.bitselect(values, lowest, i32x4.ge_s(ranks, i32x4.splat(i32(k)))));
}

/** Counts for each value how many are no larger. That is quadratic, but has no branch to mispredict. */
function kthByRanks(values: usize, count: usize, k: usize): f32 {
  const end = values + count * 4;
  let lowest = f32x4.splat(f32.MAX_VALUE);
  for (let at: usize = 0; at < 64; at += 16) v128.store(end + at, lowest);
  for (let group = values; group < end; group += 64) {
    const values0 = v128.load(group, 0);
    const values1 = v128.load(group, 16);
    const values2 = v128.load(group, 32);
    const values3 = v128.load(group, 48);
    let ranks0 = i32x4.splat(0);
    let ranks1 = i32x4.splat(0);
    let ranks2 = i32x4.splat(0);
    let ranks3 = i32x4.splat(0);
    for (let cell = values; cell < end; cell += 4) {
      const other = v128.load32_splat(cell);
      ranks0 = i32x4.sub(ranks0, f32x4.le(other, values0));
      ranks1 = i32x4.sub(ranks1, f32x4.le(other, values1));
      ranks2 = i32x4.sub(ranks2, f32x4.le(other, values2));
      ranks3 = i32x4.sub(ranks3, f32x4.le(other, values3));
    }
    lowest = lowestOfRank(lowest, values0, ranks0, k);
    lowest = lowestOfRank(lowest, values1, ranks1, k);
    lowest = lowestOfRank(lowest, values2, ranks2, k);
    lowest = lowestOfRank(lowest, values3, ranks3, k);
  }
  v128.store(end, lowest);
  return lowestOfFour(end);
}

/** Keeps the `k` smallest values so far in ascending order, in the room after the values. */
function kthByInsertion(values: usize, count: usize, k: usize): f32 {
  const best = values + count * 4;
  const last = best + (k - 1) * 4;
  for (let cell = best; cell <= last; cell += 4) store<f32>(cell, f32.MAX_VALUE);
  for (let cell = values; cell < best; cell += 4) {
    const value = load<f32>(cell);
    if (value >= load<f32>(last)) continue;
    let place = last;
    for (; place > best && load<f32>(place - 4) > value; place -= 4) store<f32>(place, load<f32>(place - 4));
    store<f32>(place, value);
  }
  return load<f32>(last);
}

/** The `k`th smallest of `count` values, but at most the largest finite number. It needs room for k + 16 more values. */
export function kthSmallest(values: usize, count: usize, k: usize): f32 {
  return count <= BLOCK_ROWS ? kthByRanks(values, count, k) : kthByInsertion(values, count, k);
}

/** One bit for each of 16 values, set where it is at most `limit`. */
function marksWithin(cell: usize, limit: v128): u32 {
  const first = i16x8.narrow_i32x4_s(f32x4.le(v128.load(cell), limit), f32x4.le(v128.load(cell, 16), limit));
  const second = i16x8.narrow_i32x4_s(f32x4.le(v128.load(cell, 32), limit), f32x4.le(v128.load(cell, 48), limit));
  return u32(i8x16.bitmask(i8x16.narrow_i16x8_s(first, second)));
}

/** Copies the values that are at most `limit` to `found`, and their row numbers to `foundRows`. Returns their count. */
export function gatherWithin(values: usize, bytes: usize, limit: f32, found: usize, foundRows: usize): usize {
  const limits = f32x4.splat(limit);
  let count: usize = 0;
  for (let block: usize = 0; block < bytes; block += BLOCK_BYTES) {
    let marks = marksWithin(values + block, limits) | (marksWithin(values + block + 64, limits) << 16);
    for (; marks; marks &= marks - 1, count++) {
      const row = block / 4 + ctz(marks);
      store<f32>(found + count * 4, load<f32>(values + row * 4));
      store<u32>(foundRows + count * 4, row);
    }
  }
  return count;
}
