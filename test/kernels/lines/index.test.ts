import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineText } from '../../../src/kernels/lines/index.js';

function lineText(scoreColumns, classes = []) {
  const text = new LineText(scoreColumns);
  text.nameClasses(classes.map((name) => Buffer.from(`${name},`)));
  return text;
}

const taken = (text) => Buffer.from(text.take()).toString();

function written(values, start = 0) {
  const text = lineText(1);
  text.add({ start, scores: Float32Array.from(values), classes: 1 }, 0, values.length);
  return taken(text)
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
}

test('numbers have no needless digits', () => {
  const expected = '0 7 -40 0.5 -0.015625 120000 1234.25 100000000 NaN Infinity -Infinity'.split(' ');
  expect(written(expected.map(Number)).map((cells) => cells[2])).toEqual(expected);
});

test("every float32 reads back as itself, and the smallest and largest are written as JavaScript's nine digits", () => {
  const around = fc
    .integer({ min: -44, max: 38 })
    .chain((power) => fc.integer({ min: -9, max: 9 }).map((step) => Math.fround(10 ** power * (1 + step * 1e-7))));
  const ordinary = fc.integer().map((bits) => Math.fround(bits / 7777));
  const values = fc.sample(fc.oneof(fc.float({ noNaN: true }), around, ordinary), { seed: 1, numRuns: 20_000 });
  const cells = written(values).map((line) => line[2]);
  expect(values.filter((value, at) => Math.fround(Number(cells[at])) !== value)).toEqual([]);
  const isExtreme = (size) => size > 0 && (size < 1e-4 || size >= 1e9);
  expect(values.filter((value, at) => isExtreme(Math.abs(value)) && cells[at] !== value.toPrecision(9))).toEqual([]);
});

test("a row's number has all its digits", () => {
  for (const row of [...Array(15).keys()].map((power) => 10 ** (power + 1) - 1)) {
    expect(written([0, 0, 0], row - 1).map(([cell]) => cell)).toEqual([row, row + 1, row + 2].map(String));
  }
});

test('lines have the classes by name, empty cells for what is missing, and their tails', () => {
  const long = 'a class with a name of more than 32 bytes';
  const text = lineText(2, ['no', long]);
  const settled = { index: 4, labels: Int16Array.of(0, -1, 1), revealed: Uint8Array.of(0, 0, 1) };
  text.add({ start: 0, sourceRows: Uint32Array.of(5, 8, 2), classes: 2, settled }, 1, 3, Buffer.from('x,1\0\0'));
  text.nameClasses(['no,', 'yes,', 'übel,'].map((cell) => Buffer.from(cell)));
  text.add({ start: 9, predicted: Int16Array.of(2), scores: Float32Array.of(0.25, 0, 0.75), classes: 3 }, 0, 1);
  expect(taken(text)).toBe(`9,5,,,0,,,x,1\n3,5,,${long},1,,,\n10,übel,0.25,0\n`);
});
