import { wasm } from '../generated/checksum.js';
import { Heap } from '../memory/heap.js';

const STRIPE_BYTES = 64;
const WINDOW_BYTES = 65_536;
const HELD_COUNT = 2 * STRIPE_BYTES;

/** A checksum's state: its sixteen lanes, the bytes that do not yet fill a stripe, and how many those are. */
export const CHECKSUM_BYTES = HELD_COUNT + 1;

interface Kernels {
  absorb(lanes: number, data: number, bytes: number): void;
}

let heap: Heap<Kernels> | undefined;

/**
 * Starts a fast hash of a byte stream, which does not depend on how the stream is cut up. It is not cryptographic.
 * The state is the caller's, so threads can take turns at one in shared memory.
 */
export function startChecksum(state: Uint8Array): void {
  state.fill(0).set(new Uint8Array(new Uint32Array(STRIPE_BYTES / 4).fill(1).buffer));
}

export function addToChecksum(state: Uint8Array, values: ArrayBufferView): void {
  heap ??= new Heap(wasm);
  heap.reset();
  const [lanes, data] = [heap.put(state.subarray(0, STRIPE_BYTES)), heap.allocate(WINDOW_BYTES)];
  const window = heap.u8(data, WINDOW_BYTES);
  let held = state[HELD_COUNT];
  window.set(state.subarray(STRIPE_BYTES, STRIPE_BYTES + held));
  for (let done = 0; done < values.byteLength; ) {
    const count = Math.min(values.byteLength - done, WINDOW_BYTES - held);
    window.set(new Uint8Array(values.buffer, values.byteOffset + done, count), held);
    const filled = held + count;
    [done, held] = [done + count, filled % STRIPE_BYTES];
    heap.kernels.absorb(lanes, data, filled - held);
    window.copyWithin(0, filled - held, filled);
  }
  state.set(heap.u8(lanes, STRIPE_BYTES));
  state.set(window.subarray(0, held), STRIPE_BYTES);
  state[HELD_COUNT] = held;
}

/** The lanes, after the stream is padded with zeros to a whole stripe. */
export function finishChecksum(state: Uint8Array): Uint8Array {
  addToChecksum(state, new Uint8Array((STRIPE_BYTES - state[HELD_COUNT]) % STRIPE_BYTES));
  return state.slice(0, STRIPE_BYTES);
}
