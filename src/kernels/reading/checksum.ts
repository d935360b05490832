import { wasm } from '../generated/checksum.js';
import { Heap, padded } from '../memory/heap.js';

const STRIPE_BYTES = 64;
const WINDOW_BYTES = 65_536;

/** A fast hash of a byte stream that does not depend on how the stream is cut up. It is not cryptographic. */
export class Checksum {
  private readonly heap = new Heap<{ absorb(state: number, data: number, bytes: number): void }>(wasm);
  private readonly state = this.heap.put(new Uint32Array(STRIPE_BYTES / 4).fill(1));
  private readonly window = this.heap.allocate(WINDOW_BYTES);
  private filled = 0;

  add(values: ArrayBufferView): void {
    const window = this.heap.u8(this.window, WINDOW_BYTES);
    for (let done = 0; done < values.byteLength; ) {
      const count = Math.min(values.byteLength - done, WINDOW_BYTES - this.filled);
      window.set(new Uint8Array(values.buffer, values.byteOffset + done, count), this.filled);
      done += count;
      this.filled = (this.filled + count) % WINDOW_BYTES;
      if (this.filled === 0) this.heap.kernels.absorb(this.state, this.window, WINDOW_BYTES);
    }
  }

  /** The sixteen lanes, after the stream is padded with zeros to a whole stripe. */
  finish(): Uint32Array {
    this.heap.u8(this.window, WINDOW_BYTES).fill(0, this.filled);
    this.heap.kernels.absorb(this.state, this.window, padded(this.filled, STRIPE_BYTES));
    return this.heap.u32(this.state, STRIPE_BYTES / 4).slice();
  }
}
