import { expect, test } from 'vitest';
import { addAlarm, detectionRecord, newDetection } from '../../../src/core/protocol/record/detection.js';

function judged(alarms, limit = {}, drifts = [1000, 3000]) {
  const detection = newDetection(drifts);
  for (const row of alarms) addAlarm(detection, row, { rows: 4000, ...limit });
  return detectionRecord(detection);
}

test('an alarm detects a drift within a quarter of the way to the next drift or the end', () => {
  expect(judged([1500, 3250])).toMatchObject({ missed: 0, falseAlarms: 0, delay: 375, f1: 1 });
  expect(judged([1501, 3251])).toMatchObject({ missed: 2, falseAlarms: 2, delay: null, f1: 0 });
});

test('F1 counts early, repeated and late alarms as false', () => {
  // One of four alarms is true, and one of two drifts is detected.
  expect(judged([10, 1010, 1020, 3101], { maxDelay: 100 })).toMatchObject({ missed: 1, falseAlarms: 3, f1: 1 / 3 });
  expect(judged([], {}, []).f1).toBeNull();
});

test('each alarm keeps the columns that it named', () => {
  const detection = newDetection(undefined);
  for (const [row, columns] of [[], ['age'], []].entries()) addAlarm(detection, row, { rows: 9 }, columns);
  expect(detectionRecord(detection)).toMatchObject({ alarms: [0, 1, 2], columns: [[], ['age'], []], f1: null });
});
