import type { BatchRecord, RunResult } from '../../core/result.js';

/** A record with its first row, counted from 0, and the number of the last batch that it holds, counted from 1. */
export type PlacedBatch = BatchRecord & { start: number; number: number };

export function placedBatches({ batches }: RunResult): PlacedBatch[] {
  let [rows, number] = [0, 0];
  return batches.map((batch) => {
    rows += batch.rows;
    number += batch.batches;
    return { ...batch, start: rows - batch.rows, number };
  });
}

/**
 * How many rows had arrived when each drift alarm was raised. Results of 0.1.0 record only the batch whose training
 * raised it. That training came `delay` batches after the batch's end.
 */
export function alarmRows(run: RunResult): number[] {
  const late = run.protocol.delay * run.protocol.batchSize;
  return (
    run.summary.detection?.alarms.map((row) => row + 1) ??
    placedBatches(run).flatMap(({ start, rows, events }) =>
      events.drifts > 0 ? Math.min(run.stream.rows, start + rows + late) : [],
    )
  );
}
