import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Random } from '../../../../src/core/support/random.js';
import { lines, READING_ENGINE, reader, refusal } from '../../../support/reading.js';

const table = (count, value) => `v,x,y\n${lines(count, (row) => `${value(row)},${(row * 37) % 11},${row % 2}`)}`;
const column = ({ rows }) => rows().map(([value]) => value);
const valuesOf = (count, value) => Array.from({ length: count }, (_, row) => value(row));

test.each([
  ['two large first values', 200, (row) => (row < 2 ? 999_999_999 : row % 10)],
  ['thousands of large first values', 30_000, (row) => (row < 5000 ? 2 ** 40 : row % 10)],
  ['one leading zero', 200, (row) => row && 20_250_311 + (row % 3)],
  ['thousands of leading zeros', 30_000, (row) => (row < 25_000 ? 0 : 20_250_310 + (row % 3))],
  ['cents on top of a million', 200, (row) => 1_000_000 + (row % 8) / 128],
])('after %s the other values stay apart', async (_, count, value) => {
  const read = await reader().read(table(count, value));
  expect(new Set(column(read)).size).toBe(new Set(valuesOf(count, value)).size);
  expect([column(read).slice(-10), read.notices]).toEqual([valuesOf(count, value).slice(-10), '']);
});

test('a new offset gives one table from either parser, compressed or not', async () => {
  const { read } = reader();
  const text = table(20_000, (row) =>
    row < 3000 ? row % 2 : (1_700_000_000 + ((row * 7) % 90) / 7).toPrecision(11 + (row % 7)),
  );
  const others = [await read(gzipSync(text)), await read(text.replaceAll(',', '~'), { delimiter: '~' })];
  const { table: first } = await read(text);
  expect(first.schema.features[0].offset).toBeGreaterThan(1e9);
  expect(others.map(({ record }) => record.fingerprint)).toEqual([first.fingerprint, first.fingerprint]);
});

test('an offset that merges only a value here and there stays', async () => {
  const random = new Random(1, 'amounts');
  const {
    table: { schema },
    notices,
  } = await reader().read(table(20_000, (row) => (row ? random.below(1e9) : 5)));
  expect([schema.features[0].offset, notices]).toEqual([0, '']);
});

test('a column that no offset keeps apart is named', async () => {
  const { notices } = await reader().read(table(300, (row) => [0, 1e10, 2e10][row % 3] + (row % 7)));
  expect(notices).toMatch(/Different values of "v" are stored as one.*--nominal v/);
});

test.each([2500, 90_000])('a text column that is empty for %i rows is nominal', async (empty) => {
  const value = (row) => (row < empty ? null : ['red', 'blue', '7'][row % 3]);
  const count = empty + 40_000;
  const read = await reader().read(table(count, (row) => value(row) ?? '').replace(/^7,/m, ','), {
    engine: { ...READING_ENGINE, workers: 3 },
  });
  expect(
    column(read)
      .slice(empty + 3)
      .join() ===
      valuesOf(count, value)
        .slice(empty + 3)
        .join(),
  ).toBe(true);
  expect(
    column(read)
      .slice(0, empty)
      .every((cell) => cell === null),
  ).toBe(true);
});

test('free text that starts late is left out, as if it had been ignored', async () => {
  const { read } = reader();
  const text = table(70_000, (row) => (row < 2500 ? '' : `note ${row}`));
  const [late, ignored] = [await read(text), await read(text, { ignore: ['v'] })];
  expect([late.names, late.record.fingerprint]).toEqual([['x'], ignored.record.fingerprint]);
  expect(late.notices).toMatch(/Left out "v": nearly every row/);
});

test.each([2500, 2600])('a stray word in row %i of numbers that start late is still an error', async (stray) => {
  const text = table(3000, (row) => (row < 2500 ? '' : row === stray ? 'n.a' : row % 97));
  expect(await refusal(reader().read(text))).toContain(`line ${stray + 2}, column "v": "n.a" is not a number`);
});

test.each([
  [(n) => `${n}%`],
  [(n) => `${n} %`],
  [(n) => (n < 0 ? `($${-n})` : `$${n}`)],
  [(n) => (n < 0 ? `-€${-n}` : `€${n}`)],
  [(n) => `${n} kg`],
  [(n) => `${n}cm`],
  [(n) => `USD ${n}`],
  [(n) => `${n}°C`],
])('a column in one unit is numbers, in spelling %#', async (spell) => {
  const value = (row) => ((row * 7) % 30) - 4.5;
  expect(column(await reader().read(table(40, (row) => spell(value(row)))))).toEqual(valuesOf(40, value));
});

test('euros with decimal commas are numbers, and a second unit is an error', async () => {
  const { read } = reader();
  expect(column(await read('v;y\n1.200,50 €;a\n3,25 €;b\n'))).toEqual([1200.5, 3.25]);
  expect(await refusal(read(table(3000, (row) => `${row % 50} ${row < 2900 ? 'kg' : 'lb'}`)))).toMatch(
    /line 2902.*one unit/,
  );
});
