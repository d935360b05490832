import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Bytes } from '../../../../src/data/formats/bytes/bytes.js';
import { Head } from '../../../../src/data/formats/text/head.js';
import { lines, reader, refusal } from '../../../support/reading.js';

const ROWS = lines(30, (row) => `${row % 13},${'pq'[row % 2]}`);

test.each(['########', '###', '#DIV/0!', '#NV', '#12', '#'])(
  'a row that starts with %s is never a comment',
  async (cell) => {
    const { read } = reader();
    for (const [before, after] of [
      [`x,y\n${ROWS}`, ''],
      ['x,y\n', ROWS],
      ['', ROWS],
    ]) {
      const text = `${before}${cell},p\n${after}`;
      expect(await refusal(read(text))).toMatch(new RegExp(`line ${before.split('\n').length}, column`));
      expect((await read(text, { missing: [cell] })).record.rows).toBe(31);
    }
  },
);

test('a comment with the fields of a row gets a notice', async () => {
  const { record, notices } = await reader().read(`x,y\n${ROWS}# checked, twice\n#end\n`);
  expect([record.rows, notices]).toEqual([30, expect.stringContaining('read as comments')]);
});

test('comments above the rows are not parsed, count as lines, and have a limit', async () => {
  const comments = '#\n'.repeat(1e6);
  async function* chunks() {
    yield Buffer.from(`${comments}x,y\n`);
  }
  expect((await Head.of(new Bytes('text', chunks(), { done: 0 }))).text).toBe('#\nx,y\n');
  const { read } = reader();
  expect(await refusal(read(`${comments}x,y\n${ROWS}1\n`))).toMatch(/line 1000032: the row has 1 field/);
  expect(await refusal(read(gzipSync('# note\n'.repeat(3e6))))).toMatch(/more comments .* than the limit of 16 MB/);
});

test.each([
  ['"a" b', '"a" b'],
  ['"open', '"open'],
  ['"', '"'],
  ['5" disk', '5" disk'],
  ['"a ""b"""', 'a "b"'],
  ['"two\nlines"', 'two\nlines'],
  ['"a\ttab"', 'a\ttab'],
])('between tabs the field %j is %j, wherever it stands', async (field, value) => {
  const { rows } = reader();
  const plain = (count) => lines(count, (row) => `${row % 2}\tword`);
  for (const [before, after] of [
    [3, 3],
    [2500, 3],
    [3, 0],
  ]) {
    const rest = after ? `${plain(after)}0\tends with"\n` : '';
    const read = await rows(`${plain(before)}1\t${field}\n${rest}`, { target: 'first' });
    expect([read.length, read[before]]).toEqual([before + 1 + (after && after + 1), [value, '1']]);
  }
});

test.each([3, 30_000])('a header after %i rows may add, drop and move columns', async (count) => {
  const section = (header, row) => `${header}\n${lines(count, (at) => row(at % 7, 'pq'[at % 2]))}`;
  const text =
    section('a,b,y', (a, y) => `${a},1,${y}`) +
    section('a,b,y', (a, y) => `${a},2,${y}`) +
    section('b,a,y', (a, y) => `3,${a},${y}`) +
    section('a,y,risk,b', (a, y) => `${a},${y},low,4`) +
    section('a,y', (a, y) => `${a},${y}`);
  const { rows, read } = reader();
  for (const contents of [text, gzipSync(text)]) {
    const all = await rows(contents);
    expect([all.length, ...[0, 1, 2, 3, 4].map((at) => all[at * count + 1])]).toEqual([
      5 * count,
      [1, 1, null, 'q'],
      [1, 2, null, 'q'],
      [1, 3, null, 'q'],
      [1, 4, 'low', 'q'],
      [1, null, null, 'q'],
    ]);
  }
  expect(await refusal(read(`${text}1\n`))).toMatch(`line ${5 * count + 6}: the row has 1 field where 2`);
});

test('no row is lost between two headers that follow each other', async () => {
  expect((await reader().rows(`x,y\n${ROWS}x,b,y\nx,c,y\n1,2,p\n`)).at(-1).filter((cell) => cell !== null)).toEqual([
    1,
    2,
    'p',
  ]);
});

test.each([
  ['pairs', 'id,x,z,y\n#1,1,5,\n#2,2,5,\n#1,p\n#3,3,5,\n#3,q\n', {}],
  ['whole rows', 'id,x,z,y\nk1,1,5,\nk2,2,5,\nk1,,,p\nk3,3,5,\nk3,,,q\n', {}],
  ['pairs without a label column', 'id,x,z\nk1,1,5\nk2,2,5\nk1,p\nk3,3,5\nk3,q\n', { target: 'y' }],
])('label lines as %s label their rows in a file', async (_, text, flags) => {
  expect(await reader().rows(text, { id: 'id', ...flags })).toEqual([
    [1, 5, 'p'],
    [2, 5, null],
    [3, 5, 'q'],
  ]);
});

test.each(['id,x,y\nk1,1,p\nk2,,q\n', '{"id":"k1","x":1,"y":"p"}\n{"id":"k2","x":null,"y":"q"}\n'])(
  'while no row lacks its label, a row without values stays a row: %j',
  async (text) => {
    expect(await reader().rows(text, { id: 'id' })).toEqual([
      [1, 'p'],
      [null, 'q'],
    ]);
  },
);

test('label lines never make a feature the label', async () => {
  expect(await refusal(reader().read('id,x,z\nk1,1,5\nk2,2,6\nk1,p\n', { id: 'id' }))).toMatch(/--target/);
});
