import { Random } from '../../../../src/core/support/random.js';

/** Errors at each rate in turn, for `length` rows each. */
export function errorSeries(seed, rates, length) {
  const random = new Random(seed, 'errors');
  return rates.flatMap((rate) => Array.from({ length }, () => +(random.uniform() < rate)));
}

/** Sudden rises and falls, a slow rise, and no change. */
export const SERIES = [
  errorSeries(1, [0.2, 0.6, 0.25, 0.8], 1500),
  errorSeries(2, [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65], 800),
  errorSeries(3, [0.3], 6000),
];
