import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import { bestClasses, compareLabels, mergeHistograms, scoreHistogram } from '../../../src/kernels/scoring/index.js';

const finite = fc.float({ noNaN: true, noDefaultInfinity: true });
const rules = { classes: 2, positive: 1 };
const keyOf = (scores) => scoreHistogram(Float32Array.from(scores), Int16Array.of(0), rules, true).keys[0];

test('the prediction is the first of the largest scores, whatever their sign and size', () => {
  const scores = fc.array(fc.oneof(finite, fc.constantFrom(0, -0, 1)), { minLength: 1, maxLength: 6 });
  const property = fc.property(scores, (row) => {
    const best = new Int16Array(1);
    bestClasses(Float32Array.from(row), row.length, best);
    expect(best[0]).toBe(row.indexOf(Math.max(...row)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a larger margin never falls in a lower bin', () => {
  const margins = [...fc.sample(finite, { seed: 1, numRuns: 300 }), -0.5, -0.25, -0, 0.2499, 0.25, 0.4999, 0.5];
  const keys = margins.sort((a, b) => a - b).map((margin) => keyOf([-margin, margin]));
  expect(keys).toEqual(keys.toSorted((a, b) => a - b));
  expect(keys[0]).toBe(0);
});

test('the bins keep the smallest probabilities apart', () => {
  const keys = [0, 1e-45, 1e-40, 1e-20, 1e-9].map((p) => keyOf([1 - p, p]));
  expect([...new Set(keys)]).toEqual(keys.toSorted((a, b) => a - b));
});

test('histograms of the pieces of a stream add up to the histogram of the whole, exact or not', () => {
  const random = new Random(1, 'pieces');
  const labels = Int16Array.from({ length: 3000 }, () => random.below(3) - 1);
  const scores = Float32Array.from({ length: 6000 }, () => random.below(3000) / 997);
  const piece = (from, to, exact) =>
    scoreHistogram(scores.subarray(2 * from, 2 * to), labels.subarray(from, to), rules, exact);
  for (const exact of [true, false]) {
    expect(mergeHistograms(piece(0, 1100, exact), piece(1100, 3000, true), exact)).toEqual(piece(0, 3000, exact));
  }
  const positives = ({ keys, counts }) => counts.reduce((total, count, at) => total + count * (keys[at] & 1), 0);
  expect(positives(piece(0, 3000, false))).toBe(labels.filter((label) => label === 1).length);
});

test.each([1, 7, 8, 9, 70_001])('%i guesses are compared with their labels', (rows) => {
  const random = new Random(1, 'guesses');
  const [guesses, labels] = [0, 1].map(() => Int16Array.from({ length: rows }, () => random.below(4) - 1));
  const count = (holds) => guesses.filter((guess, row) => guess >= 0 && holds(guess, labels[row])).length;
  expect(compareLabels(guesses, labels)).toEqual({
    given: count(() => true),
    checked: count((_, label) => label >= 0),
    correct: count((guess, label) => guess === label),
  });
  const scores = Float32Array.from({ length: 3 * rows }, (_, at) => +(at % 3 === guesses[Math.floor(at / 3)]));
  const best = new Int16Array(rows);
  bestClasses(scores, 3, best);
  expect(best).toEqual(guesses.map((guess) => Math.max(0, guess)));
});
