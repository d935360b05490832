import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROLE, Scanner } from '../../../src/kernels/reading/scanner.js';

const scanner = new Scanner();

/** The value of each one-cell line, or undefined where the kernel leaves it to the caller. */
function scanned(texts, offset = 0) {
  const bytes = Buffer.from(`${texts.join('\n')}\n`);
  bytes.copy(scanner.reserve(bytes.length));
  const columns = {
    roles: Uint8Array.of(ROLE.number),
    slots: Uint32Array.of(0),
    offsets: Float64Array.of(offset),
    width: 1,
  };
  const { features, oddCells } = scanner.scan(columns, { delimiter: ',', decimalMark: '.', sentinels: [] });
  const odd = new Set(oddCells);
  return Array.from(features, (value, row) => (odd.has(row) ? undefined : value));
}

function expectExact(texts, offset = 0) {
  const values = scanned(texts, offset);
  const wrong = texts.filter(
    (text, row) => values[row] !== undefined && !Object.is(values[row], Math.fround(Number(text) - offset)),
  );
  expect(wrong).toEqual([]);
  return values.filter((value) => value !== undefined).length / texts.length;
}

const sample = (arbitrary, count = 20_000) => fc.sample(fc.noBias(arbitrary), { numRuns: count, seed: 1 });

test('numbers in any spelling become the float32 that Number gives', () => {
  const spelled = fc.stringMatching(/^-?[0-9]{1,12}(\.[0-9]{0,24})?([eE][+-]?[0-2]?[0-9])?$/, { size: 'max' });
  expect(expectExact(sample(spelled))).toBeGreaterThan(0.9);
});

test.each([
  ['as NumPy saves them', (value) => value.toExponential(18).replace(/e([+-])(\d)$/, 'e$10$2')],
  ['in their shortest form', String],
  ['with three decimals', (value) => value.toFixed(3)],
  ['whole', (value) => String(Math.round(value * 100))],
])('ordinary numbers %s are all read by the kernel itself', (_, spell) => {
  const values = sample(fc.integer({ min: -1e9, max: 1e9 })).map((whole) => Math.fround(whole / 7e6));
  expect(expectExact([0, 1, -1, ...values].map(spell))).toBe(1);
});

test('numbers halfway between two float32 values are never rounded the wrong way', () => {
  const halves = sample(fc.integer({ min: 2 ** 23, max: 2 ** 24 - 1 }), 3000).map(
    (whole, at) => (whole + 0.5) * 2 ** ((at % 40) - 35),
  );
  const near = halves.flatMap((half) => [-3e-16, 0, 3e-16, 1e-14].map((nudge) => half * (1 + nudge)));
  expectExact(near.flatMap((value) => [String(value), value.toExponential(18), value.toFixed(30)]));
});

test("texts of the length and shape of NumPy's are read exactly, or not at all", () => {
  expectExact(
    sample(fc.stringMatching(/^-?[0-9]\.0{0,18}[0-9]{18}$/), 5000).flatMap((text, at) => {
      const mantissa = text.slice(0, text.startsWith('-') ? 21 : 20);
      return [`${mantissa}e${at % 2 ? '+' : '-'}${String(at % 50).padStart(2, '0')}`, `0.${mantissa.slice(-18)}e+00`];
    }),
  );
  const saved = '1.234567890123456789e+01';
  expectExact(
    [...saved].flatMap((_, at) => [...'/:e.-'].map((other) => saved.slice(0, at) + other + saved.slice(at + 1))),
  );
});

test('an offset is subtracted before rounding', () => {
  expect(scanned(['20240101', '20240102', '20240102.5'], 20_240_100)).toEqual([1, 2, 2.5]);
});

test('what is no plain number is left to the caller', () => {
  const texts = [
    '-',
    '.',
    '-.',
    '1e',
    '1e+',
    'e5',
    '1.2.3',
    '0x10',
    '1_0',
    '1 2',
    '--1',
    'NaN',
    '1e39',
    '1e100',
    '1-',
    '1:',
    '1/',
  ];
  expect(scanned(texts)).toEqual(texts.map(() => undefined));
});

/** Rows of five numeric columns, with the numbers that the kernel lists as large. */
function scannedRows(texts) {
  const text = Buffer.from(texts.map((cell, at) => cell + (at % 5 === 4 ? '\n' : ',')).join(''));
  text.copy(scanner.reserve(text.length));
  const columns = {
    roles: new Uint8Array(5).fill(ROLE.number),
    slots: Uint32Array.of(0, 1, 2, 3, 4),
    offsets: new Float64Array(5),
    width: 5,
  };
  const scan = scanner.scan(columns, { delimiter: ',', decimalMark: '.', sentinels: [] });
  const large = new Map();
  scan.visitLargeCells((cell, _, value) => large.set(cell, Number(value)));
  return { features: scan.features, odd: new Set(scan.oddCells), large };
}

test('neighbouring cells in any mix of spellings are read exactly, and every large rounded one is listed', () => {
  const cell = fc.oneof(
    { arbitrary: fc.stringMatching(/^-?[0-9]\.[0-9]{18}e[+-][0-3][0-9]$/), weight: 6 },
    fc.stringMatching(/^-?0\.0{14}[0-9]{4}e\+00$/),
    fc.stringMatching(/^-?[0-9](\.[0-9]{2})?$/),
    fc.stringMatching(/^-?[0-9]{1,12}(\.[0-9]{1,6})?$/, { size: 'max' }),
    fc.constantFrom('0.000000000000000000e+00', '1.234567890123456789e+0x', '1.x5', '1.5x'),
  );
  const texts = sample(cell);
  const { features, odd, large } = scannedRows(texts);
  const isRight = (text, at) => {
    const number = Number(text);
    const mustBeListed = Math.abs(number) >= 2 ** 16 && Math.fround(number) !== number;
    return Object.is(features[at], Math.fround(number)) && (large.has(at) ? large.get(at) === number : !mustBeListed);
  };
  expect(texts.filter((text, at) => !odd.has(at) && !isRight(text, at))).toEqual([]);
  expect(odd.size / texts.length).toBeLessThan(0.2);
});
