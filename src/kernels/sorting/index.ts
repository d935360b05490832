import { wasm } from '../generated/sorting.js';
import { Heap } from '../memory/heap.js';

let shared: Heap<{ sortFloats(values: number, spare: number, count: number): void }> | undefined;

/** Sorts values that are not NaN in place, several times as fast as their own `sort` does, and returns them. */
export function sortFloats(values: Float32Array): Float32Array {
  shared ??= new Heap(wasm);
  shared.reset();
  const address = shared.put(values);
  shared.kernels.sortFloats(address, shared.allocate(values.byteLength), values.length);
  shared.copyOut(values, 0, address, values.length);
  return values;
}
