// Naive Bayes for four rows of one leaf, with a row in each lane. It gives the bits of `logJoint` at half the cost.
import {
  CENTRE,
  DENSITIES,
  DENSITY_BYTES,
  ENTRY_BYTES,
  ENTRY_COLUMN,
  ENTRY_TABLE,
  LOG_DIVISOR,
  LOG_PEAK,
  LOG_PRIOR,
  NUMERIC_COLUMNS,
  NUMERIC_FEATURES,
  SCALE,
  SEEN,
} from '../../trees/fields';
import { FARTHEST, MINUS_HALF } from './bayes';
import { classBlock, classes, firstEntry, gathered, rowAddress } from './shape';
import { entriesEnd, logCells } from './statistics';

function loadLanes(a: usize, b: usize, c: usize, d: usize, offset: usize): v128 {
  const pair = v128.load32_lane(b + offset, v128.load32_zero(a + offset), 1);
  return v128.load32_lane(d + offset, v128.load32_lane(c + offset, pair, 2), 3);
}

/**
 * Fills `gathered` with a vector for each numeric feature, and then with each nominal feature's categories, as offsets
 * in bytes. `rows` lists the four. False if a value is missing or infinite.
 */
export function gatherFour(statistics: usize, rows: usize): bool {
  const a = rowAddress(load<usize>(rows));
  const b = rowAddress(load<usize>(rows, 4));
  const c = rowAddress(load<usize>(rows, 8));
  const d = rowAddress(load<usize>(rows, 12));
  let unusable = f32x4.splat(0);
  let to = gathered;
  for (let at = statistics, end = at + load<usize>(statistics, NUMERIC_FEATURES) * 4; at < end; at += 4, to += 16) {
    const values = inline.always(loadLanes(a, b, c, d, load<usize>(at, NUMERIC_COLUMNS)));
    unusable = v128.or(unusable, f32x4.sub(values, values));
    v128.store(to, values);
  }
  for (let entry = statistics + firstEntry, end = entriesEnd(statistics); entry < end; entry += ENTRY_BYTES, to += 16) {
    const values = inline.always(loadLanes(a, b, c, d, load<usize>(entry, ENTRY_COLUMN)));
    unusable = v128.or(unusable, f32x4.sub(values, values));
    v128.store(to, i32x4.shl(i32x4.trunc_sat_f32x4_s(values), 2));
  }
  return !v128.any_true(unusable);
}

function squareAt(values: usize, density: usize): v128 {
  const gap = f32x4.sub(v128.load(values), v128.load32_splat(density, CENTRE));
  const distance = f32x4.mul(gap, v128.load32_splat(density, SCALE));
  return f32x4.mul(distance, distance);
}

function addTerm(sum: v128, square: v128, density: usize, minusHalf: v128): v128 {
  return f32x4.add(sum, f32x4.add(v128.load32_splat(density, LOG_PEAK), f32x4.mul(square, minusHalf)));
}

/** The features go to four sums in turn, as they go to the lanes of `logNormal`. */
function logNormals(block: usize, end: usize): v128 {
  const minusHalf = v128.load32_splat(MINUS_HALF);
  let first = v128.load32_splat(block, LOG_PRIOR);
  let second = f32x4.splat(0);
  let third = second;
  let fourth = second;
  let farthest = second;
  for (let at = gathered, density = block + DENSITIES; at < end; at += 64, density += DENSITY_BYTES) {
    let square = inline.always(squareAt(at, density));
    first = inline.always(addTerm(first, square, density, minusHalf));
    farthest = f32x4.pmax(farthest, square);
    if (at + 16 === end) break;
    square = inline.always(squareAt(at + 16, density + 4));
    second = inline.always(addTerm(second, square, density + 4, minusHalf));
    farthest = f32x4.pmax(farthest, square);
    if (at + 32 === end) break;
    square = inline.always(squareAt(at + 32, density + 8));
    third = inline.always(addTerm(third, square, density + 8, minusHalf));
    farthest = f32x4.pmax(farthest, square);
    if (at + 48 === end) break;
    square = inline.always(squareAt(at + 48, density + 12));
    fourth = inline.always(addTerm(fourth, square, density + 12, minusHalf));
    farthest = f32x4.pmax(farthest, square);
  }
  const sum = f32x4.add(f32x4.add(first, third), f32x4.add(second, fourth));
  return v128.bitselect(f32x4.splat(-Infinity), sum, f32x4.gt(farthest, v128.load32_splat(FARTHEST)));
}

/** Writes each class's score for the gathered rows. A row's first is at `evidence` + 4 x its number in `rows`. */
export function scoreFour(statistics: usize, rows: usize, evidence: usize, stride: usize): void {
  const a = load<usize>(rows) * 4;
  const b = load<usize>(rows, 4) * 4;
  const c = load<usize>(rows, 8) * 4;
  const d = load<usize>(rows, 12) * 4;
  const numericEnd = gathered + load<usize>(statistics, NUMERIC_FEATURES) * 16;
  const end = entriesEnd(statistics);
  for (let label: usize = 0, line = evidence; label < classes; label++, line += stride) {
    const block = classBlock(statistics, label);
    let total = f32x4.splat(-Infinity);
    if (load<i32>(block, SEEN)) {
      total = inline.always(logNormals(block, numericEnd));
      for (let entry = statistics + firstEntry, at = numericEnd; entry < end; entry += ENTRY_BYTES, at += 16) {
        const table = block + load<usize>(entry, ENTRY_TABLE);
        const logs = inline.always(
          loadLanes(
            load<usize>(at),
            load<usize>(at, 4),
            load<usize>(at, 8),
            load<usize>(at, 12),
            logCells(table, entry),
          ),
        );
        total = f32x4.add(total, f32x4.sub(logs, v128.load32_splat(table, LOG_DIVISOR)));
      }
    }
    v128.store32_lane(line + a, total, 0);
    v128.store32_lane(line + b, total, 1);
    v128.store32_lane(line + c, total, 2);
    v128.store32_lane(line + d, total, 3);
  }
}
