import { wasm } from '../generated/scoring.js';
import { copyCells } from '../memory/copy.js';
import { Heap } from '../memory/heap.js';

/** The exports of `assembly/scoring.ts`, where they are described. */
interface ScoringKernels {
  bestClasses(scores: number, rows: number, classes: number, best: number): number;
  marginBins(scores: number, rows: number, bins: number): void;
  marginBinCount(): number;
  compareLabels(guesses: number, labels: number, rows: number, counts: number): void;
}

/** More than a row can have classes. Its views are made once, since batches of one row would spend their time on that. */
const CELLS = 2 ** 15;

const heap = new Heap<ScoringKernels>(wasm);
const [input, first, second] = [heap.allocate(CELLS * 4), heap.allocate(CELLS * 4), heap.allocate(CELLS * 4)];
const [best, bins] = [heap.i32(first, CELLS), heap.i32(second, CELLS)];
const [guessCells, labelCells] = [heap.i16(input, CELLS), heap.i16(second, CELLS)];

export const MARGIN_BINS: number = heap.kernels.marginBinCount();

/**
 * Counts each labelled row in `confusion`, by actual and best class, and for two classes in `ranking`, by the bin of
 * its margin and its class. Returns how many rows were right, or -1 if a score is not finite.
 */
export function countPredictions(
  scores: Float32Array,
  labels: Int16Array,
  confusion: Float64Array,
  ranking?: Uint32Array,
): number {
  const classes = scores.length / labels.length;
  const step = Math.floor(CELLS / classes);
  const [predicted, margins] = [best, bins];
  let correct = 0;
  for (let start = 0; start < labels.length; start += step) {
    const rows = Math.min(step, labels.length - start);
    heap.copyFloats(input, scores, start * classes, rows * classes);
    if (!heap.kernels.bestClasses(input, rows, classes, first)) return -1;
    if (ranking) heap.kernels.marginBins(input, rows, second);
    for (let row = 0; row < rows; row++) {
      const label = labels[start + row];
      if (label < 0) continue;
      confusion[label * classes + predicted[row]]++;
      correct += ((label ^ predicted[row]) - 1) >>> 31;
      if (ranking) ranking[2 * margins[row] + label]++;
    }
  }
  return correct;
}

/** How many rows have a guess, how many of those have a label, and on how many the two agree. -1 is none. */
export function compareLabels(
  guesses: Int16Array,
  labels: Int16Array,
): { given: number; checked: number; correct: number } {
  const counts = { given: 0, checked: 0, correct: 0 };
  for (let start = 0; start < labels.length; start += CELLS) {
    const rows = Math.min(CELLS, labels.length - start);
    copyCells(guessCells, 0, guesses, start, rows);
    copyCells(labelCells, 0, labels, start, rows);
    heap.kernels.compareLabels(input, second, rows, first);
    counts.given += best[0];
    counts.checked += best[1];
    counts.correct += best[2];
  }
  return counts;
}
