import { expect, test } from 'vitest';
import { newMonitor } from '../../../src/core/learners/wescatternet/training/monitor.js';
import { newRegression } from '../../../src/kernels/linear/least-squares.js';
import { StructureMonitor } from '../../../src/kernels/wescatternet/structure-monitor.js';
import { Trainer } from '../../../src/kernels/wescatternet/trainer.js';
import { problem, SHAPES, total } from '../../support/plain-linear.js';

const GRACE = 30;
/** Class 0 with a few of class 1, and from row 100 class 1 only. */
const LABELS = Uint16Array.from({ length: 200 }, (_, row) => +(row >= 100 || row % 10 === 0));
/** Two rules expect (0.9, 0.1) and (0.7, 0.3), so E[y] is (0.8, 0.2) and the variance 0.01. */
const BIASES = [0.04, 0.64];

function setUp() {
  const { rows, encoding, source } = problem(SHAPES[0], LABELS.length);
  const trainer = new Trainer(rows.heap, encoding, { classes: 2, rules: 2, rows: LABELS.length, blockRows: 8 }, 0.7);
  const monitor = new StructureMonitor(trainer);
  trainer.encode(source, LABELS);
  for (const weights of [
    [0.2, 0.5, 0, 0.1],
    [0, 0.7, -0.1, 0.5],
  ]) {
    trainer.add({ ...newRegression(2, 2, 0, 1), weights: Float64Array.from(weights) });
  }
  monitor.write({ ...newMonitor(2), inputMean: Float64Array.of(2, 1), inputWeight: 1 });
  return monitor;
}

/** Equation 13, with every mean and deviation computed afresh. */
function firstBiasAlarm() {
  let [lowestMean, lowestDeviation] = [Infinity, Infinity];
  for (let count = GRACE; ; count++) {
    const values = [...LABELS.subarray(0, count)].map((label) => BIASES[label]);
    const mean = total(values) / count;
    const deviation = Math.sqrt(total(values.map((value) => (value - mean) ** 2)) / count);
    [lowestMean, lowestDeviation] = [Math.min(lowestMean, mean), Math.min(lowestDeviation, deviation)];
    const factor = 1.25 * Math.exp(-(values.at(-1) ** 2)) + 0.75;
    if (count > GRACE && mean + deviation > lowestMean + factor * lowestDeviation) return count;
  }
}

test('a rise in the bias raises its alarm on the row that equation 13 gives', () => {
  const monitor = setUp();
  expect(monitor.watch(0, LABELS.length, GRACE, GRACE)).toBe(firstBiasAlarm());
  expect(monitor.takeAlarm()).toBe('bias');
  const { bias, variance, rowsSinceChange } = monitor.read();
  expect([bias.lowestMean, rowsSinceChange]).toEqual([Infinity, 0]);
  expect(variance.mean).toBeCloseTo(0.01, 12);
  for (const contribution of monitor.contributions()) expect(contribution).toBeCloseTo(1, 12);
});

test('an alarm that must wait ends no block', () => {
  const monitor = setUp();
  expect(monitor.watch(0, LABELS.length, GRACE, Infinity)).toBe(LABELS.length);
  expect(monitor.takeAlarm()).toBeUndefined();
  expect(monitor.read().bias.mean).toBeCloseTo((90 * 0.04 + 110 * 0.64) / 200, 12);
});
