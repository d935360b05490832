import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readLive } from '../../../../src/data/formats/live/read-live.js';
import { readFeatures, readLabels } from '../../../../src/data/table/table.js';
import { lines, reader, refusal } from '../../../support/reading.js';
import { live } from './reading.js';

const row = (at) => ({
  day: at && 20_250_311 + (at % 3),
  x: Math.sin(at),
  town: ['Köln', 'a,\nb', 'Oslo'][at % 3],
  y: at % 4 ? 'up' : 'down',
});
const CSV = `\ufeffday,x,town,y\r\n${lines(300, (at) => `${Object.values({ ...row(at), town: `"${row(at).town}"` })}\r`)}`;
const JSON_LINES = lines(300, (at) => JSON.stringify(row(at)));

test.each([
  ['CSV', CSV],
  ['JSON Lines', JSON_LINES],
])('%s gives the table of the file, however the bytes are cut', async (_, text) => {
  const { read, home } = reader();
  const { table, record } = await read(text);
  const [features, labels] = [readFeatures(table), readLabels(table)].map((cells) => [...cells.read(0, table.rows)]);
  const known = { schema: table.schema, target: record.target };
  for (const step of [1, 61, 4000, 1e6]) {
    for (const start of [{ warmup: 30 }, { known }]) {
      expect(await live(text.trimEnd(), { step, ...start })).toMatchObject({
        schema: table.schema,
        features,
        labels,
        skipped: [],
      });
    }
  }
  expect(readdirSync(join(home, 'scratch'))).toEqual([]);
});

test('each row comes out while the pipe is still open', async () => {
  const { table } = await reader().read('x,y\n1,a\n2,b\n');
  for (const [start, first] of [
    [{ known: { schema: table.schema, target: 'y' } }, 'x,y\n1,a\n'],
    [{}, 'x,y\n1,a\n2,b\n'],
  ]) {
    const pipe = new PassThrough();
    pipe.write(first);
    const parts = (await readLive(pipe, { name: 'pipe', options: start, warmup: 2 })).parts[Symbol.asyncIterator]();
    expect((await parts.next()).value.features[0]).toBe(1);
    pipe.write('7,b\n8,');
    expect([...(await parts.next()).value.features]).toEqual([7]);
    await parts.return();
  }
});

test.each([1, 1e6])('bad lines are skipped, and add no class or category (chunks of %i)', async (step) => {
  reader();
  const text = `x,town,y\n1,a,p\n9,b\n2,b,q\noops,odd,z\n3,a,r\n4,new,q\n5,"a,p\n${'6,a,p\n'.repeat(25)}7,"b`;
  const { features, skipped, schema, lines: places } = await live(text, { step });
  expect([features.slice(0, 8), places.slice(0, 4), places.length]).toEqual([
    [1, 0, 2, 1, 3, 0, 4, 2],
    [2, 4, 6, 7],
    29,
  ]);
  expect(skipped.map(({ message }) => message).join('\n')).toMatch(
    /^pipe, line 3: .*2 fields.*\n.*line 5, column "x".*\n.*line 8: a quote.*\n.*line 34: a quote.*$/,
  );
  expect([schema.classes, schema.features[1].categories]).toEqual([
    ['p', 'q', 'r'],
    ['a', 'b', 'new'],
  ]);
});

test('a line over the limit is skipped', async () => {
  reader();
  const { features, skipped } = await live(`x,y\n1,a\n2,b\n${'7'.repeat(17 * 2 ** 20)},a\n3,a\n`);
  expect([features, skipped]).toMatchObject([[1, 2, 3], [{ line: 4, message: expect.stringMatching(/16 MB/) }]]);
});

test.each([
  ['pairs', 'key,x,y\nk1,1,\nk1,a\nk2,2,\nk2,b\nk3,3,\nk4,4,\nk4,a\nk3,z\n'],
  ['whole rows', 'key,x,y\nk1,1,\nk1,,a\nk2,2,\nk2,,b\nk3,3,\nk4,4,\nk4,,a\nk3,,z\n'],
  [
    'objects',
    `\n${[
      [1, 1],
      [1, 'a'],
      [2, 2],
      [2, 'b'],
      [3, 3],
      [4, 4],
      [4, 'a'],
      [3, 'z'],
    ]
      .map(([key, value]) => JSON.stringify({ key: `k${key}`, [value > 0 ? 'x' : 'y']: value }))
      .join('\n')}`,
  ],
])('labels come later as %s, in order with the rows', async (_, text) => {
  reader();
  for (const step of [1, 1e6]) {
    expect(await live(text, { step, warmup: 3, id: 'key' })).toMatchObject({
      firstSchema: { classes: ['a', 'b'] },
      schema: { classes: ['a', 'b', 'z'] },
      classCounts: [1, 1],
      ids: ['k1', 'k2', 'k3', 'k4'],
      labels: [-1, -1, -1, -1],
      deliveries: [
        { before: 1, id: 'k1', label: 0, line: 3 },
        { before: 2, id: 'k2', label: 1 },
        { before: 4, id: 'k4', label: 0 },
        { before: 4, id: 'k3', label: 2, line: 9 },
      ],
      skipped: [],
    });
  }
});

test('the order of day and month is learned, and an unclear date is an error', async () => {
  reader();
  const { ownTimes } = await live('t,x,y\n01/02/2024,1,a\n13/02/2024,2,b\n05/02/2024,3,a\n01/03/2024,4,a\n', {
    time: 't',
  });
  expect(ownTimes).toEqual([Date.UTC(2024, 1, 1), Date.UTC(2024, 1, 13), Date.UTC(2024, 1, 5), Date.UTC(2024, 2, 1)]);
  expect(await refusal(live('t,x,y\n01/02/2024,1,a\n02/02/2024,2,b\n', { time: 't' }))).toMatch(
    /line 2, .*either way round/,
  );
});

test('a warm-up that ends before the first label names --warmup', async () => {
  const text = `id,x,y\n${Array.from({ length: 2000 }, (_, row) => `r${row},${row % 7},\n`).join('')}r0,a\n`;
  expect(await refusal(live(text, { id: 'id', target: 'y' }))).toMatch(/no labels in the first.*--warmup/s);
});

test('a pipe without rows, or in another format, is refused', async () => {
  reader();
  expect(await refusal(live('x,y\n'))).toMatch(/no rows/);
  expect(await refusal(live(''))).toMatch(/no rows/);
  expect(await refusal(live('@relation r\n@attribute x real\n'))).toMatch(/cannot be read live/);
  expect(await refusal(live(gzipSync(CSV)))).toMatch(/is compressed.*gzip -dc/);
});

test('text in a column that was empty in the warm-up is missing, and its row is kept', async () => {
  reader();
  const { features, skipped, notices } = await live('x,note,y\n1,,p\n2,,q\n3,late,p\n');
  expect([features.slice(4), skipped]).toEqual([[3, Number.NaN], []]);
  expect(notices).toEqual(['"note" was empty in the warm-up, so text in it is read as missing.']);
});

test('a line over the limit is named before it ends, and is an error in the warm-up', async () => {
  reader();
  let sent = 0;
  async function* endless(start) {
    yield Buffer.from(start);
    for (sent = 0; ; sent++) yield Buffer.alloc(2 ** 20, '7');
  }
  const request = { name: 'pipe', options: {}, warmup: 2 };
  expect(await refusal(readLive(endless('x,y\n1,a\n'), request))).toMatch(/line 3: .*limit of 16 MB/);
  for await (const { skipped } of (await readLive(endless('x,y\n1,a\n2,b\n'), request)).parts) {
    if (skipped.length > 0) break;
  }
  expect(sent).toBe(16);
});
