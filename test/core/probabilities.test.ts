import { expect, test } from 'vitest';
import { calibrationOf, probabilities } from '../../src/core/metrics/kinds/probabilities.js';
import { Random } from '../../src/core/support/random.js';

function sumsOf(rows, labels, rules) {
  const sums = probabilities.empty(rules, Number.POSITIVE_INFINITY);
  probabilities.add(sums, { scores: Float32Array.from(rows.flat()), labels: Int16Array.from(labels) }, rules);
  return sums;
}
const figures = (rows, labels, rules) => probabilities.values(sumsOf(rows, labels, rules), rules);
const near = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 6)]));
const TWO = { classes: 2, positive: 1 };

test('two classes, by hand: a row without a label does not count', () => {
  const rows = [0.75, 0.75, 0.25, 0.5, 0.9].map((one) => [1 - one, one]);
  expect(figures(rows, [1, 0, 0, 1, -1], TWO)).toEqual(
    near({
      logLoss: -Math.log(0.75 * 0.25 * 0.75 * 0.5) / 4,
      brier: (1 / 16 + 9 / 16 + 1 / 16 + 1 / 4) / 4,
      calibrationError: (2 * 0.25 + 0.25 + 0.5) / 4,
    }),
  );
  expect(calibrationOf(sumsOf(rows, [1, 0, 0, 1, -1], TWO))).toEqual([
    { rows: 1, predicted: 0.25, observed: 0 },
    { rows: 1, predicted: 0.5, observed: 1 },
    { rows: 2, predicted: 0.75, observed: 0.5 },
  ]);
});

test('three classes, by hand: calibration is of the predicted class, and a certain mistake costs a finite loss', () => {
  const rows = [
    [0.25, 0.5, 0.25],
    [1, 0, 0],
  ];
  expect(figures(rows, [1, 2], { classes: 3, positive: -1 })).toEqual(
    near({ logLoss: -Math.log(0.5 * Number.EPSILON) / 2, brier: (3 / 8 + 2) / 2, calibrationError: 0.75 }),
  );
});

test.each([[[-0.1, 1.1]], [[0.2, 0.3]], [[3, 4]]])('one row of scores %j leaves all figures undefined', (row) => {
  const sums = sumsOf([[0.5, 0.5]], [0], TWO);
  probabilities.merge(sums, sumsOf([row], [0], TWO));
  expect(Object.values(probabilities.values(sums, TWO))).toEqual([Number.NaN, Number.NaN, Number.NaN]);
  expect(calibrationOf(sums)).toBeNull();
});

test('a learner that says that it gives no probabilities is believed', () => {
  expect(figures([[0.5, 0.5]], [0], { ...TWO, givesProbabilities: false }).logLoss).toBeNaN();
});

test('the sums are the same to the bit however the rows are cut, and the loss is that of Math.log', () => {
  const random = new Random(3, 'test');
  const rows = Array.from({ length: 40_000 }, () => Math.fround(random.uniform() ** 8)).map((one) => [1 - one, one]);
  const labels = rows.map((_, at) => at % 2);
  const parts = sumsOf(rows.slice(777), labels.slice(777), TWO);
  probabilities.merge(parts, sumsOf(rows.slice(0, 777), labels.slice(0, 777), TWO));
  expect(parts).toEqual(sumsOf(rows, labels, TWO));
  const loss = rows.reduce((sum, row, at) => sum - Math.log(Math.max(Number.EPSILON, Math.fround(row[labels[at]]))), 0);
  expect(probabilities.values(parts, TWO).logLoss).toBeCloseTo(loss / rows.length, 7);
});
