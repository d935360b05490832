import type { TrainingSet } from './training-set.js';

/** Two weights or gains this close count as equal. */
export const TOLERANCE = 1e-6;

/** The rows of a training set that reach a node. A row weighs less than 1 below a test whose value it lacks. */
export interface NodeRows {
  rows: number[];
  weights: number[];
}

/** A numeric test sends values up to its threshold to branch 0 and others to 1. A nominal one has a branch per category. */
export interface SplitTest {
  feature: number;
  /** NaN for a nominal feature. */
  threshold: number;
  branches: number;
}

/** The best test on one feature. */
export interface CandidateSplit {
  feature: number;
  gain: number;
  ratio: number;
  /** NaN for a nominal feature. */
  midpoint: number;
}

/** A node while the tree is grown and pruned. A leaf has no test and no children. */
export interface C45Node {
  /** Weight per class. Empty where no row arrives. */
  counts: number[];
  weight: number;
  /** Of the whole subtree: errors on the training rows while growing, estimated errors once pruned. */
  errors: number;
  test: SplitTest | undefined;
  children: C45Node[];
}

/** The branch that a value takes, or -1 when it is missing or no declared category. */
export function branchOf(value: number, threshold: number, branches: number): number {
  if (value <= threshold) return 0;
  if (value > threshold) return 1;
  return value < branches ? value | 0 : -1;
}

export function wholeSample({ size }: TrainingSet): NodeRows {
  const sample: NodeRows = { rows: [], weights: [] };
  for (let row = 0; row < size; row++) add(sample, row, 1);
  return sample;
}

function add(sample: NodeRows, row: number, weight: number): void {
  sample.rows.push(row);
  sample.weights.push(weight);
}

/** A leaf for the sample and for `earlier` counts, if there are any. */
export function leafOf({ labels, layout }: TrainingSet, { rows, weights }: NodeRows, earlier: number[] = []): C45Node {
  const counts = earlier.slice();
  if (rows.length > 0) while (counts.length < layout.classes) counts.push(0);
  for (let at = 0; at < rows.length; at++) counts[labels[rows[at]]] += weights[at];
  let weight = 0;
  let largest = 0;
  for (let label = 0; label < counts.length; label++) {
    weight += counts[label];
    largest = Math.max(largest, counts[label]);
  }
  return { counts, weight, errors: weight - largest, test: undefined, children: [] };
}

/** A sample per branch. A row without the value goes down every branch that has rows, in proportion to their weight. */
export function divide({ columns, size }: TrainingSet, { rows, weights }: NodeRows, test: SplitTest): NodeRows[] {
  const { feature, threshold, branches } = test;
  const parts: NodeRows[] = [];
  while (parts.length < branches) parts.push({ rows: [], weights: [] });
  const unknown: number[] = [];
  for (let at = 0; at < rows.length; at++) {
    const branch = branchOf(columns[feature * size + rows[at]], threshold, branches);
    if (branch < 0) unknown.push(at);
    else add(parts[branch], rows[at], weights[at]);
  }
  if (unknown.length === 0) return parts;
  const known = parts.map((part) => part.weights.reduce((total, weight) => total + weight, 0));
  const allKnown = known.reduce((total, weight) => total + weight);
  parts.forEach((part, branch) => {
    const share = allKnown > 0 ? known[branch] / allKnown : 1 / branches;
    if (share > 0) for (const at of unknown) add(part, rows[at], weights[at] * share);
  });
  return parts;
}

let table = new Float64Array(0);

/** A table of `term` for the whole numbers up to at least `most`. `term` uses the table once it exists. */
export function wholeTerms(most: number): Float64Array {
  if (table.length <= most) {
    table = new Float64Array(2 * most + 1);
    for (let count = 2; count < table.length; count++) table[count] = count * Math.log2(count);
  }
  return table;
}

/** w log2 w. The entropy of some weights, times their sum, is the term of the sum minus the terms of the weights. */
export function term(weight: number): number {
  const whole = weight | 0;
  if (whole === weight && whole >>> 0 < table.length) return table[whole];
  return weight < TOLERANCE ? 0 : weight * Math.log2(weight);
}

/** The rows without a value count as one more branch. */
export function gainRatio(gain: number, weight: number, known: number, branchTerms: number): number {
  const information = term(weight) - branchTerms - term(weight - known);
  return information < TOLERANCE ? 0 : (gain * weight) / information;
}
