import { expect, test } from 'vitest';
import { configurePrecision } from '../../../../../src/core/learners/evolving/base-learners/stochastic-configuration.js';
import { Random } from '../../../../../src/core/support/random.js';

/** The precision chosen for a rule at 0 among rows from -5 to 5, given the residual at each. */
function chosen(residual, seed = 1) {
  const places = Array.from({ length: 101 }, (_, at) => (at - 50) / 10);
  const near = {
    gaps: Float64Array.from(places, (x) => x * x),
    residuals: Float64Array.from(places.flatMap((x) => [residual(x), -residual(x)])),
    rows: places.length,
  };
  return configurePrecision(near, 9, 20, new Random(seed, 'shapes'))[0];
}

test('an error that is everywhere gets a rule from the widest scope', () => {
  expect(chosen(() => 1)).toBeLessThanOrEqual(0.1);
});

// A Gaussian of precision p explains 1 / (10 sqrt(pi / p)) of this error, and 0.09 is asked for: p of 2.55 or more.
test('an error on one row gets a rule from the first scope that explains enough of it', () => {
  const precision = chosen((x) => Number(x === 0));
  expect(precision).toBeGreaterThan(2.55);
  expect(precision).toBeLessThanOrEqual(5);
});

test('the shape depends on the seed', () => {
  expect(chosen(() => 1, 2)).not.toBe(chosen(() => 1));
});

test('a rule is still shaped when no candidate explains anything', () => {
  expect(chosen((x) => x)).toBeGreaterThan(0);
});
