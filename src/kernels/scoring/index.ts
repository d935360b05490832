import { wasm } from '../generated/scoring.js';
import { copyCells } from '../memory/copy.js';
import { Heap } from '../memory/heap.js';

/** The exports of `assembly/scoring.ts`, where they are described. */
interface ScoringKernels {
  bestClasses(scores: number, rows: number, classes: number, best: number): number;
  compareLabels(guesses: number, labels: number, rows: number, counts: number): void;
  scoreKeys(
    scores: number,
    labels: number,
    rows: number,
    classes: number,
    positive: number,
    coarse: boolean,
    keys: number,
  ): number;
  countKeys(keys: number, spare: number, count: number, exact: boolean, counts: number): number;
  mergeCounts(
    firstKeys: number,
    firstCounts: number,
    firstSize: number,
    secondKeys: number,
    secondCounts: number,
    secondSize: number,
    exact: boolean,
    keys: number,
    counts: number,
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
const FREE = heap.top;

function copyLabels(address: number, labels: Int16Array, start: number, rows: number): void {
  copyCells(heap.i16(address, rows), 0, labels, start, rows);
}

function readHistogram(keys: number, counts: number, size: number): Histogram {
  heap.top = FREE;
  return { keys: heap.u32(keys, size).slice(), counts: heap.f64(counts, size).slice() };
}

/** Writes each row's class with the largest score, the first of equals, into `best`. False if a score is not finite. */
export function bestClasses(scores: Float32Array, classes: number, best: Int16Array): boolean {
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
  { classes, positive, aucBins }: { classes: number; positive: number; aucBins: 'fine' | 'coarse' },
  exact: boolean,
): Histogram {
  const [keys, spare, counts] = [4, 4, 8].map((bytes) => heap.allocate(bytes * (labels.length + 1)));
  const step = Math.floor(CELLS / classes);
  let count = 0;
  for (let start = 0; start < labels.length; start += step) {
    const rows = Math.min(step, labels.length - start);
    heap.copyFloats(values, scores, start * classes, rows * classes);
    copyLabels(labelCells, labels, start, rows);
    count += heap.kernels.scoreKeys(
      values,
      labelCells,
      rows,
      classes,
      positive,
      aucBins === 'coarse',
      keys + 4 * count,
    );
  }
  return readHistogram(keys, counts, heap.kernels.countKeys(keys, spare, count, exact, counts));
}

/** The sum of two histograms, of which the first has the bins that `exact` asks for. Neither is changed. */
export function mergeHistograms(first: Histogram, second: Histogram, exact: boolean): Histogram {
  if (second.keys.length === 0) return first;
  const room = first.keys.length + second.keys.length;
  const [keys, counts] = [heap.allocate(4 * room), heap.allocate(8 * room)];
  const size = heap.kernels.mergeCounts(
    heap.put(first.keys),
    heap.put(first.counts),
    first.keys.length,
    heap.put(second.keys),
    heap.put(second.counts),
    second.keys.length,
    exact,
    keys,
    counts,
  );
  return readHistogram(keys, counts, size);
}

/** The histogram of a table with two counts for each coarse bin of the second score minus the first, by true class. */
export function histogramOfTable(table: Uint32Array, positive: number): Histogram {
  const cells = positive === 1 ? table : table.toReversed();
  const used = Uint32Array.from(cells.keys()).filter((cell) => cells[cell] > 0);
  return {
    keys: used.map((cell) => ((cell >> 1) << 12) | (cell & 1)),
    counts: Float64Array.from(used, (cell) => cells[cell]),
  };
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
    copyLabels(values, guesses, start, rows);
    copyLabels(labelCells, labels, start, rows);
    heap.kernels.compareLabels(values, labelCells, rows, output);
    const found = heap.i32(output, 3);
    counts.given += found[0];
    counts.checked += found[1];
    counts.correct += found[2];
  }
  return counts;
}
