// A softmax over a weighted sum of a record's input lines, with one weight for each line, learned by online Newton steps.
import { BASE_LINE, BASE_LOSS, GAIN, GATE, LABEL_WEIGHT, LOG_BASE_LINE, WEIGHTS } from '../../corrections/fields';
import { laneSum, logOf } from '../trees/functions';
import { labelOf, lineBytes, lineOf, padding, scratch, softmax } from './shape';

/** What the curvature keeps at each label, and what is added to its diagonal. */
const CURVATURE_KEPT: f64 = 0.9999;
const DAMPING: f64 = 30;
const GATE_RATE: f64 = 0.1;
const GATE_LIMIT: f64 = 5;
/** Added to a probability before its logarithm is taken, so that one row cannot decide. */
const LEAST_PROBABILITY: f64 = 0.001;
/** The weight of the latest label in the running means. */
const MEAN_RATE: f64 = 0.001;

/** Writes the stacker's probabilities to the line `target`. */
export function stack(record: usize, stacker: usize, inputs: usize, target: usize): void {
  for (let at: usize = 0; at < lineBytes; at += 16) {
    let sum = v128.load(padding + at);
    for (let input: usize = 0; input < inputs; input++) {
      const weight = f32x4.splat(f32(load<f64>(stacker + input * 8, WEIGHTS)));
      sum = f32x4.add(sum, f32x4.mul(weight, v128.load(lineOf(record, usize(LOG_BASE_LINE) + input) + at)));
    }
    v128.store(target + at, sum);
  }
  softmax(target);
}

/** Moves the gate by how much likelier the line `stacked` made the label than the base did. */
export function judge(record: usize, stacker: usize, stacked: usize): void {
  const place = labelOf(record) * 4;
  const weight = f64(load<f32>(record, LABEL_WEIGHT));
  const loss = -weight * logOf(load<f32>(lineOf(record, BASE_LINE) + place) + LEAST_PROBABILITY);
  const gain = loss + weight * logOf(load<f32>(stacked + place) + LEAST_PROBABILITY);
  store<f64>(stacker, max(-GATE_LIMIT, min(GATE_LIMIT, load<f64>(stacker, GATE) + GATE_RATE * gain)), GATE);
  store<f64>(stacker, (1 - MEAN_RATE) * load<f64>(stacker, BASE_LOSS) + MEAN_RATE * loss, BASE_LOSS);
  store<f64>(stacker, (1 - MEAN_RATE) * load<f64>(stacker, GAIN) + MEAN_RATE * gain, GAIN);
}

/** The covariance of two input lines under the probabilities in `scratch`. */
function covariance(first: usize, firstMean: f32, second: usize, secondMean: f32): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < lineBytes; at += 16) {
    const one = f32x4.sub(v128.load(first + at), f32x4.splat(firstMean));
    const other = f32x4.sub(v128.load(second + at), f32x4.splat(secondMean));
    sum = f32x4.add(sum, f32x4.mul(f32x4.mul(v128.load(scratch + at), one), other));
  }
  return laneSum(sum);
}

/** Solves a symmetric system by Cholesky's method, in place. `matrix` is its lower triangle in a square. */
function solve(matrix: usize, vector: usize, size: usize): void {
  for (let row: usize = 0; row < size; row++) {
    const own = matrix + row * size * 8;
    let rest = load<f64>(vector + row * 8);
    for (let column: usize = 0; column <= row; column++) {
      const other = matrix + column * size * 8;
      let sum = load<f64>(own + column * 8);
      for (let at: usize = 0; at < column * 8; at += 8) sum -= load<f64>(own + at) * load<f64>(other + at);
      // The diagonal keeps reciprocals.
      const entry = column < row ? sum * load<f64>(other + column * 8) : 1 / sqrt(max(sum, 1));
      store<f64>(own + column * 8, entry);
      rest = column < row ? rest - entry * load<f64>(vector + column * 8) : rest * entry;
    }
    store<f64>(vector + row * 8, rest);
  }
  for (let row = size; row-- > 0; ) {
    const own = matrix + row * size * 8;
    const value = load<f64>(vector + row * 8) * load<f64>(own + row * 8);
    store<f64>(vector + row * 8, value);
    for (let at: usize = 0; at < row * 8; at += 8)
      store<f64>(vector + at, load<f64>(vector + at) - value * load<f64>(own + at));
  }
}

/** One step. `scratch` must hold the stacker's present probabilities for the record. */
export function learnWeights(record: usize, stacker: usize, inputs: usize): void {
  const weight = f64(load<f32>(record, LABEL_WEIGHT));
  const gradient = scratch + lineBytes;
  const system = gradient + inputs * 8;
  const means = system + inputs * inputs * 8;
  const curvature = stacker + WEIGHTS + inputs * 8;
  for (let input: usize = 0; input < inputs; input++) {
    const line = lineOf(record, usize(LOG_BASE_LINE) + input);
    let sum = f32x4.splat(0);
    for (let at: usize = 0; at < lineBytes; at += 16)
      sum = f32x4.add(sum, f32x4.mul(v128.load(scratch + at), v128.load(line + at)));
    const mean = laneSum(sum);
    const slope = f64(load<f32>(line + labelOf(record) * 4) - mean);
    store<f32>(means + input * 4, mean);
    store<f64>(gradient + input * 8, slope);
    for (let other: usize = 0; other <= input; other++) {
      const otherLine = lineOf(record, usize(LOG_BASE_LINE) + other);
      const expected = f64(inline.always(covariance(line, mean, otherLine, load<f32>(means + other * 4))));
      const place = (input * inputs + other) * 8;
      const added = 0.5 * weight * (expected + slope * load<f64>(gradient + other * 8));
      const total = CURVATURE_KEPT * load<f64>(curvature + place) + added;
      store<f64>(curvature + place, abs(total) > 1e-100 ? total : 0);
      store<f64>(system + place, other === input ? total + DAMPING : total);
    }
  }
  solve(system, gradient, inputs);
  for (let at: usize = 0; at < inputs * 8; at += 8)
    store<f64>(stacker + at, load<f64>(stacker + at, WEIGHTS) + weight * load<f64>(gradient + at), WEIGHTS);
}
