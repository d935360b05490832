// The stored rows lie column by column, `stride` bytes apart. Each column has room for a whole number of blocks.
import { lowestOfFour } from './lanes';

/** Distances are computed for this many bytes of a column at a time: 32 rows. */
export const BLOCK_BYTES: usize = 128;

/** How a feature is compared: scaled by its range, as a category, or as it is. */
export const BY_RANGE = 0;
export const NOMINAL = 1;

/** Per feature: half its lowest value and half its range (f32), and whether it has missing values (i32). It fits a vector. */
export const RANGE_BYTES: usize = 16;

export function blockBytes(rows: usize): usize {
  return (rows * 4 + BLOCK_BYTES - 1) & ~(BLOCK_BYTES - 1);
}

/** Halves are used so that no difference overflows. A constant column gets an infinite range, which scales it to 0. */
function scaleColumn(column: usize, bytes: usize, range: usize): void {
  let lows = f32x4.splat(f32.MAX_VALUE);
  let negatedHighs = lows;
  let missing = i32x4.splat(0);
  for (let cell = column; cell < column + bytes; cell += 16) {
    const values = v128.load(cell);
    lows = f32x4.pmin(lows, values);
    negatedHighs = f32x4.pmin(negatedHighs, f32x4.neg(values));
    missing = v128.or(missing, f32x4.ne(values, values));
  }
  v128.store(range, lows);
  const halfLow = lowestOfFour(range) / 2;
  v128.store(range, negatedHighs);
  let halfRange = -lowestOfFour(range) / 2 - halfLow;
  if (!(halfRange > 0)) halfRange = f32.POSITIVE_INFINITY;
  for (let cell = column; cell < column + bytes; cell += 16) {
    const shifted = f32x4.sub(f32x4.mul(v128.load(cell), f32x4.splat(0.5)), f32x4.splat(halfLow));
    v128.store(cell, f32x4.div(shifted, f32x4.splat(halfRange)));
  }
  store<f32>(range, halfLow);
  store<f32>(range, halfRange, 4);
  store<i32>(range, i32(v128.any_true(missing)), 8);
}

/** Fills each column's last block with its first value, scales the columns in place, and writes their `ranges`. */
export function prepareColumns(
  columns: usize,
  stride: usize,
  rows: usize,
  width: usize,
  kinds: usize,
  ranges: usize,
): void {
  const bytes = blockBytes(rows);
  for (let feature: usize = 0; feature < width; feature++) {
    const column = columns + feature * stride;
    const range = ranges + feature * RANGE_BYTES;
    for (let at = rows * 4; at < bytes; at += 4) store<f32>(column + at, load<f32>(column));
    store<f32>(range, 0);
    store<f32>(range, 0.5, 4);
    store<i32>(range, 0, 8);
    if (load<u8>(kinds + feature) === BY_RANGE) scaleColumn(column, bytes, range);
  }
}
