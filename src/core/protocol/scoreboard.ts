import { countPredictions } from '../../kernels/scoring/index.js';
import { NO_LABEL } from '../schema.js';
import { argmax } from '../support/arrays.js';
import { Failure } from '../support/errors.js';
import { countLabelled } from './oracle.js';
import { newRanking } from './ranking.js';

/** Running count, mean and sum of squared differences from the mean. */
export interface Spread {
  count: number;
  mean: number;
  squares: number;
}

export function newSpread(): Spread {
  return { count: 0, mean: 0, squares: 0 };
}

/** Welford's update. */
export function addToSpread(spread: Spread, value: number): void {
  const gap = value - spread.mean;
  spread.mean += gap / ++spread.count;
  spread.squares += gap * (value - spread.mean);
}

export interface Tally {
  rows: number;
  correct: number;
}

/** Exact running totals of a run's predictions and of the two trivial baselines. Plain data. */
export interface Scoreboard {
  classes: number;
  /** Actual class by predicted class. */
  confusion: Float64Array;
  /** For two classes only. */
  ranking?: Uint32Array;
  batchAccuracy: Spread;
  /** True classes of all batches so far, scored or not. */
  classCounts: Float64Array;
  previousLabel: number;
  majorityCorrect: number;
  noChangeCorrect: number;
  sameChunk: Tally;
  unqueried: Tally;
}

export function newScoreboard(classes: number): Scoreboard {
  return {
    classes,
    confusion: new Float64Array(classes * classes),
    ranking: classes === 2 ? newRanking() : undefined,
    batchAccuracy: newSpread(),
    classCounts: new Float64Array(classes),
    previousLabel: NO_LABEL,
    majorityCorrect: 0,
    noChangeCorrect: 0,
    sameChunk: { rows: 0, correct: 0 },
    unqueried: { rows: 0, correct: 0 },
  };
}

/** Moves the baselines past a batch, and credits them if the batch is one that the learner was scored on. */
export function advanceBaselines(board: Scoreboard, labels: Int16Array, scored: boolean): void {
  const { classCounts } = board;
  const commonest = argmax(classCounts);
  const before = classCounts[commonest];
  let previous = board.previousLabel;
  let repeats = 0;
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    if (label === NO_LABEL) continue;
    classCounts[label]++;
    // 1 when they are equal. A comparison would compile to a branch, which mixed classes mispredict.
    repeats += (((label ^ previous) & 0xffff) - 1) >>> 31;
    previous = label;
  }
  board.previousLabel = previous;
  if (!scored) return;
  board.majorityCorrect += classCounts[commonest] - before;
  board.noChangeCorrect += repeats;
}

/** Scores the predictions made for a batch before it was learned. */
export function scoreBatch(board: Scoreboard, scores: Float32Array, labels: Int16Array): Tally {
  if (scores.length !== labels.length * board.classes) {
    throw new Failure(
      `The learner gave ${scores.length} scores for ${labels.length} rows of ${board.classes} classes.`,
    );
  }
  const correct = countPredictions(scores, labels, board.confusion, board.ranking);
  if (correct < 0) {
    throw new Failure(
      `The learner gave the score ${scores.find((score) => !Number.isFinite(score))}, which is not finite.`,
    );
  }
  const rows = countLabelled(labels);
  if (rows > 0) addToSpread(board.batchAccuracy, correct / rows);
  return { rows, correct };
}

/** Adds to `tally` the labelled rows, apart from those marked in `skip`, and how many of them `scores` gets right. */
export function tallyPredictions(tally: Tally, scores: Float32Array, labels: Int16Array, skip?: Uint8Array): void {
  const classes = scores.length / labels.length;
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] === NO_LABEL || skip?.[row]) continue;
    tally.rows++;
    tally.correct += +(argmax(scores, row * classes, classes) === labels[row]);
  }
}
