import { readdirSync } from 'node:fs';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Random } from '../../../../src/core/support/random.js';
import { gunzip } from '../../../../src/data/formats/bytes/gzip.js';
import { uncompress } from '../../../../src/data/formats/bytes/lzw.js';
import { streamPieces } from '../../../../src/data/formats/text/parsing/pieces.js';
import { describeWith } from '../../../support/available.js';
import { COMPRESS, compressed, ZIP, zipped } from '../../../support/mirror.js';
import { lines, reader, refusal } from '../../../support/reading.js';

const TEXT = '1,a\n2,b\n';
const ROWS = [
  [1, 'a'],
  [2, 'b'],
];

test('gzip is told by its bytes, and may have several members or layers', async () => {
  const { rows } = reader();
  expect(await rows(Buffer.concat([gzipSync('1,a\n2'), gzipSync(',b\n')]))).toEqual(ROWS);
  expect(await rows(gzipSync(gzipSync(TEXT)))).toEqual(ROWS);
});

test.each([1000, 300_000])('gzip that arrives %i bytes at a time gives all its text to a slow reader', async (step) => {
  const text = Buffer.from(lines(900_000, (row) => `${row},${row % 977},text`));
  const packed = gzipSync(text, { level: 1 });
  async function* arriving() {
    for (let at = 0; at < packed.length; at += step) yield packed.subarray(at, at + step);
  }
  const pieces = [];
  for await (const { bytes } of streamPieces(gunzip('input', arriving()), 0, 1)) {
    pieces.push(Buffer.from(bytes));
    await setTimeout(20);
  }
  expect(Buffer.concat(pieces).equals(text)).toBe(true);
});

test('every whole row of gzip that is cut off is delivered before the error', async () => {
  const cut = gzipSync(
    lines(2_000_000, (row) => `${row},a`),
    { level: 1 },
  ).subarray(0, -5000);
  let bytes = 0;
  async function drain() {
    for await (const chunk of gunzip('input', Readable.from([cut]))) bytes += await setTimeout(50, chunk.length);
  }
  expect(await refusal(drain())).toMatch(/is cut off/);
  expect(bytes).toBe(gunzipSync(cut, { finishFlush: constants.Z_SYNC_FLUSH }).length);
});

test('bytes after the end of gzip lose no row, and get a notice unless they are padding', async () => {
  const { read } = reader();
  const long = lines(200_000, (row) => `${(row * 7) % 1000},${row % 2}`);
  for (const [rest, notice] of [
    ['\n', ''],
    ['\0'.repeat(3000), ''],
    ['<!-- served in 3 ms -->', 'Ignored 23 bytes'],
  ]) {
    const { record, notices } = await read(Buffer.concat([gzipSync(long), Buffer.from(rest)]));
    expect([record.rows, notices.slice(0, 16)]).toEqual([200_000, notice]);
  }
});

test('gzip members with names, extra fields and comments are read however the bytes arrive', async () => {
  const plain = gzipSync(TEXT);
  const fields = Buffer.from('\x02\x00BCa.csv\0note\0', 'latin1');
  const member = Buffer.concat([plain.subarray(0, 10).with(3, 4 | 8 | 16), fields, plain.subarray(10)]);
  const file = Buffer.concat([member, gzipSync(''), member]);
  for (const step of [1, 7, member.length - 8, file.length]) {
    const chunks = Array.from({ length: Math.ceil(file.length / step) }, (_, at) =>
      file.subarray(at * step, (at + 1) * step),
    );
    let text = '';
    for await (const chunk of gunzip('input', Readable.from(chunks))) text += chunk;
    expect(text).toBe(gunzipSync(file).toString());
  }
});

test('gzip with a wrong checksum or a lost end is refused', async () => {
  const { read } = reader();
  const file = gzipSync(TEXT);
  expect(await refusal(read(file.with(-8, file.at(-8) ^ 1)))).toMatch(/checksum is wrong/);
  expect(await refusal(read(file.subarray(0, -3)))).toMatch(/is cut off/);
});

test('a compression that is not read is named, with the pipe that reads it', async () => {
  expect(await refusal(reader().read(Buffer.from('fd377a585a000004', 'hex')))).toMatch(
    /xz -dc \S+file-1.csv \| wescatter run -/,
  );
});

describeWith(COMPRESS, 'Unix compress', () => {
  test.each([10, 12, 16])('%i-bit codes give back the input, across resets of the dictionary', async (bits) => {
    const random = new Random(1, 'text');
    const input = Buffer.from(
      lines(90_000, (row) => (row % 30_000 < 5000 ? 'aaaaaaaa' : random.below(1e9).toString(row < 45_000 ? 10 : 36))),
    );
    const packed = compressed(input, '-b', String(bits));
    async function* chunks() {
      for (let at = 0; at < packed.length; at += 4099) yield packed.subarray(at, at + 4099);
    }
    const output = [];
    for await (const chunk of uncompress('input', chunks())) output.push(chunk);
    expect(Buffer.concat(output).equals(input)).toBe(true);
  });
});

describeWith(ZIP, 'zip archives', () => {
  test('the one data file is found among notes and the files that macOS adds', async () => {
    const members = { README: 'Text', 'set/a.names': 'Text', '__MACOSX/set/._a.csv': 'x', 'set/a.csv': TEXT };
    expect(await reader().rows(zipped(members))).toEqual(ROWS);
  });

  test('of several data files one is chosen after #', async () => {
    const { open, write } = reader();
    const path = write(zipped({ 'train.csv': '5,a\n', 'test.csv': TEXT }), 'both.zip');
    expect(await refusal(open(path))).toMatch(/several files: "train.csv", "test.csv".*both.zip#train.csv/);
    expect((await open(`${path}#test.csv`)).rows()).toEqual(ROWS);
  });

  test('a named member is matched exactly or by one end of its path, and never replaced by another', async () => {
    const { open, write } = reader();
    const path = write(zipped({ 'a/x.csv': '5,a\n', 'b/x.csv': TEXT, 'b/test.csv.gz': gzipSync(TEXT) }), 'set.zip');
    expect((await open(`${path}#b/x.csv`)).rows()).toEqual(ROWS);
    expect((await open(`${path}#test.csv.gz`)).rows()).toEqual(ROWS);
    expect(await refusal(open(`${path}#x.csv`))).toMatch(/Several members .* "a\/x.csv", "b\/x.csv"/);
    for (const name of ['c/x.csv', 'test.csv', 'st.csv.gz'])
      expect(await refusal(open(`${path}#${name}`))).toMatch(/no member/);
    const single = write(zipped({ 'train.csv': TEXT }), 'single.zip');
    expect(await refusal(open(`${single}#test.csv`))).toMatch(/no member "test.csv". Its members are "train.csv"/);
    expect(await refusal(open(`${write(TEXT, 'text.zip')}#test.csv`))).toMatch(/not a zip archive/);
  });

  test('a member of a zip within a zip is named through both', async () => {
    const { open, write } = reader();
    const path = write(zipped({ 'inner.zip': zipped({ 'a.csv': '5,a\n', 'b.csv': TEXT }) }), 'outer.zip');
    for (const name of ['inner.zip#b.csv', 'b.csv']) expect((await open(`${path}#${name}`)).rows()).toEqual(ROWS);
  });

  test('backslashes in names, and bytes after the end, change nothing', async () => {
    const { open, write, rows } = reader();
    const archive = zipped({ 'set/README': 'Text', 'set/more/a.csv': TEXT }).toString('latin1');
    const backslashed = Buffer.from(archive.replaceAll('set/', 'set\\').replaceAll('more/', 'more\\'), 'latin1');
    expect(await rows(backslashed)).toEqual(ROWS);
    expect((await open(`${write(backslashed, 'set.zip')}#more/a.csv`)).rows()).toEqual(ROWS);
    expect(await rows(Buffer.from(`${archive}\r\n<html>`, 'latin1'))).toEqual(ROWS);
  });

  test("a member's name never chooses where a file goes", async () => {
    const { rows, folder } = reader();
    const archive = zipped({ 'up/up/up/inner.zip': zipped({ 'a.csv': TEXT }) }, '-0');
    expect(await rows(Buffer.from(archive.toString('latin1').replaceAll('up/up/up/', '../../../'), 'latin1'))).toEqual(
      ROWS,
    );
    expect(readdirSync(folder, { recursive: true }).filter((name) => name.includes('inner'))).toEqual([]);
  });

  test('a changed byte, a lost end, a password and a spreadsheet are each named', async () => {
    const { read } = reader();
    const stored = zipped({ 'a.csv': TEXT }, '-0');
    expect(await refusal(read(Buffer.from(stored.toString('latin1').replace('2,b', '3,b'), 'latin1')))).toMatch(
      /checksum is wrong/,
    );
    expect(await refusal(read(stored.subarray(0, -30)))).toMatch(/is damaged/);
    expect(await refusal(read(zipped({ 'a.csv': TEXT }, '-P', 'word')))).toMatch(/is encrypted/);
    expect(await refusal(read(zipped({ '[Content_Types].xml': '<x/>' }, '-nw')))).toMatch(/Office document.*as CSV/);
  });
});
