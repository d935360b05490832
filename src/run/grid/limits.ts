/** A grid's result is held in memory and saved as one JSON text, which JavaScript limits to about 500 MB. */
import { MOST_RECORDS } from '../../core/result/constants.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { USUAL_WINDOWS } from '../execution/plan.js';
import type { Cell } from './request.js';

const MOST_RUNS = 20_000;
const MOST_BATCH_RECORDS = 600_000;
/** Windows of the default size add at most this many records. */
const MOST_DEFAULT_WINDOWS = 200_000;
/** The default batch size gives about this many batches. */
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

export function batchRecordsOf({ protocol: { batchSize, window } }: Cell, rows: number): number {
  const records = (size: number): number => Math.min(MOST_RECORDS, Math.ceil(rows / size));
  return (batchSize ? records(batchSize) : USUAL_BATCHES) + (window ? records(window) : 0);
}

/** How many windows the default size gives each run. A very large grid has fewer than usual. */
export function defaultWindows(runs: number): number {
  return Math.min(USUAL_WINDOWS, MOST_DEFAULT_WINDOWS / runs);
}

export function checkRecords(records: number): void {
  check(records, MOST_BATCH_RECORDS, 'batches and windows to record');
}
