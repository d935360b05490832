import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseGenerator } from '../../../src/data/generators/index.js';
import { streamText, writeFloat } from '../../../src/data/generators/text.js';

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

test('JSON Lines has the cells of the CSV, with numbers as numbers', () => {
  const linesOf = (format) =>
    Buffer.concat([...streamText(chooseGenerator('agrawal:rows=50'), 1, format)])
      .toString()
      .trimEnd()
      .split('\n');
  const [header, ...rows] = linesOf('csv').map((line) => line.split(','));
  const isText = (name) => ['elevel', 'car', 'zipcode', 'class'].includes(name);
  expect(linesOf('jsonl').map((line) => Object.entries(JSON.parse(line)))).toEqual(
    rows.map((cells) => header.map((name, at) => [name, isText(name) ? cells[at] : Number(cells[at])])),
  );
});
