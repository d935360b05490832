import { concatenate } from '../../support/arrays.js';
import type { PartitionedBatch } from '../../task.js';

/** A sample is read in at most this many runs of consecutive rows, since each run is one read from disk. */
const MOST_RUNS = 16;
/** A batch of at most this many rows is read whole. */
const SMALL_BATCH = 256;

/** About `count` rows of a batch, evenly spread, in order. Which they are depends only on the two sizes. */
export function sampleRows(batch: PartitionedBatch, width: number, count: number): Float32Array {
  if (count >= batch.rows) return batch.features();
  const runs = Math.min(count, MOST_RUNS);
  const rows = Math.floor(count / runs);
  const read = (run: number): Float32Array => {
    const start = Math.floor((run * batch.rows) / runs);
    const few = batch.rows > SMALL_BATCH ? batch.readRows?.(start, rows) : undefined;
    return few ?? batch.features().subarray(start * width, (start + rows) * width);
  };
  return concatenate(Array.from({ length: runs }, (_, run) => read(run)));
}
