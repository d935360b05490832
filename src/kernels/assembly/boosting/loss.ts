import { copyFlagged } from './lists';
import { fillUniform, uniform } from './random';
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

/**
 * With more outputs than this, splits are searched on a sketch of the residuals (Iosipoi and Vakhrushev, 2022): each
 * vector of four is added, with random signs, to one of seven. So the search costs the same for any number of classes.
 */
const MOST_SEARCHED_OUTPUTS: usize = 30;
const SKETCH_VECTORS: f32 = 7;
/** For each vector of outputs, modulo this: four signs, and after them its offset in the sketch. */
const FOLDS: usize = 256;
const FOLD_TABLE = memory.data(i32(FOLDS * 32), 16);

/** A row's statistics, and a histogram bin's, are a residual per output, zeros, the curvature and the row count. */
export function statisticBytes(): usize {
  return ((min(outputs, MOST_SEARCHED_OUTPUTS) + 5) & ~3) * 4;
}

function foldOf(vector: usize): usize {
  return FOLD_TABLE + (vector % FOLDS) * 32;
}

function drawFolds(): void {
  for (let vector: usize = 0; vector < min(FOLDS, lanes / 4); vector++) {
    for (let at: usize = 0; at < 16; at += 4) store<f32>(foldOf(vector) + at, uniform() < 0.5 ? -1 : 1);
    store<u32>(foldOf(vector), u32(uniform() * SKETCH_VECTORS) * 16, 16);
  }
}

/** One instruction, where `max` branches to handle NaN. */
function atLeast(floor: f32, value: f32): f32 {
  return f32x4.extract_lane(f32x4.pmax(f32x4.splat(floor), f32x4.splat(value)), 0);
}

function writeStatistics(probabilities: usize, label: usize, weight: f32, target: usize): void {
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

function writeSketch(probabilities: usize, label: usize, weight: f32, target: usize): void {
  const last = target + statisticBytes() - 16;
  let squares = f32x4.splat(0);
  for (let at = target; at <= last; at += 16) v128.store(at, squares);
  for (let at: usize = 0; at < lanes * 4; at += 16) {
    const vector = v128.load(probabilities + at);
    const fold = foldOf(at / 16);
    const sum = target + load<u32>(fold, 16);
    const isLabel = i32x4.eq(i32x4.splat(i32(label - at / 4)), i32x4(0, 1, 2, 3));
    const residual = f32x4.sub(v128.and(isLabel, f32x4.splat(1)), vector);
    squares = f32x4.add(squares, f32x4.mul(vector, vector));
    v128.store(sum, f32x4.add(v128.load(sum), f32x4.mul(f32x4.mul(residual, v128.load(fold)), f32x4.splat(weight))));
  }
  store<f32>(last, weight * atLeast(0, 1 - f32x4.extract_lane(sumLanes(squares), 0)), 8);
  store<f32>(last, 1, 12);
}

/** `sample` holds a random number for each row, which the row's own number replaces. */
function flagRows(
  probabilities: usize,
  labels: usize,
  rows: usize,
  certainAbove: f32,
  sample: usize,
  flags: usize,
  statistics: usize,
): void {
  const bytes = statisticBytes();
  for (let row: usize = 0; row < rows; row++) {
    const label = usize(load<u16>(labels + row * 2));
    const error: f32 = 1 - load<f32>(probabilities + (row * lanes + label) * 4);
    const kept = load<f32>(sample + row * 4) * certainAbove < error;
    store<u8>(flags + row, kept);
    store<u32>(sample + row * 4, row);
    if (!kept) continue;
    const weight = atLeast(1, certainAbove / error) * load<f32>(classWeights + label * 4);
    const own = probabilities + row * lanes * 4;
    if (outputs > MOST_SEARCHED_OUTPUTS) writeSketch(own, label, weight, statistics + row * bytes);
    else writeStatistics(own, label, weight, statistics + row * bytes);
  }
}

/** `flagRows` for two classes, four rows at a time. It writes the statistics of every row. */
function flagSingleOutput(
  probabilities: usize,
  labels: usize,
  rows: usize,
  certainAbove: f32,
  sample: usize,
  flags: usize,
  statistics: usize,
): void {
  const one = f32x4.splat(1);
  const zeroAndOne = f32x4(0, 1, 0, 1);
  const certain = f32x4.splat(certainAbove);
  const firstWeight = v128.load32_splat(classWeights);
  const secondWeight = v128.load32_splat(classWeights, 4);
  for (let row: usize = 0; row < rows; row += 4) {
    const isSecond = i32x4.eq(v128.load16x4_u(labels + row * 2), i32x4.splat(1));
    const probability = v128.load(probabilities + row * 4);
    const residual = f32x4.sub(v128.and(isSecond, one), probability);
    const error = f32x4.abs(residual);
    const kept = i32x4.shr_u(f32x4.lt(f32x4.mul(v128.load(sample + row * 4), certain), error), 31);
    const halves = i16x8.narrow_i32x4_u(kept, kept);
    v128.store32_lane(flags + row, i8x16.narrow_i16x8_u(halves, halves), 0);
    v128.store(sample + row * 4, i32x4.add(i32x4.splat(i32(row)), i32x4(0, 1, 2, 3)));
    const weight = f32x4.mul(
      f32x4.pmax(one, f32x4.div(certain, error)),
      v128.bitselect(secondWeight, firstWeight, isSecond),
    );
    const residuals = f32x4.mul(weight, residual);
    const curvatures = f32x4.mul(f32x4.mul(weight, probability), f32x4.sub(one, probability));
    const low = v128.shuffle<f32>(residuals, curvatures, 0, 4, 1, 5);
    const high = v128.shuffle<f32>(residuals, curvatures, 2, 6, 3, 7);
    const target = statistics + row * 16;
    v128.store(target, v128.shuffle<f32>(low, zeroAndOne, 0, 4, 1, 5));
    v128.store(target, v128.shuffle<f32>(low, zeroAndOne, 2, 6, 3, 7), 16);
    v128.store(target, v128.shuffle<f32>(high, zeroAndOne, 0, 4, 1, 5), 32);
    v128.store(target, v128.shuffle<f32>(high, zeroAndOne, 2, 6, 3, 7), 48);
  }
}

/**
 * Keeps each row with chance error / `certainAbove`, where the error is the probability given to the wrong classes, and
 * weighs its statistics by the inverse. So sums stay unbiased while rows that are already right cost nothing. Lists the
 * kept rows in `sample` and returns their number. `flags` is scratch, with a byte for each row.
 */
export function sampleRows(
  probabilities: usize,
  labels: usize,
  rows: usize,
  certainAbove: f32,
  sample: usize,
  flags: usize,
  statistics: usize,
): usize {
  fillUniform(sample, rows);
  if (outputs > MOST_SEARCHED_OUTPUTS) drawFolds();
  if (lanes === 1) flagSingleOutput(probabilities, labels, rows, certainAbove, sample, flags, statistics);
  else flagRows(probabilities, labels, rows, certainAbove, sample, flags, statistics);
  return (copyFlagged(sample, rows, flags, 1, sample) - sample) / 4;
}

/** `sumByLeaf` for two classes. Each row's leaf is loaded before the store of the row before, which need not wait. */
function sumSingleOutput(leaves: usize, probabilities: usize, labels: usize, rows: usize, sums: usize): void {
  const weights = classWeights;
  let next = sums + usize(load<u8>(leaves)) * 8;
  for (let row: usize = 0; row < rows; row++) {
    const own = next;
    next = sums + usize(load<u8>(leaves + row, 1)) * 8;
    const label = usize(load<u16>(labels + row * 2));
    const probability = load<f32>(probabilities + row * 4);
    const terms = f32x4.replace_lane(f32x4.splat(f32(i32(label)) - probability), 1, probability * (1 - probability));
    const weighted = f32x4.mul(terms, v128.load32_splat(weights + label * 4));
    v128.store64_lane(own, f32x4.add(v128.load64_zero(own), weighted), 0);
  }
}

/** Adds up each leaf's residuals and, after them, its curvatures. */
function sumByLeaf(leaves: usize, probabilities: usize, labels: usize, rows: usize, sums: usize): void {
  const bytes = lanes * 4;
  for (let row: usize = 0; row < rows; row++) {
    const own = sums + usize(load<u8>(leaves + row)) * 2 * bytes;
    const label = usize(load<u16>(labels + row * 2));
    const weight = load<f32>(classWeights + label * 4);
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
  if (bytes === 4) sumSingleOutput(leaves, probabilities, labels, rows, sums);
  else sumByLeaf(leaves, probabilities, labels, rows, sums);
  for (let leaf: usize = 0; leaf < leafCount(tree); leaf++) {
    for (let at: usize = 0; at < outputs * 4; at += 4) {
      const own = sums + leaf * 2 * bytes + at;
      const step = load<f32>(own) / (load<f32>(own + bytes) + l2);
      store<f32>(leafValues(tree) + leaf * bytes + at, rate * max<f32>(-LARGEST_STEP, min<f32>(LARGEST_STEP, step)));
    }
  }
}
