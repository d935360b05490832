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

/** `row` is the last that had arrived. The first alarm from a drift's start until the next drift detects it. */
export function addAlarm(detection: Detection, row: number): void {
  const { drifts = [], alarms } = detection;
  if (alarms.length < MOST_RECORDS) alarms.push(row);
  const drift = countBelow(drifts, row + 1) - 1;
  if (drift === detection.latest) {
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
  detected,
  totalDelay,
  falseAlarms,
}: Detection): RunSummary['detection'] {
  return {
    alarms: [...alarms],
    delay: defined(totalDelay / detected),
    missed: drifts ? drifts.length - detected : null,
    falseAlarms: drifts ? falseAlarms : null,
  };
}
