import { MessageChannel, type MessagePort } from 'node:worker_threads';

/** Smaller buffers may be shared with others, and cost the collector little. */
const LARGE_BYTES = 2 ** 17;

let drain: MessagePort | undefined;

/**
 * Frees a large buffer that nothing will use again, by sending it to a closed port. Otherwise the garbage collector
 * would run in full after every few dozen megabytes.
 */
export function release(buffer: ArrayBufferLike): void {
  if (!(buffer instanceof ArrayBuffer) || buffer.byteLength < LARGE_BYTES) return;
  if (!drain) {
    drain = new MessageChannel().port1;
    drain.close();
  }
  drain.postMessage(null, [buffer]);
}
