/** A grid's result is held in memory and saved as one JSON text, which JavaScript limits to about 500 MB. */
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import type { Cell } from './request.js';

const MOST_RUNS = 20_000;
const MOST_BATCH_RECORDS = 600_000;
const RECORDS_PER_RUN = 2000;
/** A batch size that is left to the stream gives about this many batches. */
const USUAL_BATCHES = 100;

function check(count: number, most: number, what: string): void {
  if (count <= most) return;
  throw new UserError(
    `The grid has ${whole(count)} ${what} or more, and the limit is ${whole(most)}.`,
    'several smaller grids',
  );
}

export function checkRuns(runs: number): void {
  check(runs, MOST_RUNS, 'runs');
}

export function batchRecordsOf({ protocol: { batchSize } }: Cell, rows: number): number {
  return batchSize === undefined ? USUAL_BATCHES : Math.min(RECORDS_PER_RUN, Math.ceil(rows / batchSize));
}

export function checkRecords(records: number): void {
  check(records, MOST_BATCH_RECORDS, 'batches to record');
}
