/** From scores to predicted classes. */
import { bestClasses } from '../../kernels/scoring/index.js';
import { Failure } from '../support/errors.js';
import type { ScoringRules } from './metric.js';

type Rules = Pick<ScoringRules, 'classes' | 'positive' | 'threshold'>;

/** The positive class if its score reaches the threshold, and else the best of the others. Scores are float32, and so is the comparison. */
function applyThreshold(
  scores: Float32Array,
  { classes, positive }: Rules,
  threshold: number,
  predicted: Int16Array,
): void {
  for (let row = 0, first = 0; row < predicted.length; row++, first += classes) {
    let best = positive === 0 ? Math.min(1, classes - 1) : 0;
    for (let label = best + 1; label < classes; label++) {
      if (label !== positive && scores[first + label] > scores[first + best]) best = label;
    }
    predicted[row] = scores[first + positive] >= threshold ? positive : best;
  }
}

/** Fills `predicted` with each row's class: the first with the largest score, unless a threshold decides. */
export function predictClasses(scores: Float32Array, rules: Rules, predicted: Int16Array): Int16Array {
  if (scores.length !== predicted.length * rules.classes) {
    throw new Failure(
      `The learner gave ${scores.length} scores for ${predicted.length} rows of ${rules.classes} classes.`,
    );
  }
  if (!bestClasses(scores, rules.classes, predicted)) {
    const score = scores.find((value) => !Number.isFinite(value));
    throw new Failure(`The learner gave the score ${score}, which is not finite.`);
  }
  if (rules.threshold !== undefined) applyThreshold(scores, rules, Math.fround(rules.threshold), predicted);
  return predicted;
}

/** Rows, and how many of them were predicted correctly. */
export interface Tally {
  rows: number;
  correct: number;
}

/** Adds the labelled rows to `tally`, apart from those marked in `skip`. */
export function tallyPredictions(
  tally: Tally,
  scores: Float32Array,
  labels: Int16Array,
  rules: Rules,
  skip?: Uint8Array,
): void {
  const predicted = predictClasses(scores, rules, new Int16Array(labels.length));
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0 || skip?.[row]) continue;
    tally.rows++;
    tally.correct += +(predicted[row] === labels[row]);
  }
}
