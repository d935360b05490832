// What a row's predecessors tell: how its numbers have changed, and how the base erred on the latest labels.
import {
  AGE,
  BASE_LINE,
  COLUMNS_BYTES,
  GAP_SIZES,
  LABEL_WEIGHT,
  LOG_BASE_LINE,
  MEAN,
  MEAN_ROWS,
  PREVIOUS,
  SIZE_ROWS,
  STEP_SIZES,
} from '../../corrections/fields';
import { exponential, laneSum, logarithm } from '../trees/functions';
import {
  changeLineOf,
  changeModel,
  changeRate,
  classes,
  differencesOf,
  labelOf,
  lineBytes,
  lineOf,
  numberBytes,
  padding,
  scratch,
  softmax,
} from './shape';

/** What the running mean and the sizes of the differences keep at each row. */
const MEAN_KEPT: f32 = 31 / 32;
const SIZES_KEPT: f32 = 0.995;
/** Numbers are held within this, so that no sum of them overflows. */
const LARGEST: f32 = 1e30;
/** The logarithms of what the residuals keep at each row, for half-lives of 1, 8 and 64 rows, and those factors. */
const LOG_FADING = memory.data<f32>([f32(-Math.LN2), f32(-Math.LN2 / 8), f32(-Math.LN2 / 64), -1]);
const FADING = memory.data<f32>([0.5, 0.91700404, 0.98922801, 0]);

/** A fading value becomes 0 before it is denormal, which would be slow. */
function flushed(value: v128): v128 {
  return v128.and(value, f32x4.gt(f32x4.abs(value), f32x4.splat(1e-30)));
}

/** Adds a difference to the sum of sizes at `sizes`, and returns the inverse sinh of the difference over its mean size. */
function scaled(difference: v128, sizes: usize, rows: v128, isPresent: v128): v128 {
  const size = f32x4.abs(difference);
  const total = flushed(f32x4.add(f32x4.mul(v128.load(sizes), f32x4.splat(SIZES_KEPT)), size));
  v128.store(sizes, v128.bitselect(total, v128.load(sizes), isPresent));
  const ratio = v128.and(f32x4.div(f32x4.mul(size, rows), total), f32x4.gt(total, f32x4.splat(0)));
  const root = f32x4.sqrt(f32x4.add(f32x4.mul(ratio, ratio), f32x4.splat(1)));
  return v128.or(inline.always(logarithm(f32x4.add(ratio, root))), v128.xor(difference, size));
}

function scoreChanges(record: usize, label: usize): f32 {
  const weights = changeModel + label * 4 * numberBytes;
  const differences = differencesOf(record);
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < 2 * numberBytes; at += 16)
    sum = f32x4.add(sum, f32x4.mul(v128.load(weights + at), v128.load(differences + at)));
  return laneSum(sum);
}

/** Replaces the record's numbers by their scaled differences, and scores those. A missing number has differences of 0. */
export function addChanges(record: usize, running: usize): void {
  const one = f32x4.splat(1);
  const differences = differencesOf(record);
  for (let at = differences, state = running; at < differences + numberBytes; at += 16, state += COLUMNS_BYTES) {
    const value = f32x4.pmin(f32x4.pmax(v128.load(at), f32x4.splat(-LARGEST)), f32x4.splat(LARGEST));
    const isPresent = f32x4.eq(value, value);
    const meanRows = v128.load(state, MEAN_ROWS);
    const isKnown = v128.and(isPresent, f32x4.gt(meanRows, f32x4.splat(0)));
    const step = v128.and(f32x4.sub(value, v128.load(state, PREVIOUS)), isKnown);
    const gap = v128.and(f32x4.sub(value, v128.load(state, MEAN)), isPresent);
    const rows = f32x4.add(f32x4.mul(v128.load(state, SIZE_ROWS), f32x4.splat(SIZES_KEPT)), one);
    v128.store(at, inline.always(scaled(step, state + STEP_SIZES, rows, isPresent)));
    v128.store(at + numberBytes, inline.always(scaled(v128.and(gap, isKnown), state + GAP_SIZES, rows, isPresent)));

    const newMeanRows = f32x4.add(f32x4.mul(meanRows, f32x4.splat(MEAN_KEPT)), one);
    v128.store(state, flushed(f32x4.add(v128.load(state, MEAN), f32x4.div(gap, newMeanRows))), MEAN);
    v128.store(state, v128.bitselect(newMeanRows, meanRows, isPresent), MEAN_ROWS);
    v128.store(state, v128.bitselect(rows, v128.load(state, SIZE_ROWS), isPresent), SIZE_ROWS);
    v128.store(state, v128.bitselect(value, v128.load(state, PREVIOUS), isPresent), PREVIOUS);
  }
  for (let label: usize = 0; label < classes; label++)
    store<f32>(changeLineOf(record) + label * 4, inline.always(scoreChanges(record, label)));
}

/** One AdaGrad step of a softmax regression on the differences, on top of the base's log probabilities. */
export function learnChanges(record: usize): void {
  memory.copy(scratch, padding, lineBytes);
  for (let label: usize = 0; label < classes; label++) {
    const logBase = load<f32>(lineOf(record, LOG_BASE_LINE) + label * 4);
    store<f32>(scratch + label * 4, logBase + inline.always(scoreChanges(record, label)));
  }
  softmax(scratch);
  const differences = differencesOf(record);
  for (let label: usize = 0; label < classes; label++) {
    const miss = load<f32>(scratch + label * 4) - f32(label === labelOf(record));
    // Most classes of many are so unlikely that their step would change nothing.
    if (abs(miss) < 1e-5) continue;
    const error = f32x4.splat(miss * load<f32>(record, LABEL_WEIGHT));
    const weights = changeModel + label * 4 * numberBytes;
    for (let at: usize = 0; at < 2 * numberBytes; at += 16) {
      const gradient = f32x4.mul(error, v128.load(differences + at));
      const squares = f32x4.add(v128.load(weights + 2 * numberBytes + at), f32x4.mul(gradient, gradient));
      const step = f32x4.div(
        f32x4.mul(gradient, f32x4.splat(changeRate)),
        f32x4.sqrt(f32x4.add(squares, f32x4.splat(1))),
      );
      v128.store(weights + 2 * numberBytes + at, squares);
      v128.store(weights + at, f32x4.sub(v128.load(weights + at), step));
    }
  }
}

function residualsOf(running: usize): usize {
  return running + (numberBytes / 16) * COLUMNS_BYTES;
}

/** Lets the residuals fade by one row, and writes a line for each half-life. */
export function addResiduals(record: usize, running: usize): void {
  const residuals = residualsOf(running);
  const counts = flushed(f32x4.mul(v128.load(residuals), v128.load(FADING)));
  v128.store(residuals, counts);
  const scale = f32x4.div(f32x4.splat(2), f32x4.add(counts, f32x4.splat(1)));
  for (let label: usize = 0; label < classes; label++) {
    const sums = flushed(f32x4.mul(v128.load(residuals + label * 16, 16), v128.load(FADING)));
    v128.store(residuals + label * 16, sums, 16);
    // What has nearly faded is left out, as its square would be denormal.
    const inputs = v128.and(f32x4.mul(sums, scale), f32x4.gt(f32x4.abs(sums), f32x4.splat(1e-9)));
    const place = changeLineOf(record) + label * 4;
    v128.store32_lane(place + lineBytes, inputs, 0);
    v128.store32_lane(place + 2 * lineBytes, inputs, 1);
    v128.store32_lane(place + 3 * lineBytes, inputs, 2);
  }
}

/** Adds the label less the base's probabilities, as far as that has not faded since its row came. */
export function learnResiduals(record: usize, running: usize): void {
  const residuals = residualsOf(running);
  const exponent = f32x4.mul(v128.load(LOG_FADING), v128.load32_splat(record, AGE));
  const left = v128.and(inline.always(exponential(exponent)), f32x4.gt(exponent, f32x4.splat(-20)));
  const weight = f32x4.mul(left, v128.load32_splat(record, LABEL_WEIGHT));
  v128.store(residuals, f32x4.add(v128.load(residuals), weight));
  for (let label: usize = 0; label < classes; label++) {
    const miss = f32(label === labelOf(record)) - load<f32>(lineOf(record, BASE_LINE) + label * 4);
    const sums = residuals + 16 + label * 16;
    v128.store(sums, f32x4.add(v128.load(sums), f32x4.mul(weight, f32x4.splat(miss))));
  }
}
