/** Compares a learner's drift alarms with the rows at which the concept is known to change. */
import { defined } from '../../metrics/registry.js';
import { MOST_RECORDS } from '../../result/constants.js';
import type { RunSummary } from '../../result.js';
import { countBelow } from '../../support/arrays.js';

/** Plain data. */
export interface Detection {
  /** Ascending. Absent when they are not known. */
  drifts?: number[];
  alarms: number[];
  /** For each alarm, the columns that moved. Absent until an alarm names some. */
  columns?: string[][];
  /** The last drift that was detected, as a place in `drifts`. */
  latest: number;
  detected: number;
  totalDelay: number;
  falseAlarms: number;
}

/** Only the drifts from `firstRow` on count. */
export function newDetection(drifts: number[] | undefined, firstRow = 0): Detection {
  const later = drifts?.filter((row) => row >= firstRow);
  return { drifts: later, alarms: [], latest: -1, detected: 0, totalDelay: 0, falseAlarms: 0 };
}

/** How late an alarm may be. */
export interface AlarmLimit {
  /** In rows. Default: a quarter of the way to the next drift, or to the end. */
  maxDelay?: number;
  /** The stream's. Infinite if its end is not known. */
  rows: number;
}

function isInTime(drifts: number[], drift: number, row: number, { maxDelay, rows }: AlarmLimit): boolean {
  return row - drifts[drift] <= (maxDelay ?? ((drifts[drift + 1] ?? rows) - drifts[drift]) / 4);
}

/**
 * `row` is the last that had arrived. The first alarm from a drift's start detects it, if it is within the limit and
 * before the next drift. Every other alarm is false.
 */
export function addAlarm(detection: Detection, row: number, limit?: AlarmLimit, columns: string[] = []): void {
  const { drifts = [], alarms } = detection;
  if (alarms.length < MOST_RECORDS) {
    if (columns.length > 0) detection.columns ??= alarms.map(() => []);
    detection.columns?.push(columns);
    alarms.push(row);
  }
  const drift = countBelow(drifts, row + 1) - 1;
  if (drift === detection.latest || (limit && !isInTime(drifts, drift, row, limit))) {
    detection.falseAlarms++;
    return;
  }
  detection.latest = drift;
  detection.detected++;
  detection.totalDelay += row - drifts[drift];
}

export function detectionRecord({
  drifts,
  alarms,
  columns,
  detected,
  totalDelay,
  falseAlarms,
}: Detection): RunSummary['detection'] {
  return {
    alarms: [...alarms],
    ...(columns && { columns: [...columns] }),
    f1: drifts ? defined((2 * detected) / (detected + falseAlarms + drifts.length)) : null,
    delay: defined(totalDelay / detected),
    missed: drifts ? drifts.length - detected : null,
    falseAlarms: drifts ? falseAlarms : null,
  };
}
