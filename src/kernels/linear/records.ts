import type { Address, LinearHeap } from './kernels.js';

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
