// What a node keeps of its rows for each class: moments of the numeric features and tables of the nominal ones.
import {
  CELLS,
  CENTRE,
  CLASSES_SEEN,
  COUNTS,
  DENSITIES,
  DENSITY_BYTES,
  ENTRY_BYTES,
  ENTRY_CELLS,
  ENTRY_COLUMN,
  ENTRY_TABLE,
  HIGHEST,
  LOG_DIVISOR,
  LOG_PEAK,
  LOG_PRIOR,
  LOWEST,
  MEAN,
  MOMENT_BYTES,
  MOMENT_WEIGHT,
  NOMINAL_FEATURES,
  NUMERIC_COLUMNS,
  NUMERIC_FEATURES,
  SCALE,
  SEEN,
  SPAN,
  SQUARES,
  STATISTICS,
  TABLE_WEIGHT,
  WEIGHT,
} from '../../trees/fields';
import { isMissing, loadNarrow, logarithm, logOf, narrow, swapHalves } from './functions';
import { classBlock, classBytes, classes, firstEntry, firstMoments, firstRange, gathered, rowAddress } from './shape';

/** The scale of a feature that has not varied: any other value lies countless deviations away. */
export const CONSTANT_SCALE = memory.data<f32>([1e30]);
const INFINITY = memory.data<f32>([Infinity]);
const LOG_NORMAL_PEAK = memory.data<f32>([-0.91893853]);
const ONES = memory.data<f64>([1, 1], 16);
/** Read from the right place, it makes the unused lanes of a vector NaN. */
const PADDING = memory.data<i32>([0, 0, 0, 0, -1, -1, -1]);

/** The bytes that a node's numeric features take in `gathered`. */
export function gatheredBytes(statistics: usize): usize {
  return ((load<usize>(statistics, NUMERIC_FEATURES) + 3) & ~3) * 4;
}

export function entriesEnd(statistics: usize): usize {
  return statistics + firstEntry + load<usize>(statistics, NOMINAL_FEATURES) * ENTRY_BYTES;
}

/** Where a table keeps the logarithms of its cells. */
export function logCells(table: usize, entry: usize): usize {
  return table + CELLS + load<usize>(entry, ENTRY_CELLS) * 8;
}

/** Copies a row's values of a node's numeric features to `gathered`. Padding and infinite values become NaN. */
export function gather(statistics: usize, values: usize): void {
  const bytes = load<usize>(statistics, NUMERIC_FEATURES) * 4;
  for (let at: usize = 0; at < bytes; at += 16) {
    const columns = statistics + at;
    let vector = v128.load32_zero(values + load<usize>(columns, NUMERIC_COLUMNS));
    vector = v128.load32_lane(values + load<usize>(columns, NUMERIC_COLUMNS + 4), vector, 1);
    vector = v128.load32_lane(values + load<usize>(columns, NUMERIC_COLUMNS + 8), vector, 2);
    vector = v128.load32_lane(values + load<usize>(columns, NUMERIC_COLUMNS + 12), vector, 3);
    if (at + 16 > bytes) vector = v128.or(vector, v128.load(PADDING + at + 16 - bytes));
    v128.store(gathered + at, f32x4.add(vector, f32x4.sub(vector, vector)));
  }
}

/** Welford's weighted update of two features. `moments` points at their weights. */
function addToMoments(moments: usize, pair: v128, weight: v128): void {
  const value = f64x2.promote_low_f32x4(pair);
  const present = f64x2.eq(value, value);
  const total = f64x2.add(v128.load(moments, MOMENT_WEIGHT), v128.and(weight, present));
  const gap = f64x2.sub(value, v128.load(moments, MEAN));
  const mean = f64x2.add(v128.load(moments, MEAN), v128.and(f64x2.mul(gap, f64x2.div(weight, total)), present));
  const square = v128.and(f64x2.mul(f64x2.mul(weight, gap), f64x2.sub(value, mean)), present);
  v128.store(moments, total, MOMENT_WEIGHT);
  v128.store(moments, mean, MEAN);
  v128.store(moments, f64x2.add(v128.load(moments, SQUARES), square), SQUARES);
}

/** One over the sample variance of two features. */
function precisions(moments: usize): v128 {
  return f64x2.div(f64x2.sub(v128.load(moments, MOMENT_WEIGHT), v128.load(ONES)), v128.load(moments, SQUARES));
}

/** A feature with no value is centred at infinity. */
function deriveDensities(moments: usize, densities: usize): void {
  const infinity = v128.load32_splat(INFINITY);
  const precision = narrow(precisions(moments), precisions(moments + 16));
  const varies = v128.and(f32x4.gt(precision, f32x4.splat(0)), f32x4.lt(precision, infinity));
  const scale = f32x4.sqrt(precision);
  const isEmpty = f32x4.eq(v128.load(moments, LOWEST), infinity);
  v128.store(densities, v128.bitselect(infinity, loadNarrow(moments + MEAN), isEmpty), CENTRE);
  v128.store(densities, v128.bitselect(scale, v128.load32_splat(CONSTANT_SCALE), varies), SCALE);
}

/**
 * A feature that has not varied in a class is spread over its range in the others, so that its unit cancels. For a
 * feature of 0 and 1, that is MOA's density of 1. Without a range, it has varied in no class.
 */
function deriveLogPeaks(densities: usize, ranges: usize): void {
  const scale = v128.load(densities, SCALE);
  const range = v128.load(ranges);
  const isConstant = f32x4.eq(scale, v128.load32_splat(CONSTANT_SCALE));
  const log = inline.always(logarithm(v128.bitselect(range, scale, isConstant)));
  const ofConstant = v128.and(f32x4.neg(log), f32x4.gt(range, f32x4.splat(0)));
  const ofNormal = f32x4.add(log, v128.load32_splat(LOG_NORMAL_PEAK));
  v128.store(densities, v128.bitselect(ofConstant, ofNormal, isConstant), LOG_PEAK);
}

/** Takes wider ranges for the four features that begin `offset` bytes into the gathered row. */
function widenRanges(statistics: usize, offset: usize, range: v128, isWider: v128): void {
  const ranges = statistics + firstRange + offset;
  v128.store(ranges, v128.bitselect(range, v128.load(ranges), isWider));
  for (let label: usize = 0; label < classes; label++) {
    const block = classBlock(statistics, label);
    if (!load<i32>(block, SEEN)) continue;
    const densities = block + DENSITIES + (offset / 16) * DENSITY_BYTES;
    const isConstant = f32x4.eq(v128.load(densities, SCALE), v128.load32_splat(CONSTANT_SCALE));
    if (v128.any_true(v128.and(isConstant, isWider))) deriveLogPeaks(densities, ranges);
  }
}

/** Laplace's correction adds 1 for each category up to the highest that the class has had, as in MOA. */
function deriveDivisor(table: usize): void {
  const divisor = load<f64>(table, TABLE_WEIGHT) + f64(load<i32>(table, SPAN));
  store<f32>(table, divisor > 0 ? logOf(divisor) : Infinity, LOG_DIVISOR);
}

function deriveCell(table: usize, entry: usize, category: usize): void {
  store<f32>(logCells(table, entry) + category * 4, logOf(load<f64>(table + category * 8, CELLS) + 1));
}

function startClass(statistics: usize, block: usize): void {
  memory.fill(block, 0, classBytes);
  const end = block + firstMoments + (gatheredBytes(statistics) / 16) * MOMENT_BYTES;
  for (let moments = block + firstMoments; moments < end; moments += MOMENT_BYTES) {
    v128.store(moments, f32x4.splat(Infinity), LOWEST);
    v128.store(moments, f32x4.splat(-Infinity), HIGHEST);
  }
  for (let entry = statistics + firstEntry; entry < entriesEnd(statistics); entry += ENTRY_BYTES) {
    deriveDivisor(block + load<usize>(entry, ENTRY_TABLE));
  }
  store<i32>(block, 1, SEEN);
  store<i32>(statistics, load<i32>(statistics, CLASSES_SEEN) + 1, CLASSES_SEEN);
}

/** Adds a row that has been gathered, and returns its class's block. Missing values are left out. */
function accumulate(node: usize, values: usize, label: usize, weight: f64): usize {
  const statistics = load<usize>(node, STATISTICS);
  const block = classBlock(statistics, label);
  if (!load<i32>(block, SEEN)) startClass(statistics, block);
  store<f64>(node + label * 8, load<f64>(node + label * 8, COUNTS) + weight, COUNTS);
  store<f64>(node, load<f64>(node, WEIGHT) + weight, WEIGHT);

  const weights = f64x2.splat(weight);
  let moments = block + firstMoments;
  for (let at = gathered, end = at + gatheredBytes(statistics); at < end; at += 16, moments += MOMENT_BYTES) {
    const vector = v128.load(at);
    inline.always(addToMoments(moments, vector, weights));
    inline.always(addToMoments(moments + 16, swapHalves(vector), weights));
    const lowest = f32x4.pmin(v128.load(moments, LOWEST), vector);
    const highest = f32x4.pmax(v128.load(moments, HIGHEST), vector);
    v128.store(moments, lowest, LOWEST);
    v128.store(moments, highest, HIGHEST);
    const range = f32x4.sub(highest, lowest);
    const isWider = f32x4.gt(range, v128.load(statistics + firstRange + at - gathered));
    if (v128.any_true(isWider)) inline.always(widenRanges(statistics, at - gathered, range, isWider));
  }

  for (let entry = statistics + firstEntry, end = entriesEnd(statistics); entry < end; entry += ENTRY_BYTES) {
    const value = load<f32>(values + load<usize>(entry, ENTRY_COLUMN));
    if (isMissing(value)) continue;
    const category = usize(i32(value));
    const table = block + load<usize>(entry, ENTRY_TABLE);
    store<f64>(table + category * 8, load<f64>(table + category * 8, CELLS) + weight, CELLS);
    store<f64>(table, load<f64>(table, TABLE_WEIGHT) + weight, TABLE_WEIGHT);
    store<usize>(table, max(load<usize>(table, SPAN), category + 1), SPAN);
  }
  return block;
}

function deriveNumeric(node: usize, block: usize, label: usize): void {
  store<f32>(block, inline.always(logOf(load<f64>(node + label * 8, COUNTS))), LOG_PRIOR);
  const end = block + DENSITIES + (gatheredBytes(load<usize>(node, STATISTICS)) / 16) * DENSITY_BYTES;
  let moments = block + firstMoments;
  for (let densities = block + DENSITIES; densities < end; densities += DENSITY_BYTES, moments += MOMENT_BYTES) {
    inline.always(deriveDensities(moments, densities));
  }
  // A loop of its own: the processor overlaps short chains of steps better than one long chain.
  let ranges = load<usize>(node, STATISTICS) + firstRange;
  for (let densities = block + DENSITIES; densities < end; densities += DENSITY_BYTES, ranges += 16) {
    inline.always(deriveLogPeaks(densities, ranges));
  }
}

/** Adds a row that has been gathered, and keeps the node ready to predict. */
export function observeGathered(node: usize, values: usize, label: usize, weight: f64): void {
  const statistics = load<usize>(node, STATISTICS);
  const block = accumulate(node, values, label, weight);
  deriveNumeric(node, block, label);
  for (let entry = statistics + firstEntry, end = entriesEnd(statistics); entry < end; entry += ENTRY_BYTES) {
    const value = load<f32>(values + load<usize>(entry, ENTRY_COLUMN));
    if (isMissing(value)) continue;
    const table = block + load<usize>(entry, ENTRY_TABLE);
    deriveCell(table, entry, usize(i32(value)));
    deriveDivisor(table);
  }
}

/** Adds a row in half the time, but the node can neither predict nor search for splits until it is refreshed. */
export function accumulateRow(node: usize, row: usize, label: usize, weight: f64): void {
  inline.always(gather(load<usize>(node, STATISTICS), rowAddress(row)));
  accumulate(node, rowAddress(row), label, weight);
}

/** Derives all else in a node's statistics from its ranges, and the moments and tables of the classes marked SEEN. */
export function refresh(node: usize): void {
  const statistics = load<usize>(node, STATISTICS);
  let seen = 0;
  for (let label: usize = 0; label < classes; label++) {
    const block = classBlock(statistics, label);
    if (!load<i32>(block, SEEN)) continue;
    seen++;
    deriveNumeric(node, block, label);
    for (let entry = statistics + firstEntry; entry < entriesEnd(statistics); entry += ENTRY_BYTES) {
      const table = block + load<usize>(entry, ENTRY_TABLE);
      const stored = load<usize>(table, SPAN);
      store<usize>(table, 0, SPAN);
      for (let category: usize = 0; category < stored; category++) {
        if (load<f64>(table + category * 8, CELLS) === 0) continue;
        store<usize>(table, category + 1, SPAN);
        deriveCell(table, entry, category);
      }
      deriveDivisor(table);
    }
  }
  store<i32>(statistics, seen, CLASSES_SEEN);
}
