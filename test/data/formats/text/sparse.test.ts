import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGenerally } from '../../../../src/data/formats/text/parsing/general-parser.js';
import { scanPiece } from '../../../../src/data/formats/text/parsing/parse-piece.js';
import { hashOfIndex } from '../../../../src/data/formats/text/sparse/tokens.js';
import { hashText, wordHashes } from '../../../../src/data/table/cells/words.js';
import { layoutOf } from '../../../../src/data/table/columns/layout.js';
import { readTokens } from '../../../../src/data/table/tokens.js';
import { extrasOf, lines, reader, refusal } from '../../../support/reading.js';

/** Each row as a list of [hash, value]. */
function tokensOf(table) {
  const { ends, hashes, values } = readTokens(table).read(0, table.rows);
  const pairs = Array.from(hashes, (hash, at) => [hash, values[at]]);
  return Array.from(ends, (end, row) => pairs.slice(ends[row - 1] ?? 0, end));
}

test('wide LIBSVM becomes tokens, up to the last index', async () => {
  const { table, rows } = await reader().read('+1 3:0.5 7:0 16777216:2 # note\n-1\n40000:-1\n');
  expect([table.schema.features, rows()]).toEqual([[], [['1'], ['-1'], [null]]]);
  expect(tokensOf(table)).toEqual([
    [
      [hashOfIndex(3), 0.5],
      [hashOfIndex(2 ** 24), 2],
    ],
    [],
    [[hashOfIndex(40_000), -1]],
  ]);
  expect(await refusal(reader().read('1 3:1 9000:1\n0 4:high\n'))).toMatch(/line 2: "high" is not a number/);
});

test('rows that turn out wide late are tokens too, and a model decides for the files that it reads', async () => {
  const { read } = reader();
  const narrow = lines(2100, (row) => `${row % 2} ${1 + (row % 5)}:1`);
  const { table, record } = await read(`${narrow}1 500000:1\n`);
  expect(tokensOf(table).slice(-2)).toEqual([[[hashOfIndex(5), 1]], [[hashOfIndex(500_000), 1]]]);
  const known = { schema: table.schema, target: record.target };
  expect(tokensOf((await read('0 2:3\n', { known })).table)).toEqual([[[hashOfIndex(2), 3]]]);
  expect((await read(narrow)).names).toEqual(['x1', 'x2', 'x3', 'x4', 'x5']);
});

test("Vowpal Wabbit's text with many names becomes tokens, and keeps its tags", async () => {
  const text = lines(1200, (row) => `${row % 2 ? 1 : -1} 't${row} |user u${row} | price:1.5`);
  const { table } = await reader().read(text, { id: 'tag' });
  expect([extrasOf(table).ids[7], tokensOf(table)[7]]).toEqual([
    't7',
    [
      [hashText('user^u7'), 1],
      [hashText('^price'), 1.5],
    ],
  ]);
});

test('wide sparse ARFF keeps its nominal attributes as columns', async () => {
  const header = `@attribute class {ham, spam}\n${lines(1500, (at) => `@attribute w${at} numeric`)}@data\n`;
  const { table, rows } = await reader().read(`${header}{1 2, 9 1}\n{0 spam, 1500 0.5}\n`);
  expect([rows(), tokensOf(table)]).toEqual([
    [['ham'], ['spam']],
    [
      [
        [hashText('w0'), 2],
        [hashText('w8'), 1],
      ],
      [[hashText('w1499'), 0.5]],
    ],
  ]);
});

const rarely = (usual, rare) =>
  fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 25 }, fc.constantFrom(...rare));
const value = rarely(
  ['1', '0', '-2', '0.125', '1e-3', '12345.678', '16777217'],
  ['', 'nan', 'x', '1x', '+1', '1:2', '1e99', '1|'],
);
const blank = rarely([' ', ' ', '  ', '\t'], ['', '\u00a0', '\v', ' #']);
const FORMS = {
  libsvm: [
    rarely(['1', '-1', '+1', 'yes'], ['', '3:1', 'qid:1', '#', 'é']),
    fc.tuple(
      blank,
      rarely(['0', '7', '007', '39916', '1234567', '16777216'], ['16777217', '123456789', 'qid', '']),
      fc.constant(':'),
      value,
    ),
  ],
  'vowpal-wabbit': [
    rarely(
      ['1 |', '-1 2 |', "1 'a |", '1 tag|', '|', 'tag|', '1 |ns', ' 1\t|'],
      ['1', '1:0 |', '1 x |', '1 |ns:2', "'|", '# a'],
    ),
    fc.oneof(
      fc.tuple(blank, rarely(['a', 'größe', 'a=b', '|ns', '|', 'c:red', 'c:no'], ['c:nan', ':', 'c:NaN|'])),
      fc.tuple(blank, rarely(['a', '12'], ['']), fc.constant(':'), value),
    ),
  ],
};

test.each(Object.keys(FORMS))(
  'whatever the scanner kernel reads of %s, the general parser reads the same',
  (dialect) => {
    const [start, feature] = FORMS[dialect];
    const names = dialect === 'libsvm' ? ['class'] : ['class', 'tag'];
    const source = { names, sample: [], numbers: { decimalMark: '.', grouped: false } };
    const layout = layoutOf(
      { names, target: 0, features: [], texts: [], extras: names[1] ? { id: 1 } : {} },
      source,
      {},
    );
    const syntax = { format: 'sparse', dialect, weighted: false };
    const line = fc.tuple(start, fc.array(feature, { maxLength: 8 }), fc.constantFrom('\n', ' \n', '\r\n', '\n\n'));
    const seen = ({ lines: count, fault, block: { labels, words, tokens, rowLines, ids } }) => [
      [count, fault, tokens, rowLines, ids],
      Array.from(labels, (word) => words[word].name),
    ];
    let scanned = 0;
    const agree = fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), (parts) => {
      const bytes = Buffer.from(parts.flat(3).join(''));
      const plain = scanPiece({ piece: { bytes }, syntax, layout, mostRows: 9 });
      if (!plain) return;
      scanned++;
      expect(seen(plain)).toEqual(seen(parseGenerally(bytes, syntax, layout, 9)));
    });
    fc.assert(agree, { numRuns: 1500, seed: 1 });
    expect(scanned).toBeGreaterThan(300);
  },
);

test('ASCII text has the words that any other text has', () => {
  const agree = fc.property(fc.string({ unit: 'binary-ascii', maxLength: 300, size: 'max' }), (text) => {
    expect(wordHashes('note', text)).toEqual(wordHashes('note', `${text}\u00a0`));
  });
  fc.assert(agree, { numRuns: 300, seed: 1 });
});
