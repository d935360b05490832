import { wasm } from '../generated/distances.js';
import { Heap } from '../memory/heap.js';

type Address = number;

/** The exports of `assembly/distances.ts`, where each is explained. */
interface DistanceKernels {
  scaleRows(
    values: Address,
    width: number,
    rows: number,
    inputs: Address,
    count: number,
    pitch: number,
    scaled: Address,
  ): void;
  whitenRows(scaled: Address, rows: number, count: number, pitch: number, matrix: Address): void;
  squaredDistances(
    embedded: Address,
    rows: number,
    count: number,
    pitch: number,
    points: Address,
    stride: number,
    squares: Address,
  ): void;
  sumOfRoots(squares: Address, rows: number, columns: number, stride: number): number;
  gramMatrix(vectors: Address, count: number, length: number, matrix: Address): void;
  extendFactor(factor: Address, factored: number, size: number): void;
  invertFactor(factor: Address, size: number, pitch: number, inverse: Address, scratch: Address): void;
  solve(factor: Address, size: number, vectors: Address, count: number): void;
  toMatern(squares: Address, count: number, rate: number): void;
  setMembers(
    classes: number,
    points: Address,
    labels: Address,
    stored: number,
    decay: number,
    coefficients: Address,
    ridgeOffsets: Address,
    means: Address,
    meanOffsets: Address,
    precision: number,
  ): void;
  predictMembers(
    embedded: Address,
    rows: number,
    count: number,
    pitch: number,
    probabilities: Address,
    nearestSquares: Address,
    scratch: Address,
  ): void;
  toSimilarities(squares: Address, count: number, rate: number): void;
  coverRows(squares: Address, rows: number, stride: number, nearest: Address): void;
  coverageGain(similarities: Address, stride: number, uncertainties: Address, covered: Address): number;
  pickByCoverage(
    similarities: Address,
    rows: number,
    stride: number,
    uncertainties: Address,
    covered: Address,
    count: number,
    picks: Address,
    bounds: Address,
  ): void;
}

export type DistanceHeap = Heap<DistanceKernels>;

/** Arrays stay in the heap between calls, until they fill this much of it. */
const PLACED_BYTES = 2 ** 21;

let heap: DistanceHeap | undefined;
let placed = new WeakMap<ArrayBufferView, Address>();

/**
 * Runs `work` with the addresses of some arrays, and then frees what it allocated. Those arrays are copied to the heap
 * only once, which matters when rows come one at a time, so a change must be made in both copies. Calls must not be nested.
 */
export function withArrays<T>(arrays: ArrayBufferView[], work: (heap: DistanceHeap, addresses: Address[]) => T): T {
  heap ??= new Heap(wasm);
  const own = heap;
  if (own.top > PLACED_BYTES && !arrays.every((array) => placed.has(array))) {
    own.reset();
    placed = new WeakMap();
  }
  const addresses = arrays.map((array) => {
    let address = placed.get(array);
    if (address === undefined) {
      address = own.put(array);
      placed.set(array, address);
    }
    return address;
  });
  const top = own.top;
  const result = work(own, addresses);
  own.top = top;
  return result;
}
