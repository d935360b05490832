import {
  ATTEMPT_DUE,
  BAYES_LEAD,
  CLASSES_SEEN,
  LEARNED,
  RIGHT_BEFORE,
  STATISTICS,
  WEIGHT,
  WEIGHT_AT_ATTEMPT,
  WEIGHT_QUANTILES,
  WRONG_AFTER,
} from '../../trees/fields';
import { bestScored, logJoint, majorityClass, scoreClasses, usesBayes } from './bayes';
import { leafFor } from './route';
import { rowAddress, scores } from './shape';
import { observeGathered } from './statistics';

/** A leaf's class for a row. It is class 0 if the leaf has no opinion. */
export function predictClass(leaf: usize, row: usize): i32 {
  if (!usesBayes(leaf)) return majorityClass(leaf);
  scoreClasses(load<usize>(leaf, STATISTICS), rowAddress(row), scores, 4);
  return bestScored();
}

/** Learns a row at a leaf that has statistics, and returns the outcome's bits. A weight of 0 only tests the row. */
export function learnRow(leaf: usize, row: usize, label: i32, weight: f64, gracePeriod: f64): i32 {
  if (weight === 0) return predictClass(leaf, row) === label ? RIGHT_BEFORE : WRONG_AFTER;
  const statistics = load<usize>(leaf, STATISTICS);
  const values = rowAddress(row);
  scoreClasses(statistics, values, scores, 4);
  const majorityIsRight = i32(majorityClass(leaf) === label);
  const bayesIsRight = load<i32>(statistics, CLASSES_SEEN) ? i32(bestScored() === label) : majorityIsRight;
  const wasRight = usesBayes(leaf) ? bayesIsRight : majorityIsRight;
  store<f64>(leaf, load<f64>(leaf, BAYES_LEAD) + weight * f64(bayesIsRight - majorityIsRight), BAYES_LEAD);
  observeGathered(leaf, values, label, weight);

  // Learning has changed the score of no other class.
  if (usesBayes(leaf)) store<f32>(scores + label * 4, inline.always(logJoint(statistics, label, values)));
  const isWrong = i32((usesBayes(leaf) ? bestScored() : majorityClass(leaf)) !== label);
  const isDue = i32(load<f64>(leaf, WEIGHT) - load<f64>(leaf, WEIGHT_AT_ATTEMPT) >= gracePeriod);
  return LEARNED | (wasRight * RIGHT_BEFORE) | (isWrong * WRONG_AFTER) | (isDue * ATTEMPT_DUE);
}

/**
 * Learns rows in order, with their uint16 labels and uint8 weights, and writes a byte of outcome for each. `leaves`
 * comes from `routeRows`, and is corrected for splits made since. Returns `to`, or the first row that needs the caller.
 * That row's outcome is 0 if its leaf lacks statistics, so that it is not learned yet. Otherwise it has ATTEMPT_DUE.
 */
export function learnRows(
  leaves: usize,
  from: usize,
  to: usize,
  labels: usize,
  weights: usize,
  gracePeriod: f64,
  outcomes: usize,
): usize {
  for (let row = from; row < to; row++) {
    const leaf = leafFor(load<usize>(leaves + row * 4), row);
    store<usize>(leaves + row * 4, leaf);
    const weight = load<u8>(weights + row);
    if (weight && !load<usize>(leaf, STATISTICS)) {
      store<u8>(outcomes + row, 0);
      return row;
    }
    const outcome = learnRow(leaf, row, load<u16>(labels + row * 2), f64(weight), gracePeriod);
    store<u8>(outcomes + row, outcome);
    if (outcome & ATTEMPT_DUE) return row;
  }
  return to;
}

/**
 * Gives rows weights from a table of uint8 quantiles. A weight is a hash of `key` and the row's number in the stream,
 * which is `firstNumber` plus its index. So it does not depend on how the stream was cut into pieces.
 */
export function drawWeights(
  quantiles: usize,
  key: u32,
  firstNumber: u32,
  from: usize,
  to: usize,
  weights: usize,
): void {
  for (let row = from; row < to; row++) {
    let bits = (firstNumber + u32(row)) * 0x9e3779b9;
    bits = (bits ^ (bits >>> 16) ^ key) * 0x21f0aaad;
    bits = (bits ^ (bits >>> 15)) * 0x735a2d97;
    store<u8>(weights + row, load<u8>(quantiles + ((bits ^ (bits >>> 15)) & (WEIGHT_QUANTILES - 1))));
  }
}
