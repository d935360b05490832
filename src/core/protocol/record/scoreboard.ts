import { copyCells } from '../../../kernels/memory/copy.js';
import { predictClasses, type Tally } from '../../metrics/decision.js';
import { classTotals } from '../../metrics/kinds/confusion.js';
import type { ScoredRows, ScoringRules } from '../../metrics/metric.js';
import { addRows, mergeSums } from '../../metrics/registry.js';
import { NO_LABEL } from '../../schema.js';
import { addToMoments, type Moments, newMoments } from '../../statistics/moments.js';
import { addInto, argmax, sum } from '../../support/arrays.js';
import type { ScoredSlice, ScoringTerms } from '../hosted.js';
import { closeWindow, openWindow, type Windows } from './windows.js';

/** Rows gather in a block of about this many scores before the metrics see them, so small batches cost no more per row. */
const BLOCK_SCORES = 2 ** 16;

/** What the two trivial baselines know. They see every true label, scored or not. Plain data. */
export interface History {
  classCounts: Float64Array;
  previousLabel: number;
  /** Labels have come after their batch, so the label of a row's predecessor was not known when the row was scored. */
  isOutOfOrder?: boolean;
}

/** The scores of a run so far. Plain data. */
export interface Scores {
  windows: Windows;
  batchAccuracy: Moments;
  sameChunk: Tally;
  unqueried: Tally;
}

export function newHistory(classes: number): History {
  return { classCounts: new Float64Array(classes), previousLabel: NO_LABEL };
}

export function newScores(windows: Windows): Scores {
  const tallies = { sameChunk: { rows: 0, correct: 0 }, unqueried: { rows: 0, correct: 0 } };
  return { windows, batchAccuracy: newMoments(), ...tallies };
}

/** Adds true labels to the history. Returns how many rows have one. */
export function addToHistory(history: History, labels: Int16Array): number {
  const { classCounts } = history;
  let previous = history.previousLabel;
  let labelled = 0;
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] === NO_LABEL) continue;
    previous = labels[row];
    classCounts[previous]++;
    labelled++;
  }
  history.previousLabel = previous;
  return labelled;
}

/** Scores predictions, and cuts the scored rows into windows. */
export class Scoreboard {
  private readonly block: ScoredRows;
  private blockRows = 0;
  private predicted = new Int16Array(0);

  /** `timeOf` gives a row's time, if the stream has times. `startsTrained` is for a run that continues from a model. */
  constructor(
    private readonly rules: ScoringRules,
    private readonly history: History,
    private readonly scores: Scores,
    private readonly timeOf: (row: number) => number | undefined,
    private readonly startsTrained: boolean,
  ) {
    const rows = Math.ceil(BLOCK_SCORES / rules.classes);
    const [labels, predicted, majority] = [0, 1, 2].map(() => new Int16Array(rows));
    this.block = {
      scores: new Float32Array(rows * rules.classes),
      labels,
      predicted,
      majority,
      previousLabel: NO_LABEL,
    };
  }

  /** Scores the batch that starts at row `start`, and adds its labels to the history. */
  add(start: number, scores: Float32Array, labels: Int16Array): Tally {
    const { rules } = this;
    if (this.predicted.length !== labels.length) this.predicted = new Int16Array(labels.length);
    predictClasses(scores, rules, this.predicted);
    const commonest = this.majorityClass(labels);
    const tally = { rows: 0, correct: 0 };
    for (let row = 0; row < labels.length; ) {
      if (labels[row] === NO_LABEL) row++;
      else row = this.takeRun(start, row, scores, labels, commonest, tally);
    }
    if (tally.rows > 0) addToMoments(this.scores.batchAccuracy, tally.correct / tally.rows);
    return tally;
  }

  /** What hosts need in order to score the next batch. */
  terms(labels: Int16Array): ScoringTerms {
    const { rules, history } = this;
    const { size, open } = this.scores.windows;
    const commonest = this.majorityClass(labels);
    return { rules, commonest, previousLabel: history.previousLabel, windowSize: size, rowsInWindow: open?.rows ?? 0 };
  }

  /** The same as `add`, for a batch that hosts have scored on those terms. */
  addSlices(start: number, slices: ScoredSlice[], labels: Int16Array): Tally {
    const { history, rules } = this;
    const { windows } = this.scores;
    const tally = { rows: 0, correct: 0 };
    this.flush();
    for (const { start: row, rows, sums } of slices) {
      const window = windows.open ?? openWindow(windows, rules, start + row, this.timeOf(start + row));
      const { support, hits } = classTotals(sums.confusion, rules.classes);
      addInto(history.classCounts, Float64Array.from(support));
      tally.rows += rows;
      tally.correct += sum(hits);
      if (window.rows === 0) window.sums = sums;
      else mergeSums(window.sums, sums);
      window.rows += rows;
      if (window.rows === windows.size) closeWindow(windows, rules);
    }
    if (tally.rows === 0) return tally;
    history.previousLabel = labels.findLast((label) => label !== NO_LABEL) as number;
    addToMoments(this.scores.batchAccuracy, tally.correct / tally.rows);
    return tally;
  }

  /** Hands the gathered rows to the metrics. Until then, the scores lack them. */
  flush(): void {
    const { block, blockRows: rows, rules } = this;
    const { open } = this.scores.windows;
    if (!open || rows === 0) return;
    const [labels, predicted, majority] = [block.labels, block.predicted, block.majority].map((all) =>
      all.subarray(0, rows),
    );
    addRows(
      open.sums,
      { ...block, scores: block.scores.subarray(0, rows * rules.classes), labels, predicted, majority },
      rules,
    );
    this.blockRows = 0;
  }

  /**
   * What the majority baseline predicts for a batch. A saved model is scored before any label was seen, and an arbitrary
   * class would then make it look too good. So that batch's own most frequent class is taken.
   */
  private majorityClass(labels: Int16Array): number {
    const { classCounts, previousLabel } = this.history;
    if (previousLabel !== NO_LABEL || !this.startsTrained) return argmax(classCounts);
    const own = newHistory(classCounts.length);
    addToHistory(own, labels);
    return argmax(own.classCounts);
  }

  /** Moves labelled rows from `from` on into the block, until one lacks a label or the block or window is full. Returns where it stopped. */
  private takeRun(
    start: number,
    from: number,
    scores: Float32Array,
    labels: Int16Array,
    commonest: number,
    tally: Tally,
  ): number {
    const { block, blockRows, history, predicted, rules } = this;
    const { windows } = this.scores;
    const { classCounts } = history;
    const window = windows.open ?? openWindow(windows, rules, start + from, this.timeOf(start + from));
    const limit = Math.min(labels.length, from + windows.size - window.rows, from + block.labels.length - blockRows);
    if (blockRows === 0) block.previousLabel = history.previousLabel;
    const { labels: keptLabels, predicted: keptClasses, majority } = block;
    let row = from;
    let correct = 0;
    for (let at = blockRows; row < limit && labels[row] !== NO_LABEL; row++, at++) {
      keptLabels[at] = labels[row];
      keptClasses[at] = predicted[row];
      majority[at] = commonest;
      classCounts[labels[row]]++;
      correct += ((labels[row] ^ predicted[row]) - 1) >>> 31;
    }
    const rows = row - from;
    copyCells(block.scores, blockRows * rules.classes, scores, from * rules.classes, rows * rules.classes);
    history.previousLabel = labels[row - 1];
    tally.rows += rows;
    tally.correct += correct;
    window.rows += rows;
    this.blockRows += rows;
    if (window.rows === windows.size || this.blockRows === keptLabels.length) this.flush();
    if (window.rows === windows.size) closeWindow(windows, rules);
    return row;
  }
}
