import type { Job } from '../../engines/engine.js';
import { answerJobs } from './jobs.js';

/** Smaller arrays are cheaper to copy than to move. */
const MOVED_BYTES = 16_384;

function collectLargeBuffers(value: unknown, found: Set<ArrayBufferLike>): Set<ArrayBufferLike> {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength >= MOVED_BYTES && value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) collectLargeBuffers(item, found);
  }
  return found;
}

/** The entry of a pool thread. */
export default async function work(jobs: Job[]): Promise<unknown> {
  const { move, transferableSymbol, valueSymbol } = await import('piscina');
  const reply = await answerJobs(jobs);
  return move({ [transferableSymbol]: [...collectLargeBuffers(reply, new Set())], [valueSymbol]: reply } as never);
}
