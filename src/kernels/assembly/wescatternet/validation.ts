// Equations 25 and 28: how rules do on a sample of labelled rows. `labels` has a quad of int32 per step, in which the
// lanes past the last row are -1.
import { projectionsAt, RuleSet, scoresAt } from './inference';

/** Turns `count` uint16 labels into such quads. */
export function packLabels(labels: usize, count: usize, steps: usize, quads: usize): void {
  for (let row: usize = 0; row < 4 * steps; row++) {
    store<i32>(quads + (row % steps) * 16 + (row / steps) * 4, row < count ? i32(load<u16>(labels + row * 2)) : -1);
  }
}

/** On how many rows the largest of a column per class, the first of equals, is that of the label. Steps are in bytes. */
function countRight(quads: usize, quadStep: usize, classStep: usize, classes: usize, labels: usize, steps: usize): i32 {
  let total = i32x4.splat(0);
  for (let step: usize = 0; step < steps; step++) {
    const first = quads + step * quadStep;
    let top = v128.load(first);
    let best = i32x4.splat(0);
    for (let label: usize = 1; label < classes; label++) {
      const value = v128.load(first + label * classStep);
      best = v128.bitselect(i32x4.splat(i32(label)), best, f32x4.gt(value, top));
      top = f32x4.pmax(top, value);
    }
    total = i32x4.sub(total, i32x4.eq(best, v128.load(labels + step * 16)));
  }
  total = i32x4.add(total, v128.shuffle<i32>(total, total, 2, 3, 0, 1));
  return i32x4.extract_lane(total, 0) + i32x4.extract_lane(total, 1);
}

/** How many projected rows one rule, by its own largest output, gives the right label. */
export function countHits(set: RuleSet, rule: usize, labels: usize, steps: usize): i32 {
  return countRight(projectionsAt(set, 0) + rule * 16, set.projectionStep, set.rules * 16, set.classes, labels, steps);
}

/** How many of `count` scored rows the rules get wrong together. */
export function countMistakes(set: RuleSet, labels: usize, count: usize, steps: usize): i32 {
  return i32(count) - countRight(set.scores, set.classes * 16, 16, set.classes, labels, steps);
}

/** The squared error of the scores, times the squared distance of the rules' own outputs from them. */
export function fusionCost(set: RuleSet, labels: usize, count: usize, steps: usize): f64 {
  const bytes = set.rules * 16;
  let bias: f64 = 0;
  let variance: f64 = 0;
  for (let row: usize = 0, step: usize = 0, lane: usize = 0; row < count; row++) {
    const actual = load<usize>(labels + step * 16 + lane);
    const scores = scoresAt(set, step) + lane;
    for (let label: usize = 0, at = projectionsAt(set, step) + lane; label < set.classes; label++) {
      const score = f64(load<f32>(scores + label * 16));
      const error = f64(label === actual) - score;
      bias += error * error;
      for (const end = at + bytes; at < end; at += 16) {
        const gap = f64(load<f32>(at)) - score;
        variance += gap * gap;
      }
    }
    if (++step < steps) continue;
    step = 0;
    lane += 4;
  }
  return bias * variance;
}

/** Equation 25 for two rules of `length` float64 weights, with the Frobenius norm over all classes. */
export function ruleDistance(first: usize, second: usize, length: usize): f64 {
  let apart: f64 = 0;
  let together: f64 = 0;
  for (let at: usize = 0; at < length * 8; at += 8) {
    const difference = load<f64>(first + at) - load<f64>(second + at);
    const sum = load<f64>(first + at) + load<f64>(second + at);
    apart += difference * difference;
    together += sum * sum;
  }
  return apart === 0 ? 0 : sqrt(apart / together);
}
