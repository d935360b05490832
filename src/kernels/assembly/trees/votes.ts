// Predictions for many rows. They are stored class by class, so that a vector holds four rows.
import { COUNTS, STATISTICS } from '../../trees/fields';
import { scoreClasses, usesBayes } from './bayes';
import { gatherFour, scoreFour } from './four-rows';
import { exponential } from './functions';
import { classes, rankAllClasses, rowAddress } from './shape';

/** Whether the three rows that are listed after `at` have this leaf too. */
function startsFour(leaves: usize, at: usize, leaf: usize): bool {
  const second = load<usize>(leaves + load<usize>(at, 4) * 4);
  const third = load<usize>(leaves + load<usize>(at, 8) * 4);
  const fourth = load<usize>(leaves + load<usize>(at, 12) * 4);
  return ((second ^ leaf) | (third ^ leaf) | (fourth ^ leaf)) === 0;
}

/** Writes each row's log scores or class counts. The line after the last class is -1 for log scores and 0 for counts. */
function writeEvidence(leaves: usize, order: usize, from: usize, to: usize, evidence: usize, stride: usize): void {
  for (let at = order, end = order + (to - from) * 4; at < end; at += 4) {
    const row = load<usize>(at);
    const target = evidence + (row - from) * 4;
    const leaf = load<usize>(leaves + row * 4);
    const isLogarithm = usesBayes(leaf);
    store<i32>(target + classes * stride, -i32(isLogarithm));
    if (isLogarithm) {
      const statistics = load<usize>(leaf, STATISTICS);
      if (at + 16 <= end && !rankAllClasses && startsFour(leaves, at, leaf) && gatherFour(statistics, at)) {
        const start = evidence - from * 4;
        scoreFour(statistics, at, start, stride);
        for (let more = 0; more < 3; more++) {
          at += 4;
          store<i32>(start + classes * stride + load<usize>(at) * 4, -1);
        }
      } else inline.always(scoreClasses(statistics, rowAddress(row), target, stride));
      continue;
    }
    for (let label: usize = 0; label < classes; label++) {
      store<f32>(target + label * stride, f32(load<f64>(leaf + label * 8, COUNTS)));
    }
  }
}

/**
 * Adds `weight` times each class's probability to `votes`, rounded down to an int32. A leaf that is empty, or rules out
 * every class, adds nothing. Numbers in proportion to the probabilities stay in `evidence`. Both have a line of `stride`
 * bytes for each class, which starts with row `from`.
 */
export function addVotes(
  leaves: usize,
  order: usize,
  from: usize,
  to: usize,
  weight: f32,
  evidence: usize,
  votes: usize,
  stride: usize,
): void {
  writeEvidence(leaves, order, from, to, evidence, stride);
  const size = classes * stride;
  for (let first: usize = 0; first < (to - from) * 4; first += 16) {
    const isLogarithm = v128.load(evidence + size + first);
    let largest = v128.load(evidence + first);
    for (let at = first + stride; at < size; at += stride) largest = f32x4.pmax(largest, v128.load(evidence + at));
    let total = f32x4.splat(0);
    for (let at = first; at < size; at += stride) {
      const score = v128.load(evidence + at);
      const amount = v128.bitselect(inline.always(exponential(f32x4.sub(score, largest))), score, isLogarithm);
      v128.store(evidence + at, amount);
      total = f32x4.add(total, amount);
    }
    // With a total of 0 the product is NaN, which converts to 0.
    const scale = f32x4.div(f32x4.splat(1), total);
    for (let at = first; at < size; at += stride) {
      const vote = f32x4.mul(f32x4.mul(v128.load(evidence + at), scale), f32x4.splat(weight));
      v128.store(votes + at, i32x4.add(v128.load(votes + at), i32x4.trunc_sat_f32x4_s(vote)));
    }
  }
}
