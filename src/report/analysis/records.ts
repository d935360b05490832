/** A run's records along the stream: its batches, windows and alarms. */
import type { BatchRecord, RunResult, WindowRecord } from '../../core/result.js';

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

/** A run's windows, without a last one that is less than half full. Its few rows would show as a sudden jump. */
export function comparableWindows({ windows }: RunResult): WindowRecord[] {
  return windows.filter(({ rows }, at) => at < windows.length - 1 || 2 * rows >= windows[0].rows);
}

/** How many rows had arrived when each drift alarm was raised. */
export function alarmRows({ summary }: RunResult): number[] {
  return summary.detection.alarms.map((row) => row + 1);
}
