import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { extrasOf, lines, reader, refusal } from '../../../support/reading.js';

test('JSON Lines gives the table of the same rows in CSV, also compressed', async () => {
  const { read } = reader();
  const row = (at) => ({ x: Math.sin(at), n: at % 7 ? at % 100 : null, kind: `k${at % 5}`, label: at % 3 });
  const csv = await read(`x,n,kind,label\n${lines(9000, (at) => Object.values(row(at)).join())}`);
  const json = await read(gzipSync(lines(9000, (at) => JSON.stringify(row(at)))));
  expect([json.table.schema, json.record.fingerprint]).toEqual([csv.table.schema, csv.record.fingerprint]);
});

test('keys may be nested, absent or in another order, and lists are left out', async () => {
  const { names, rows, notices } = await reader().read(
    '\ufeff{"user":{"age":30},"y":true,"tags":[1]}\r\n\n{"y":false,"user":{"age":NaN}}\n{"user":{"age":5},"new":"7.5","y":null}',
  );
  expect(names).toEqual(['user.age', 'new']);
  expect(rows()).toEqual([
    [30, null, 'true'],
    [null, null, 'false'],
    [5, 7.5, null],
  ]);
  expect(notices).toMatch(/Left out "tags"/);
});

test('lines that the scanner reads and lines that JSON.parse reads give one table', async () => {
  const values = ['1.0', 'null', '"2.5"', '-0', '1e2', '12345678901234567', '20250311.5'];
  const words = ['"é"', '""', '" a "', '1.0', 'true', 'null', '"NA"', '"é"', 'true'];
  const text = lines(
    90,
    (row) => `{"é":${values[row % 7]}, "id": ${words[row % 8]},"w":${words[row % 9]},"y":${words[row % 6]}}`,
  );
  const [scanned, parsed] = await Promise.all(
    [text, text.replaceAll('{', '{ ')].map((one) => reader().read(one, { id: 'id' })),
  );
  const seen = ({ table, notices }) => [table.schema, table.fingerprint, notices.replace(/\S+file-1.csv/g, '')];
  expect(seen(scanned)).toEqual(seen(parsed));
});

test('comment lines are passed over', async () => {
  expect((await reader().rows('// export\n{"x":1,"y":"a"}\n# more\n{"x":2,"y":"b"}\n')).join(' ')).toBe('1,a 2,b');
});

test('64-bit ids and labels keep their digits', async () => {
  const text =
    '{"id":9007199254740993,"x":0.12345678901234567,"y":9007199254740995}\n{"id":"a","x":2,"y":9007199254740997}\n';
  const { table, record } = await reader().read(text, { id: 'id' });
  expect([extrasOf(table).ids, record.classes]).toEqual([
    ['9007199254740993', 'a'],
    ['9007199254740995', '9007199254740997'],
  ]);
});

test('a key that first comes after the sample is named', async () => {
  const text = lines(2500, (row) => JSON.stringify({ x: row % 9, ...(row === 2400 && { late: 1 }), y: row % 2 }));
  expect((await reader().read(text)).notices).toMatch(/Left out the key "late"/);
});

test.each([
  ['a line that is cut off', '{"x":1,"y":"a"}\n{"x":2,"y":', /line 2: .* is not a JSON object/],
  ['a line of CSV', '{"x":1,"y":"a"}\n2,3\n', /line 2: .* is not a JSON object/],
  ['a word among numbers', `${lines(30, (row) => `{"x":${row},"y":1}`)}{"x":"high","y":0}\n`, /line 31, column "x"/],
  ['one object over several lines', '{\n  "x": [1, 2]\n}\n', /is JSON.*one object on each line/],
])('%s is refused with its cause', async (_, text, message) => {
  expect(await refusal(reader().read(text))).toMatch(message);
});

test('keys that are numbers keep their place, so the last key is the label', async () => {
  const read = await reader().read('{"a":1,"2024":5,"7":"p"}\n{"a":2,"2024":6,"7":"q"}\n');
  expect([read.names, read.rows()[1]]).toEqual([
    ['a', '2024'],
    [2, 6, 'q'],
  ]);
});

test('a null in place of a nested object is not a column', async () => {
  const read = await reader().read('{"user":null,"y":"p"}\n{"user":{"age":30},"y":"q"}\n');
  expect([read.names, read.rows()]).toEqual([
    ['user.age'],
    [
      [null, 'p'],
      [30, 'q'],
    ],
  ]);
});

test('the label and its time may be absent from the first rows, and a wrong name is still noticed', async () => {
  const text = lines(2502, (row) =>
    JSON.stringify({ t: 1.7e9, x: row % 3, ...(row >= 2500 && { y: row % 2, due: 1.8e9 }) }),
  );
  const options = { time: 't', labelTime: 'due', target: 'y' };
  const { record, names } = await reader().read(text, options);
  expect([record.labelledRows, record.classes, names]).toEqual([2, ['0', '1'], ['x']]);
  expect((await reader().read(text, { ...options, labelTime: 'deu' })).notices).toContain('No row has a time in "deu"');
  expect(await refusal(reader().read(text, { ...options, target: 'z' }))).toContain('"z", has no labels');
});

test('lists on each line are not read as CSV', async () => {
  expect(await refusal(reader().read('[1,2,0]\n[3,4,1]\n'))).toContain('one object on each line');
});
