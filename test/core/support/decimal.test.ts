import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeCount, writeFloat } from '../../../src/core/support/decimal.js';

function text(value) {
  const bytes = Buffer.alloc(32);
  return bytes.toString('latin1', 3, writeFloat(bytes, 3, value));
}

test('numbers have no needless digits', () => {
  expect([0, 7, -40, 0.5, -0.015625, 120000, 1234.25].map(text)).toEqual(
    '0 7 -40 0.5 -0.015625 120000 1234.25'.split(' '),
  );
});

test('every float32 reads back as itself', () => {
  const around = (power) =>
    fc.float({ min: Math.fround(0.999999 * 10 ** power), max: Math.fround(1.000001 * 10 ** power), noNaN: true });
  const values = fc.oneof(
    fc.float({ noNaN: true }),
    fc.integer({ min: -6, max: 10 }).chain(around),
    fc.integer().map((bits) => Math.fround(bits / 7777)),
  );
  fc.assert(
    fc.property(values, (value) => Math.fround(Number(text(value))) === value),
    { seed: 1, numRuns: 20_000 },
  );
});

test('a count has all its digits', () => {
  const bytes = Buffer.alloc(32);
  const nearPowers = Array.from({ length: 13 }, (_, power) => [10 ** power - 1, 10 ** power, 10 ** power + 1]).flat();
  for (const count of [...Array(200).keys(), ...nearPowers, 123_456_789, 2 ** 31, 2 ** 40])
    expect(bytes.toString('latin1', 3, writeCount(bytes, 3, count))).toBe(String(count));
});
