import { wasm } from '../generated/scoring.js';
import { FEW } from '../memory/copy.js';
import { Heap } from '../memory/heap.js';

/** The exports of `assembly/scoring.ts`, where they are described. */
interface ScoringKernels {
  bestClasses(scores: number, rows: number, classes: number, best: number): number;
  compareLabels(guesses: number, labels: number, rows: number, counts: number): void;
  countTwoClasses(predicted: number, labels: number, rows: number, counts: number): void;
  scoreKeys(scores: number, labels: number, rows: number, classes: number, positive: number, keys: number): number;
  countExactKeys(keys: number, spare: number, count: number, counts: number): number;
  countWideKeys(keys: number, table: number, count: number, counts: number): number;
  mirroredKey(key: number, exact: boolean): number;
  widenBins(keys: number, counts: number, size: number): number;
  mergeCounts(
    firstKeys: number,
    firstCounts: number,
    firstSize: number,
    secondKeys: number,
    secondCounts: number,
    secondSize: number,
    keys: number,
    counts: number,
  ): number;
  areasUnderCurves(keys: number, counts: number, size: number, areas: number): void;
  sumProbabilities(
    scores: number,
    labels: number,
    rows: number,
    classes: number,
    positive: number,
    sums: number,
  ): number;
}

/** How many rows have each key. A key is twice a bin of scores, plus 1 for rows of the positive class. */
export interface Histogram {
  /** Distinct and ascending. */
  keys: Uint32Array;
  counts: Float64Array;
}

/** Rows pass through the heap in pieces of this many values, which is more than a row can have classes. */
const CELLS = 2 ** 15;

const heap = new Heap<ScoringKernels>(wasm);
const [values, labelCells, output] = [heap.allocate(CELLS * 4), heap.allocate(CELLS * 2), heap.allocate(CELLS * 2)];
/** Fresh memory is zero, and only the pages that scores reach are ever touched. */
const wideKeyTable = heap.allocate(4 * 2 ** 19);
const FREE = heap.top;

function readHistogram(keys: number, counts: number, size: number): Histogram {
  heap.top = FREE;
  return { keys: heap.u32(keys, size).slice(), counts: heap.f64(counts, size).slice() };
}

/** Returns the addresses of the keys and the counts. */
function putHistogram({ keys, counts }: Histogram): [number, number] {
  const keyCells = heap.allocate(4 * (keys.length + 1));
  heap.u32(keyCells, keys.length).set(keys);
  return [keyCells, heap.put(counts)];
}

/** A call into the kernel would cost more than the work. */
function bestOfOneRow(scores: Float32Array, best: Int16Array): boolean {
  let winner = 0;
  for (let label = 0; label < scores.length; label++) {
    if (!Number.isFinite(scores[label])) return false;
    if (scores[label] > scores[winner]) winner = label;
  }
  best[0] = winner;
  return true;
}

/** Writes each row's class with the largest score, the first of equals, into `best`. False if a score is not finite. */
export function bestClasses(scores: Float32Array, classes: number, best: Int16Array): boolean {
  if (best.length === 1) return bestOfOneRow(scores, best);
  const step = Math.floor(CELLS / classes);
  for (let start = 0; start < best.length; start += step) {
    const rows = Math.min(step, best.length - start);
    heap.copyFloats(values, scores, start * classes, rows * classes);
    if (!heap.kernels.bestClasses(values, rows, classes, output)) return false;
    heap.copyOut(best, start, output, rows);
  }
  return true;
}

/** The histogram of the labelled rows' scores. Its bins are 2,048 times as wide unless it is `exact`. */
export function scoreHistogram(
  scores: Float32Array,
  labels: Int16Array,
  { classes, positive }: { classes: number; positive: number },
  exact: boolean,
): Histogram {
  const [keys, spare, counts] = [4, 4, 8].map((bytes) => heap.allocate(bytes * (labels.length + 1)));
  const step = Math.floor(CELLS / classes);
  let count = 0;
  for (let start = 0; start < labels.length; start += step) {
    const rows = Math.min(step, labels.length - start);
    heap.copyFloats(values, scores, start * classes, rows * classes);
    heap.copyLabels(labelCells, labels, start, rows);
    count += heap.kernels.scoreKeys(values, labelCells, rows, classes, positive, keys + 4 * count);
  }
  const size = exact
    ? heap.kernels.countExactKeys(keys, spare, count, counts)
    : heap.kernels.countWideKeys(keys, wideKeyTable, count, counts);
  return readHistogram(keys, counts, size);
}

/** The sum of two histograms, of which the first has the bins that `exact` asks for. Neither is changed. */
export function mergeHistograms(first: Histogram, second: Histogram, exact: boolean): Histogram {
  if (second.keys.length === 0) return first;
  const [secondKeys, secondCounts] = putHistogram(second);
  const secondSize = exact ? second.keys.length : heap.kernels.widenBins(secondKeys, secondCounts, second.keys.length);
  if (first.keys.length === 0) return readHistogram(secondKeys, secondCounts, secondSize);
  const room = first.keys.length + secondSize;
  const [keys, counts] = [heap.allocate(4 * room), heap.allocate(8 * room)];
  const size = heap.kernels.mergeCounts(
    ...putHistogram(first),
    first.keys.length,
    secondKeys,
    secondCounts,
    secondSize,
    keys,
    counts,
  );
  return readHistogram(keys, counts, size);
}

/** The key that a row of two classes has when the other class is the positive one. */
export function mirroredKey(key: number, exact: boolean): number {
  return heap.kernels.mirroredKey(key, exact);
}

/** ROC-AUC and average precision. Both are NaN unless there are rows of both sides. */
export function areasUnderCurves(histogram: Histogram): { rocAuc: number; prAuc: number } {
  heap.kernels.areasUnderCurves(...putHistogram(histogram), histogram.keys.length, output);
  heap.top = FREE;
  const [rocAuc, prAuc] = heap.f64(output, 2);
  return { rocAuc, prAuc };
}

/** The layout of the sums of `sumProbabilities`, which counts losses and probabilities in whole `units`. */
export const PROBABILITY_SUMS = { units: 2 ** 24, bins: 10, length: 2 + 3 * 10 };

/** Adds the labelled rows to `sums`. False if the scores of one of them are not probabilities. */
export function sumProbabilities(
  scores: Float32Array,
  labels: Int16Array,
  { classes, positive }: { classes: number; positive: number },
  sums: Float64Array,
): boolean {
  const step = Math.floor(CELLS / classes);
  heap.f64(output, sums.length).set(sums);
  for (let start = 0; start < labels.length; start += step) {
    const rows = Math.min(step, labels.length - start);
    heap.copyFloats(values, scores, start * classes, rows * classes);
    heap.copyLabels(labelCells, labels, start, rows);
    if (!heap.kernels.sumProbabilities(values, labelCells, rows, classes, positive, output)) return false;
  }
  heap.copyOut(sums, 0, output, sums.length);
  return true;
}

/** How many rows have a guess, how many of those have a label, and on how many the two agree. -1 is none. */
export function compareLabels(
  guesses: Int16Array,
  labels: Int16Array,
): { given: number; checked: number; correct: number } {
  const counts = { given: 0, checked: 0, correct: 0 };
  if (labels.length === 1) {
    const [guess, label] = [guesses[0], labels[0]];
    return guess < 0 ? counts : { given: 1, checked: +(label >= 0), correct: +(guess === label) };
  }
  for (let start = 0; start < labels.length; start += CELLS) {
    const rows = Math.min(CELLS, labels.length - start);
    heap.copyLabels(values, guesses, start, rows);
    heap.copyLabels(labelCells, labels, start, rows);
    heap.kernels.compareLabels(values, labelCells, rows, output);
    const found = heap.i32(output, 3);
    counts.given += found[0];
    counts.checked += found[1];
    counts.correct += found[2];
  }
  return counts;
}

/** How many of the labels are not -1. */
export function countLabelled(labels: Int16Array): number {
  if (labels.length > FEW) return compareLabels(labels, labels).given;
  let count = labels.length;
  for (let row = 0; row < labels.length; row++) count += labels[row] >> 15;
  return count;
}

/** Adds the labelled rows to a confusion matrix, actual class by predicted class. */
export function countPairs(predicted: Int16Array, labels: Int16Array, classes: number, matrix: Float64Array): void {
  if (classes !== 2) {
    for (let row = 0; row < labels.length; row++)
      if (labels[row] >= 0) matrix[labels[row] * classes + predicted[row]]++;
    return;
  }
  for (let start = 0; start < labels.length; start += CELLS) {
    const rows = Math.min(CELLS, labels.length - start);
    heap.copyLabels(values, predicted, start, rows);
    heap.copyLabels(labelCells, labels, start, rows);
    heap.kernels.countTwoClasses(values, labelCells, rows, output);
    for (const [cell, count] of heap.i32(output, 4).entries()) matrix[cell] += count;
  }
}
