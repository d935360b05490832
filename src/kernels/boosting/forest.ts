import { padded } from '../memory/heap.js';
import type { BinnedColumn } from './bins.js';
import type { BoostingHeap } from './kernels.js';

/** Boosted trees. Plain data, and never changed. */
export interface Forest {
  classes: number;
  columns: BinnedColumn[];
  /** The scores before the first tree. */
  start: Float32Array;
  rounds: number;
  /** The most leaves of a tree. */
  leaves: number;
  /** In the layout that `assembly/boosting/tree.ts` describes. */
  trees: Uint8Array;
}

const SPLIT_BYTES = 12;

/** The scores kept for a row: one for two classes, else one per class, padded to whole vectors. */
export function lanesFor(classes: number): number {
  return classes === 2 ? 1 : padded(classes, 4);
}

export function treeBytes(classes: number, leaves: number): number {
  return leaves * (SPLIT_BYTES + 4 * lanesFor(classes));
}

export function setShape({ kernels }: BoostingHeap, classes: number, leaves: number): void {
  kernels.setShape(classes === 2 ? 1 : classes, lanesFor(classes), leaves);
}

/** Fills a matrix with copies of one row. */
export function repeatRow(row: Float32Array, matrix: Float32Array): void {
  matrix.set(row);
  for (let filled = row.length; filled < matrix.length; filled *= 2) matrix.copyWithin(filled, 0, filled);
}
