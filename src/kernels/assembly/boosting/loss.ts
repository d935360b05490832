import { uniform } from './random';
import { exponential, softmaxRows, sumLanes } from './softmax';
import { lanes, leafCount, leafValues, outputs } from './tree';

/** Newton's step overshoots where the loss is nearly flat. */
const LARGEST_STEP: f32 = 8;

/** One float per class, by which the loss of its rows is multiplied. */
let classWeights: usize = 0;

export function setClassWeights(weights: usize): void {
  classWeights = weights;
}

/** The logistic function of a single score, or the softmax of a row of scores. */
export function toProbabilities(scores: usize, rows: usize, probabilities: usize): void {
  const one = f32x4.splat(1);
  const bytes = lanes * 4;
  if (bytes === 4) {
    for (let at: usize = 0; at < rows * 4; at += 16) {
      v128.store(probabilities + at, f32x4.div(one, f32x4.add(one, exponential(f32x4.neg(v128.load(scores + at))))));
    }
    return;
  }
  softmaxRows(scores, rows, bytes, probabilities);
}

/** A row's statistics, and a histogram bin's, are a residual per output, zeros, the curvature and the row count. */
export function statisticBytes(): usize {
  return ((outputs + 5) & ~3) * 4;
}

/** One instruction, where `max` branches to handle NaN. */
function atLeast(floor: f32, value: f32): f32 {
  return f32x4.extract_lane(f32x4.pmax(f32x4.splat(floor), f32x4.splat(value)), 0);
}

/** The probability that a row's scores give to the wrong classes. */
function errorOf(probabilities: usize, labels: usize, row: usize): f32 {
  const label = usize(load<u16>(labels + row * 2));
  if (lanes === 1) return abs<f32>(f32(i32(label)) - load<f32>(probabilities + row * 4));
  return 1 - load<f32>(probabilities + (row * lanes + label) * 4);
}

function writeStatistics(probabilities: usize, label: usize, weight: f32, target: usize): void {
  if (lanes === 1) {
    const probability = load<f32>(probabilities);
    const residual = f32(i32(label)) - probability;
    v128.store(target, f32x4(weight * residual, 0, weight * probability * (1 - probability), 1));
    return;
  }
  const last = target + statisticBytes() - 16;
  let squares = f32x4.splat(0);
  v128.store(last, squares);
  for (let at: usize = 0; at < lanes * 4; at += 16) {
    const vector = v128.load(probabilities + at);
    squares = f32x4.add(squares, f32x4.mul(vector, vector));
    v128.store(target + at, f32x4.mul(vector, f32x4.splat(-weight)));
  }
  store<f32>(target + label * 4, load<f32>(target + label * 4) + weight);
  store<f32>(last, weight * atLeast(0, 1 - f32x4.extract_lane(sumLanes(squares), 0)), 8);
  store<f32>(last, 1, 12);
}

/**
 * Keeps each row with chance error / `certainAbove`, and weighs its statistics by the inverse, so that sums stay
 * unbiased while rows that are already right cost nothing. Lists the kept rows in `sample` and returns their number.
 */
export function sampleRows(
  probabilities: usize,
  labels: usize,
  rows: usize,
  certainAbove: f32,
  sample: usize,
  statistics: usize,
): usize {
  let count: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    store<u32>(sample + count * 4, row);
    count += usize(uniform() * certainAbove < errorOf(probabilities, labels, row));
  }
  const bytes = statisticBytes();
  for (let at: usize = 0; at < count; at++) {
    const row = usize(load<u32>(sample + at * 4));
    const label = usize(load<u16>(labels + row * 2));
    const weight = atLeast(1, certainAbove / errorOf(probabilities, labels, row)) * load<f32>(classWeights + label * 4);
    writeStatistics(probabilities + row * lanes * 4, label, weight, statistics + row * bytes);
  }
  return count;
}

/** Adds up each leaf's residuals and, after them, its curvatures. */
function sumByLeaf(leaves: usize, probabilities: usize, labels: usize, rows: usize, sums: usize): void {
  const bytes = lanes * 4;
  for (let row: usize = 0; row < rows; row++) {
    const own = sums + usize(load<u8>(leaves + row)) * 2 * bytes;
    const label = usize(load<u16>(labels + row * 2));
    const weight = load<f32>(classWeights + label * 4);
    if (bytes === 4) {
      const probability = load<f32>(probabilities + row * 4);
      store<f32>(own, load<f32>(own) + weight * (f32(i32(label)) - probability));
      store<f32>(own, load<f32>(own, 4) + weight * (probability * (1 - probability)), 4);
      continue;
    }
    for (let at: usize = 0; at < bytes; at += 16) {
      const vector = v128.load(probabilities + row * bytes + at);
      const isLabel = i32x4.eq(i32x4.splat(i32(label - at / 4)), i32x4(0, 1, 2, 3));
      const residual = f32x4.sub(v128.and(isLabel, f32x4.splat(1)), vector);
      const curvature = f32x4.sub(vector, f32x4.mul(vector, vector));
      v128.store(own + at, f32x4.add(v128.load(own + at), f32x4.mul(residual, f32x4.splat(weight))));
      v128.store(own + bytes + at, f32x4.add(v128.load(own + bytes + at), f32x4.mul(curvature, f32x4.splat(weight))));
    }
  }
}

/** Sets each leaf's values to `rate` times Newton's step for the log loss over all of the leaf's rows. */
export function fitLeaves(
  tree: usize,
  leaves: usize,
  probabilities: usize,
  labels: usize,
  rows: usize,
  rate: f32,
  l2: f32,
  sums: usize,
): void {
  const bytes = lanes * 4;
  memory.fill(sums, 0, leafCount(tree) * 2 * bytes);
  sumByLeaf(leaves, probabilities, labels, rows, sums);
  for (let leaf: usize = 0; leaf < leafCount(tree); leaf++) {
    for (let at: usize = 0; at < outputs * 4; at += 4) {
      const own = sums + leaf * 2 * bytes + at;
      const step = load<f32>(own) / (load<f32>(own + bytes) + l2);
      store<f32>(leafValues(tree) + leaf * bytes + at, rate * max<f32>(-LARGEST_STEP, min<f32>(LARGEST_STEP, step)));
    }
  }
}
