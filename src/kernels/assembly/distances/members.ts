import { exponential, softmaxRows, sumLanes } from '../boosting/softmax';
import { smallest, squaredDistances } from './space';

/** Added to squared distances, so that a duplicate row does not divide by zero. */
const SMALLEST_SQUARE: f32 = 1e-6;
/** The share of the neighbours' probability that is spread over all classes. */
const SMOOTHING: f32 = 0.1;

let classes: usize = 0;
let points: usize = 0;
let labels: usize = 0;
let stored: usize = 0;
let decay: f32 = 0;
let coefficients: usize = 0;
let ridgeOffsets: usize = 0;
let means: usize = 0;
let meanOffsets: usize = 0;
let precision: f32 = 0;

/** Names a model. `DistanceModel` explains the arrays. */
export function setMembers(
  classCount: usize,
  storedPoints: usize,
  storedLabels: usize,
  storedCount: usize,
  kernelDecay: f32,
  ridgeCoefficients: usize,
  ridgeStart: usize,
  classMeans: usize,
  meanStart: usize,
  meanPrecision: f32,
): void {
  classes = classCount;
  points = storedPoints;
  labels = storedLabels;
  stored = storedCount;
  decay = kernelDecay;
  coefficients = ridgeCoefficients;
  ridgeOffsets = ridgeStart;
  means = classMeans;
  meanOffsets = meanStart;
  precision = meanPrecision;
}

/** Turns squared distances into the Matérn kernel (1 + t) exp(-t), where t is `rate` times the distance. */
export function toMatern(squares: usize, count: usize, rate: f32): void {
  for (let at = squares; at < squares + count * 4; at += 16) {
    const scaled = f32x4.pmin(f32x4.mul(f32x4.sqrt(v128.load(at)), f32x4.splat(rate)), f32x4.splat(30));
    v128.store(at, f32x4.mul(f32x4.add(scaled, f32x4.splat(1)), exponential(f32x4.neg(scaled))));
  }
}

/** Each stored row votes for its class with (nearest squared distance / its own) to the fifth power. */
function voteOfNeighbours(squares: usize, stride: usize, nearest: v128, votes: usize, probabilities: usize): void {
  const floor = f32x4.splat(SMALLEST_SQUARE);
  let total = f32x4.splat(0);
  for (let at: usize = 0; at < stride * 4; at += 16) {
    const ratio = f32x4.div(f32x4.add(nearest, floor), f32x4.add(v128.load(squares + at), floor));
    const held = f32x4.pmax(ratio, f32x4.splat(1e-5));
    const square = f32x4.mul(held, held);
    const vote = f32x4.mul(f32x4.mul(square, square), held);
    v128.store(votes + at, vote);
    total = f32x4.add(total, vote);
  }
  const scale = (f32(1) - SMOOTHING) / f32x4.extract_lane(sumLanes(total), 0);
  for (let label: usize = 0; label < classes; label++) store<f32>(probabilities + label * 4, SMOOTHING / f32(classes));
  for (let point: usize = 0; point < stored; point++) {
    const own = probabilities + usize(load<u16>(labels + point * 2)) * 4;
    store<f32>(own, load<f32>(own) + scale * load<f32>(votes + point * 4));
  }
}

function ridgeScores(similarities: usize, stride: usize, scores: usize): void {
  for (let label: usize = 0; label < classes; label++) {
    const own = coefficients + label * stride * 4;
    let even = f32x4.splat(0);
    let odd = even;
    for (let at: usize = 0; at < stride * 4; at += 32) {
      even = f32x4.add(even, f32x4.mul(v128.load(similarities + at), v128.load(own + at)));
      odd = f32x4.add(odd, f32x4.mul(v128.load(similarities + at, 16), v128.load(own + at, 16)));
    }
    const score = scores + label * 4;
    store<f32>(score, load<f32>(score) + f32x4.extract_lane(sumLanes(f32x4.add(even, odd)), 0));
  }
}

/**
 * Writes the probabilities of kernel ridge regression, of the class means and of the neighbours for each row, each
 * padded to a multiple of 4 classes, and the squared distance to the nearest stored row. `scratch` has room for two
 * floats per padded point and one per padded class.
 */
export function predictMembers(
  embedded: usize,
  rows: usize,
  count: usize,
  pitch: usize,
  probabilities: usize,
  nearestSquares: usize,
  scratch: usize,
): void {
  const stride = (stored + 15) & ~15;
  const bytes = ((classes + 3) & ~3) * 4;
  for (let index: usize = 0; index < rows; index++) {
    const row = embedded + index * pitch * 4;
    const output = probabilities + index * 3 * bytes;
    squaredDistances(row, 1, count, pitch, points, stride, scratch);
    const nearest = smallest(scratch, stride);
    store<f32>(nearestSquares + index * 4, f32x4.extract_lane(nearest, 0));
    voteOfNeighbours(scratch, stride, nearest, scratch + stride * 4, output + 2 * bytes);

    toMatern(scratch, stride, decay);
    for (let at: usize = 0; at < bytes; at += 16) v128.store(output + at, v128.load(ridgeOffsets + at));
    ridgeScores(scratch, stride, output);

    squaredDistances(row, 1, count, pitch, means, (classes + 15) & ~15, scratch);
    for (let at: usize = 0; at < bytes; at += 16) {
      const penalty = f32x4.mul(v128.load(scratch + at), f32x4.splat(precision));
      v128.store(output + bytes + at, f32x4.sub(v128.load(meanOffsets + at), penalty));
    }
    softmaxRows(output, 2, bytes, output);
  }
}
