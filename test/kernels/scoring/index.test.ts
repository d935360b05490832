import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import { compareLabels, countPredictions, MARGIN_BINS } from '../../../src/kernels/scoring/index.js';

const finite = fc.float({ noNaN: true, noDefaultInfinity: true });

test('the prediction is the first of the largest scores, whatever their sign and size', () => {
  const scores = fc.array(fc.oneof(finite, fc.constantFrom(0, -0, 1)), { minLength: 1, maxLength: 6 });
  const property = fc.property(scores, (row) => {
    const confusion = new Float64Array(row.length ** 2);
    countPredictions(Float32Array.from(row), Int16Array.of(0), confusion);
    expect(confusion.indexOf(1)).toBe(row.indexOf(Math.max(...row)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a larger margin never falls in a lower bin, and every margin has one', () => {
  const binOf = (margin) => {
    const ranking = new Uint32Array(2 * MARGIN_BINS);
    countPredictions(Float32Array.of(-margin, margin), Int16Array.of(0), new Float64Array(4), ranking);
    return ranking.indexOf(1);
  };
  const margins = [...fc.sample(finite, { seed: 1, numRuns: 300 }), -0.5, -0.25, -0, 0.2499, 0.25, 0.4999, 0.5];
  const bins = margins.sort((a, b) => a - b).map(binOf);
  expect(bins).toEqual(bins.toSorted((a, b) => a - b));
  expect(bins[0]).toBe(0);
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
  const right = labels.filter((label, row) => label === Math.max(0, guesses[row])).length;
  expect(countPredictions(scores, labels, new Float64Array(9))).toBe(right);
});
