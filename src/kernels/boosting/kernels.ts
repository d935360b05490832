import { wasm } from '../generated/boosting.js';
import { Heap } from '../memory/heap.js';

type Address = number;

/** The exports of `assembly/boosting.ts`, where each is explained. */
export interface BoostingKernels {
  setShape(outputs: number, lanes: number, mostLeaves: number): void;
  seedRandom(seed: number): void;
  setClassWeights(weights: Address): void;
  binNumbers(values: Address, width: number, rows: number, edges: Address, size: number, bins: Address): void;
  binCategories(values: Address, width: number, rows: number, table: Address, size: number, bins: Address): void;
  /** Returns the bytes of `workspace` that it needs. */
  setGrowth(
    bins: Address,
    stride: number,
    columnTable: Address,
    columns: number,
    statistics: Address,
    l2: number,
    fewestRows: number,
    workspace: Address,
  ): number;
  /** Returns the number of rows in the sample. */
  sampleRows(
    probabilities: Address,
    labels: Address,
    rows: number,
    certainAbove: number,
    sample: Address,
    flags: Address,
    statistics: Address,
  ): number;
  growTree(tree: Address, sample: Address, rows: number, drawnColumns: number): void;
  routeRows(tree: Address, bins: Address, stride: number, rows: number, rowLeaves: Address): void;
  fitLeaves(
    tree: Address,
    rowLeaves: Address,
    probabilities: Address,
    labels: Address,
    rows: number,
    rate: number,
    l2: number,
    sums: Address,
  ): void;
  addLeafValues(tree: Address, rowLeaves: Address, rows: number, scores: Address): void;
  addTreesToRow(trees: Address, count: number, bins: Address, stride: number, scores: Address): void;
  toProbabilities(scores: Address, rows: number, probabilities: Address): void;
}

export type BoostingHeap = Heap<BoostingKernels>;

export function newBoostingHeap(): BoostingHeap {
  return new Heap(wasm);
}
