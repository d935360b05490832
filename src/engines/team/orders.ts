import type { Job } from '../../core/engine.js';

/** What the main thread asks of a host. Only `run` and `call` are answered, each with a `Reply`. */
export type Order =
  | { type: 'run'; jobs: Job[] }
  /** Creates the host's part of a group of residents. If that fails, the group's first call reports it. */
  | { type: 'keep'; group: number; kind: string; setups: unknown[] }
  | { type: 'call'; group: number; method: string; inputs: unknown[] }
  | { type: 'free'; group: number }
  | { type: 'leave' };

/** Smaller arrays are cheaper to copy than to move. */
const MOVED_BYTES = 16_384;

/** The buffers in a job's output that are moved to the caller. */
export function largeBuffers(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength >= MOVED_BYTES && value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) largeBuffers(item, found);
  }
  return found;
}
