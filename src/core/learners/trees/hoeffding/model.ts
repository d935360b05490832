import { argmax } from '../../../support/arrays.js';
import type { TreeOptions } from '../options.js';
import { type CellLayout, logJoint } from './observations.js';

/** A node's integers. A leaf has 0 for `FIRST_CHILD`; the children of a split lie side by side from there. */
export const FIRST_CHILD = 0;
export const FEATURE = 1;
/** The branch for a missing value: the one that had the most rows. */
export const FALLBACK = 2;
/** Where a leaf's cells begin, or `NO_CELLS` until its first label. */
export const FIRST_CELL = 3;
export const LINKS = 4;
export const NO_CELLS = -1;

/** A node's real numbers. */
export const THRESHOLD = 0;
export const LABELS_SINCE_ATTEMPT = 1;
/** How much more often naive Bayes has been right at this leaf than the majority class. */
export const BAYES_LEAD = 2;
/** One count for each class follows. A leaf's counts start from what its parent's split expected. */
export const COUNTS = 3;

/**
 * A whole tree in three arrays, with node 0 as the root. They lie in shared memory, so that other threads can predict
 * without a copy. Each has spare room at its end.
 */
export interface TreeModel {
  layout: CellLayout;
  nodes: number;
  cellsUsed: number;
  links: Int32Array;
  numbers: Float64Array;
  cells: Float64Array;
}

/** The array itself if it has `length` entries. Otherwise a longer copy in shared memory. */
export function withRoom<T extends Int32Array | Float64Array>(array: T, length: number): T {
  if (length <= array.length) return array;
  const buffer = new SharedArrayBuffer(Math.max(length, Math.ceil(1.5 * array.length)) * array.BYTES_PER_ELEMENT);
  const longer = new (array.constructor as new (buffer: SharedArrayBuffer) => T)(buffer);
  longer.set(array);
  return longer;
}

/** Where a node's real numbers begin. */
export function numbersOf({ layout }: TreeModel, node: number): number {
  return node * (COUNTS + layout.classes);
}

export function addLeaf(model: TreeModel, counts: number[]): void {
  const node = model.nodes++;
  model.links = withRoom(model.links, model.nodes * LINKS);
  model.numbers = withRoom(model.numbers, numbersOf(model, model.nodes));
  model.links[node * LINKS + FIRST_CELL] = NO_CELLS;
  model.numbers.set(counts, numbersOf(model, node) + COUNTS);
}

/** A tree of one leaf that has seen nothing. */
export function newModel(layout: CellLayout): TreeModel {
  const [links, numbers, cells] = [new Int32Array(0), new Float64Array(0), new Float64Array(0)];
  const model = { layout, nodes: 0, cellsUsed: 0, links, numbers, cells };
  addLeaf(model, []);
  return model;
}

/** The same tree without the spare room, and without a copy. */
export function trimmed(model: TreeModel): TreeModel {
  return {
    ...model,
    links: model.links.subarray(0, model.nodes * LINKS),
    numbers: model.numbers.subarray(0, numbersOf(model, model.nodes)),
    cells: model.cells.subarray(0, model.cellsUsed),
  };
}

/** The leaf that the row at `values[start]` reaches. */
export function leafFor({ layout, links, numbers }: TreeModel, values: Float32Array, start: number): number {
  const { categories, classes } = layout;
  let node = 0;
  for (let child = links[FIRST_CHILD]; child > 0; child = links[node * LINKS + FIRST_CHILD]) {
    const feature = links[node * LINKS + FEATURE];
    const value = values[start + feature];
    const branch = categories[feature] > 0 ? value | 0 : +(value > numbers[node * (COUNTS + classes) + THRESHOLD]);
    node = child + (Number.isNaN(value) ? links[node * LINKS + FALLBACK] : branch);
  }
  return node;
}

/** Each class's score for the latest row. */
let classScores = new Float64Array(0);

/** The likeliest class at a leaf that has cells. It leaves each class's log probability in `classScores`. */
export function naiveBayes(model: TreeModel, leaf: number, values: Float32Array, start: number): number {
  const { layout, numbers, cells } = model;
  if (classScores.length < layout.classes) classScores = new Float64Array(layout.classes);
  const counts = numbersOf(model, leaf) + COUNTS;
  const firstCell = model.links[leaf * LINKS + FIRST_CELL];
  for (let label = 0; label < layout.classes; label++) {
    const prior = numbers[counts + label];
    const first = firstCell + label * layout.cellsPerClass;
    classScores[label] = prior > 0 ? logJoint(layout, cells, first, values, start, prior) : Number.NEGATIVE_INFINITY;
  }
  return argmax(classScores, 0, layout.classes);
}

/** Rows x classes probabilities. */
export function predictRows(
  model: TreeModel,
  leafPrediction: TreeOptions['leafPrediction'],
  values: Float32Array,
  rows: number,
): Float32Array {
  const { links, numbers } = model;
  const { classes, offsets } = model.layout;
  const scores = new Float32Array(rows * classes);
  for (let row = 0; row < rows; row++) {
    const leaf = leafFor(model, values, row * offsets.length);
    const at = numbersOf(model, leaf);
    const useBayes = leafPrediction === 'adaptive' ? numbers[at + BAYES_LEAD] >= 0 : leafPrediction === 'naive-bayes';
    let weights = numbers;
    let first = at + COUNTS;
    if (useBayes && links[leaf * LINKS + FIRST_CELL] !== NO_CELLS) {
      const best = naiveBayes(model, leaf, values, row * offsets.length);
      weights = classScores;
      first = 0;
      const largest = weights[best];
      for (let label = 0; label < classes; label++) weights[label] = Math.exp(weights[label] - largest);
    }
    let total = 0;
    for (let label = 0; label < classes; label++) total += weights[first + label];
    for (let label = 0; label < classes; label++) {
      scores[row * classes + label] = total > 0 ? weights[first + label] / total : 1 / classes;
    }
  }
  return scores;
}
