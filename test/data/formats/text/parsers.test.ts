import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGenerally } from '../../../../src/data/formats/text/parsing/general-parser.js';
import { parsePlainly } from '../../../../src/data/formats/text/parsing/plain-parser.js';
import { ROLE, Scanner } from '../../../../src/kernels/reading/scanner.js';
import { lines, READING_ENGINE, reader, refusal } from '../../../support/reading.js';

const scanner = new Scanner();

const plainNumber = fc.oneof(
  fc.integer({ min: -20, max: 20 }).map(String),
  fc.double({ noNaN: true, min: -1e6, max: 1e6 }).map((value) => value.toExponential(18).replace(/(?<=e.)\d$/, '0$&')),
  fc.stringMatching(/^[+-]?[0-9]{1,18}(\.[0-9]{0,20})?([eE][+-]?[0-9]{1,2})?$/),
);
const shortNumber = fc.stringMatching(/^-?[0-9]{0,5}(\.[0-9]{0,11})?$/);
const oddNumber = fc.constantFrom(
  '',
  '?',
  'NA',
  'nan',
  'inf',
  '-999',
  '-999.0',
  '"7"',
  '1e39',
  '-0',
  '.5',
  '5.',
  ' 3',
  '3 ',
);
const word = fc.constantFrom(
  'a',
  'b',
  'übel',
  '"c"',
  '1',
  '1.0',
  '007',
  '',
  '?',
  ' a',
  'a-rather-long-category',
  '1e5',
  '-0',
  'NaN',
  'inf',
  '0x1f',
  '1_0',
  '12345678901234567',
);
const trouble = fc.constantFrom(
  '"',
  '""',
  '"a,b"',
  '"a\nb"',
  'a"b',
  '#',
  '#x',
  '%',
  '{',
  'x y',
  '\t',
  '\r',
  ',',
  ';',
  "'q'",
  '\u00a0',
);
const rarely = (usual, rare, weight) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });

const pieces = fc
  .record({
    roles: fc.array(fc.constantFrom(ROLE.number, ROLE.number, ROLE.word, ROLE.skip), { maxLength: 4 }),
    id: fc.constantFrom([], [ROLE.text]),
    labelAt: fc.nat(5),
    dialect: fc.constantFrom(',.', ';,', '\t.', ' .', '|.', 'arff'),
    ending: fc.constantFrom('\n', '\n', '\r\n', '\r', '\n\n'),
    ended: fc.boolean(),
    offset: fc.constantFrom(0, 0, 20_240_101),
    missing: fc.constantFrom([], ['-999']),
  })
  .chain((form) => {
    const roles = [ROLE.number, ...form.roles, ...form.id].toSpliced(form.labelAt, 0, ROLE.label);
    const [delimiter, decimalMark] = form.dialect === 'arff' ? ',.' : form.dialect;
    const number = rarely(plainNumber, oddNumber, 8).map((text) => text.replace('.', decimalMark));
    const row = fc.tuple(...roles.map((role) => rarely(role === ROLE.number ? number : word, trouble, 50)));
    let width = 0;
    const slots = Uint32Array.from(roles, (role) => (role === ROLE.number || role === ROLE.word ? width++ : 0));
    const layout = {
      names: roles.map((_, column) => `c${column}`),
      roles: Uint8Array.from(roles),
      slots,
      offsets: new Float64Array(roles.length).fill(form.offset),
      width,
      categories: new Map(),
      numbers: { decimalMark, grouped: false },
      missing: form.missing,
      unlabelled: [],
      keep: [],
      verbatim: new Set(),
      units: new Map(),
      timePatterns: new Map(),
      texts: new Map(),
      extras: roles.includes(ROLE.text) ? { id: roles.indexOf(ROLE.text) } : {},
    };
    const syntax = form.dialect === 'arff' ? { format: 'arff' } : { format: 'delimited', delimiter };
    return fc.array(row, { minLength: 1, maxLength: 6 }).map((rows) => {
      const text = rows.map((cells) => cells.join(delimiter)).join(form.ending) + (form.ended ? form.ending : '');
      return { text, delimiter, syntax, layout };
    });
  });

/** The two parsers may number a block's words differently. */
function spelledOut(
  { block: { features, labels, words, notices, rounded, rowLines, ids }, lines },
  { roles, slots, width },
) {
  const nominal = [...slots].filter((_, column) => roles[column] === ROLE.word);
  const values = Array.from(features, (value, at) => (nominal.includes(at % width) ? words[value].name : value));
  return {
    lines,
    values,
    labels: Array.from(labels, (label) => words[label].name),
    notices: notices.toSorted(),
    rounded,
    rowLines,
    ids,
  };
}

test('runs of short numbers have the bits that Number gives', () => {
  const cell = rarely(shortNumber, fc.constantFrom('1.2.3', '-', '1e-3', '--1', '1-', 'é', '0.12345678901234567'), 40);
  const agree = fc.property(
    fc.array(cell, { minLength: 2, maxLength: 9 }),
    fc.constantFrom(...',;\t'),
    (cells, delimiter) => {
      const row = ['0.125', ...cells];
      const text = Buffer.from(`${row.join(delimiter)}\n`.repeat(2));
      text.copy(scanner.reserve(text.length));
      const columns = {
        roles: Uint8Array.from(row, () => ROLE.number),
        slots: Uint32Array.from(row.keys()),
        offsets: new Float64Array(row.length),
        width: row.length,
      };
      const { features, oddCells, words } = scanner.scan(columns, { delimiter, decimalMark: '.', sentinels: [] });
      const read = Array.from(features, (value, at) => (oddCells.includes(at) ? words[value].text : value));
      expect(read).toEqual(
        [...row, ...row].map((written, at) =>
          oddCells.includes(at) ? written : Math.fround(Number(written || 'none')),
        ),
      );
    },
  );
  fc.assert(agree, { numRuns: 2000, seed: 1 });
});

test('a text with more ids than the first dictionary takes is still scanned', () => {
  const ids = Array.from({ length: 20_000 }, (_, row) => `a-long-common-start-${row % 15_000}`);
  const text = Buffer.from(ids.join('\n'));
  const own = new Scanner();
  text.copy(own.reserve(text.length));
  const columns = { roles: Uint8Array.of(ROLE.word), slots: Uint32Array.of(0), offsets: Float64Array.of(0), width: 1 };
  const { features, words } = own.scan(columns, { delimiter: ',', decimalMark: '.', sentinels: [] });
  expect([words.length, Array.from(features, (word) => words[word].text)]).toEqual([15_000, ids]);
});

test('whatever the scanner kernel reads, papaparse reads the same', () => {
  const numRuns = 15_000;
  let scanned = 0;
  const agree = fc.property(pieces, ({ text, delimiter, syntax, layout }) => {
    const bytes = Buffer.from(text);
    bytes.copy(scanner.reserve(bytes.length));
    const plain = parsePlainly(scanner, delimiter, syntax, layout);
    if (!plain) return;
    scanned++;
    const general = parseGenerally(bytes, syntax, layout, Number.POSITIVE_INFINITY);
    expect([general.fault, general.stop]).toEqual([undefined, undefined]);
    if (general.labelLines.length > 0) return;
    expect(spelledOut(plain, layout)).toEqual(spelledOut(general, layout));
  });
  fc.assert(agree, { numRuns, seed: 1 });
  expect(scanned / numRuns).toBeGreaterThan(0.4);
});

test('a file gives one table whichever parser reads it', async () => {
  const { read } = reader();
  const text = lines(30_000, (row) => `${Math.sin(row)},${row % 11 ? (row * 7) % 100 : '?'},k${row % 5},${row % 3}`);
  const scanned = await read(text);
  const general = await read(text.replaceAll(',', '~'), { delimiter: '~' });
  expect([general.table.schema, general.record.fingerprint]).toEqual([
    scanned.table.schema,
    scanned.record.fingerprint,
  ]);
});

test.each([1, 4])(
  'quoted line breaks across pieces are read as csv-parse reads them, on %i workers',
  async (workers) => {
    const note = (row) => `"note ${row % 7}\n${'1,""x"",2\n'.repeat(row % 7)}end"`;
    const text = `x,note,y\n${lines(25_000, (row) => `${row % 97},${note(row)},${row % 2}`)}`;
    const expected = parse(text, { from: 2 }).join('|');
    const engine = { ...READING_ENGINE, workers };
    const { rows, read } = reader();
    expect((await rows(text, { engine })).join('|') === expected).toBe(true);
    const lastLine = text.split('\n').length;
    expect(await refusal(read(`${text}oops,a,1\n`, { engine }))).toContain(`line ${lastLine}, column "x"`);
  },
);

test('--limit takes exactly that many rows, and what follows them may be broken', async () => {
  const { read } = reader();
  const text = `${lines(60_000, (row) => `${row % 50},${row % 2}`)}oops\n`;
  for (const limit of [1, 2, 27_307, 59_999, 60_000]) {
    const { record } = await read(text, { limit, engine: { ...READING_ENGINE, workers: 3 } });
    expect([record.rows, record.partial === null]).toEqual([limit, false]);
  }
});
