import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DICTIONARY_SIZE, finalise } from '../../../src/core/tokens.js';
import { hashText } from '../../../src/data/table/cells/words.js';
import { readAll, readFeatures, tokenValueFile } from '../../../src/data/table/table.js';
import { readTokens } from '../../../src/data/table/tokens.js';
import { lines, reader, refusal } from '../../support/reading.js';

/** Each row's hashes and values. */
function tokensOf(table) {
  const file = readTokens(table);
  const rows = Array.from({ length: table.rows }, (_, row) => file.read(row, 1));
  const all = file.read(0, table.rows);
  file.close();
  expect([...all.hashes]).toEqual(rows.flatMap(({ hashes }) => [...hashes]));
  return rows.map(({ hashes, values }) => [[...hashes], [...values]]);
}

const expected = (column, words) => [
  words.map((word) => hashText(`${column}=${word}`)),
  words.map(() => Math.fround(2 / words.length ** 0.25)),
];
const sentence = (row) => `item ${'abcdefg'[row % 7]} costs ${row}`;
const wordsOf = (row) => ['item', 'abcdefg'[row % 7], 'costs', `${row}`, `#${`${row}`.length}`];
const MESSAGES = `t,note,x,y\n${lines(300, (row) => `${1.7e9 - row},"${sentence(row)}",${row / 2},${row % 2}`)}`;

test("a text's hash is FNV-1a of its UTF-8, finalised", () => {
  expect([hashText('a'), hashText('foobar')]).toEqual([finalise(0xe40c292c), finalise(0xbf9cf968)]);
  const ofBytes = Buffer.from('né€').reduce((hash, byte) => Math.imul(hash ^ byte, 16_777_619), 2_166_136_261);
  expect(hashText('né€')).toBe(finalise(ofBytes));
});

test('--text gives each distinct word once, in lower case, and a missing text gives none', async () => {
  const { table, record } = await reader().read('m,y\n"Win £900, WIN Café",a\nNA,b\n中文ok,a\n', {
    text: ['m'],
    header: true,
  });
  expect([table.schema.features, table.schema.tokenColumns, record.features]).toEqual([
    [],
    [{ name: 'm', kind: 'text' }],
    1,
  ]);
  expect(tokensOf(table)).toEqual([
    expected('m', ['win', '£', '900', '#3', ',', 'café']),
    [[], []],
    expected('m', ['中', '文', 'ok']),
  ]);
});

test.each([{}, { shuffle: true }, { time: 't', sort: true }])(
  'sentences are found, and their words stay with their rows under %j',
  async (options) => {
    const { table, rows, names } = await reader().read(MESSAGES, options);
    expect(table.schema.tokenColumns).toEqual([{ name: 'note', kind: 'text' }]);
    expect(names).toEqual(['x']);
    expect(tokensOf(table)).toEqual(rows().map(([x]) => expected('note', wordsOf(2 * x))));
  },
);

test.each([0, 2, 11_000, 12_000])('values are kept, and those of 1 take no room before row %i', async (firstOther) => {
  const valueAt = (row) => (row === firstOther ? 2 : 1);
  const { table } = await reader().read(lines(12_000, (row) => `${row % 2} ${1 + row}:1 90000:${valueAt(row)}`));
  expect(tokensOf(table).map(([, values]) => values)).toEqual(
    Array.from({ length: 12_000 }, (_, row) => [1, valueAt(row)]),
  );
  expect(statSync(tokenValueFile(table)).size).toBe(4 * Math.max(0, 2 * (12_000 - firstOther) - 1));
});

test('words are part of the fingerprint', async () => {
  const { read } = reader();
  const texts = [MESSAGES, MESSAGES.replace('item', 'thing'), MESSAGES.replace('item', 'ITEM')];
  const [first, changed, same] = await Promise.all(texts.map(async (text) => (await read(text)).record.fingerprint));
  expect([first === changed, first === same]).toEqual([false, true]);
});

test('a model reads the words that it learned from, and one without words reads none', async () => {
  const { read } = reader();
  const knownOf = async (options) => ({
    schema: (await read(MESSAGES, options)).table.schema,
    target: 'y',
    labelsOptional: true,
  });
  const known = await knownOf({});
  expect(tokensOf((await read('x,Note\n1,hi\n', { known })).table)).toEqual([expected('note', ['hi'])]);
  expect(await refusal(read('x,y\n1,0\n', { known }))).toMatch(/lacks "note"/);
  expect((await read(MESSAGES, { known: await knownOf({ ignore: ['note'] }) })).table.has).toBeUndefined();
});

test('categories past the dictionary are kept as hashes, and ids that repeat late are features', async () => {
  const users = DICTIONARY_SIZE + 2000;
  const text = `key,user,y\n${lines(users + 10_000, (row) => `k${row},u${(users - 5 + row) % users},${row % 2}`)}u,u${users - 6},0\n`;
  const { table, names, notices } = await reader().read(text);
  const cells = readAll(readFeatures(table), table);
  expect([names, table.schema.features[0].categories.length]).toEqual([['user'], DICTIONARY_SIZE]);
  expect(notices).toMatch(/^Left out "key": nearly every row/);
  expect([cells[users], cells.at(-1)]).toEqual([0, cells[users - 1]]);
  expect(
    new Set(cells.subarray(DICTIONARY_SIZE, users).filter((cell) => cell >= DICTIONARY_SIZE)).size,
  ).toBeGreaterThan(1995);
  expect(table.categoryRows[0].at(-1)).toBe(DICTIONARY_SIZE - 1);
});

test('whole numbers named like ids are categories if they repeat only after the first rows', async () => {
  const { table } = await reader().read(`user_id,y\n${lines(9000, (row) => `${(row * 7919) % 3001},${row % 2}`)}`);
  expect(table.schema.features[0].categories).toHaveLength(3001);
});
