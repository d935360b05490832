// How a leaf predicts: by naive Bayes, or by its class counts.
import {
  ADAPTIVE,
  BAYES_LEAD,
  CENTRE,
  CLASSES_SEEN,
  COUNTS,
  DENSITIES,
  DENSITY_BYTES,
  ENTRY_BYTES,
  ENTRY_COLUMN,
  ENTRY_TABLE,
  LOG_DIVISOR,
  LOG_PEAK,
  LOG_PRIOR,
  NAIVE_BAYES,
  SCALE,
  SEEN,
  STATISTICS,
} from '../../trees/fields';
import { isMissing, laneSum } from './functions';
import { classBlock, classes, firstEntry, gathered, leafPrediction, rankAllClasses, scores } from './shape';
import { CONSTANT_SCALE, entriesEnd, gather, gatheredBytes, logCells } from './statistics';

/** From this squared distance on, a normal density is 0 in float64. That rules the class out, as in MOA. */
export const FARTHEST = memory.data<f32>([1490]);
export const MINUS_HALF = memory.data<f32>([-0.5]);

/** Stands for the logarithm of 0 where every class is ranked. */
const IMPOSSIBLE: f32 = -700;

/** The logarithm of a class's count times its normal densities, or minus infinity if one of them is 0. */
function logNormal(statistics: usize, block: usize): f32 {
  const minusHalf = v128.load32_splat(MINUS_HALF);
  let sum = v128.load32_zero(block, LOG_PRIOR);
  let farthest = f32x4.splat(0);
  let densities = block + DENSITIES;
  for (let at = gathered, end = at + gatheredBytes(statistics); at < end; at += 16) {
    const vector = v128.load(at);
    const distance = f32x4.mul(f32x4.sub(vector, v128.load(densities, CENTRE)), v128.load(densities, SCALE));
    const square = f32x4.mul(distance, distance);
    const term = f32x4.add(v128.load(densities, LOG_PEAK), f32x4.mul(square, minusHalf));
    sum = f32x4.add(sum, v128.and(term, f32x4.eq(vector, vector)));
    farthest = f32x4.pmax(farthest, square);
    densities += DENSITY_BYTES;
  }
  return laneSum(v128.bitselect(f32x4.splat(-Infinity), sum, f32x4.gt(farthest, v128.load32_splat(FARTHEST))));
}

/** The same, but no distance is too far, and a value that differs from a constant one counts as IMPOSSIBLE. */
function rankedLogNormal(statistics: usize, block: usize): f32 {
  const minusHalf = v128.load32_splat(MINUS_HALF);
  let sum = v128.load32_zero(block, LOG_PRIOR);
  // Counted apart, as they would cost the sum its digits.
  let misses = i32x4.splat(0);
  let densities = block + DENSITIES;
  for (let at = gathered, end = at + gatheredBytes(statistics); at < end; at += 16) {
    const vector = v128.load(at);
    const scale = v128.load(densities, SCALE);
    const distance = f32x4.mul(f32x4.sub(vector, v128.load(densities, CENTRE)), scale);
    const square = f32x4.mul(distance, distance);
    const isMiss = v128.and(f32x4.eq(scale, v128.load32_splat(CONSTANT_SCALE)), f32x4.gt(square, f32x4.splat(0)));
    const term = f32x4.add(v128.load(densities, LOG_PEAK), f32x4.mul(square, minusHalf));
    sum = f32x4.add(sum, v128.and(term, v128.andnot(f32x4.eq(vector, vector), isMiss)));
    misses = i32x4.sub(misses, isMiss);
    densities += DENSITY_BYTES;
  }
  return laneSum(sum) + IMPOSSIBLE * laneSum(f32x4.convert_i32x4_s(misses));
}

/** The logarithm of a class's count times its likelihood of a row that has been gathered. */
export function logJoint(statistics: usize, label: usize, values: usize): f32 {
  const block = classBlock(statistics, label);
  if (!load<i32>(block, SEEN)) return -Infinity;
  let total = rankAllClasses ? rankedLogNormal(statistics, block) : inline.always(logNormal(statistics, block));
  for (let entry = statistics + firstEntry, end = entriesEnd(statistics); entry < end; entry += ENTRY_BYTES) {
    const value = load<f32>(values + load<usize>(entry, ENTRY_COLUMN));
    if (isMissing(value)) continue;
    const table = block + load<usize>(entry, ENTRY_TABLE);
    total += load<f32>(logCells(table, entry) + usize(i32(value)) * 4) - load<f32>(table, LOG_DIVISOR);
  }
  return total;
}

/** Gathers a row, and writes each class's `logJoint` to `target`, `stride` bytes apart. */
export function scoreClasses(statistics: usize, values: usize, target: usize, stride: usize): void {
  inline.always(gather(statistics, values));
  for (let label: usize = 0; label < classes; label++)
    store<f32>(target + label * stride, inline.always(logJoint(statistics, label, values)));
}

/** The class with the highest score. The first wins a tie. */
export function bestScored(): i32 {
  let best = 0;
  let top = v128.load32_splat(scores);
  for (let label: usize = 1; label < classes; label++) {
    const score = v128.load32_splat(scores + label * 4);
    best += (i32(label) - best) & i32x4.extract_lane(f32x4.gt(score, top), 0);
    top = f32x4.pmax(top, score);
  }
  return best;
}

export function majorityClass(leaf: usize): i32 {
  let best = 0;
  let top = load<i64>(leaf, COUNTS);
  for (let label: usize = 1; label < classes; label++) {
    // Counts are never negative, so their bits are ordered as they are.
    const count = load<i64>(leaf + label * 8, COUNTS);
    best += (i32(label) - best) & -i32(count > top);
    top += (count - top) & -i64(count > top);
  }
  return best;
}

export function usesBayes(leaf: usize): bool {
  const statistics = load<usize>(leaf, STATISTICS);
  if (!statistics || !load<i32>(statistics, CLASSES_SEEN)) return false;
  return leafPrediction === ADAPTIVE ? load<f64>(leaf, BAYES_LEAD) >= 0 : leafPrediction === NAIVE_BAYES;
}
