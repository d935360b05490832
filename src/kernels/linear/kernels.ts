import { wasm } from '../generated/linear.js';
import { Heap } from '../memory/heap.js';

type Procedure = (...addressesAndSizes: number[]) => void;
type Measure = (...addressesAndSizes: number[]) => number;

/** The exports of `assembly/linear.ts`, where their parameters are described. */
interface LinearKernels {
  addGram: Procedure;
  addHistograms: Procedure;
  addMultiple: Procedure;
  addMultiple32: Procedure;
  addNoise: Procedure;
  addStrided: Procedure;
  addSymmetricProduct: Procedure;
  agreeOnClass: Procedure;
  cholesky: Measure;
  columnSums: Procedure;
  countHits: Procedure;
  encodeRows: Procedure;
  expandRow: Procedure;
  fixedGainStep: Procedure;
  infer: Procedure;
  placeHyperplanes: Procedure;
  project: Procedure;
  rankOneUpdate: Procedure;
  rewardWalk: Measure;
  solve: Procedure;
  tallyFiring: Procedure;
  transposeProduct: Procedure;
  weighResiduals: Procedure;
  widenRanges: Procedure;
}

export type LinearHeap = Heap<LinearKernels>;

export function newLinearHeap(): LinearHeap {
  return new Heap(wasm);
}

let scratch: LinearHeap | undefined;

/** This thread's shared heap, emptied: whatever the last caller built in it is gone. */
export function scratchHeap(): LinearHeap {
  scratch ??= newLinearHeap();
  scratch.reset();
  return scratch;
}
