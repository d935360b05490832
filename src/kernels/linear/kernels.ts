import { wasm } from '../generated/linear.js';
import { Heap } from '../memory/heap.js';

/** A place in a heap. */
export type Address = number;
/** A boolean as WebAssembly passes it. */
export type Flag = 0 | 1;

/** The exports of `assembly/linear.ts`, where each is described. `rows` and `solver` are addresses of records. */
export interface LinearKernels {
  encodeRows(rows: Address, source: Address, first: number, count: number): void;
  addEncodedSums(rows: Address, first: number, count: number, sums: Address): void;
  expandRow(rows: Address, row: number, target: Address): void;
  addNoise(rows: Address, count: number, deviations: Address, normals: Address, seed: number): void;
  addDecayedSums(
    rows: Address,
    from: number,
    count: number,
    decay: number,
    kept: number,
    total: number,
    means: Address,
  ): void;
  addHistograms(
    rows: Address,
    from: number,
    count: number,
    step: number,
    bins: number,
    reach: number,
    counts: Address,
    hotCounts: Address,
  ): void;
  placePlane(matrix: Address, inputs: number, column: number, plane: Address): void;
  project(
    rows: Address,
    from: number,
    count: number,
    steps: number,
    matrix: Address,
    columns: number,
    out: Address,
  ): void;
  unpackQuads(quads: Address, quadStep: number, columns: number, steps: number, out: Address, outStep: number): void;
  subtractFromTargets(outputs: Address, count: number, classes: number, labels: Address): void;
  addNormalEquations(
    rows: Address,
    from: number,
    count: number,
    weights: Address,
    errors: Address,
    solvers: Address,
    solverCount: number,
    scratch: Address,
  ): void;
  stepSolver(solver: Address, decay: number): Flag;
  addToPool(solver: Address, information: Address, weights: Address, share: number): void;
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

/** Writes a record for the kernels. Its fields are whole numbers, in the order of the AssemblyScript class. */
export function putRecord(heap: LinearHeap, fields: Record<string, number>): Address {
  const values = Object.values(fields);
  const address = heap.allocate(values.length * 4);
  heap.u32(address, values.length).set(values);
  return address;
}

/** A view of a heap that is made once, and again only after the heap has grown. It must not be empty. */
export function lastingView<View extends { length: number }>(make: () => View): () => View {
  let view: View | undefined;
  return () => {
    if (!view?.length) view = make();
    return view;
  };
}
