import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { extrasOf, reader, refusal } from '../../support/reading.js';

const STREAM = 'order,x,shop\nA1,0.5,p\nA2,1.5,q\n17,2.5,p\nA4,3.5,q\n';

function labelledBy(labels, options = {}, stream = STREAM) {
  const { read, write } = reader();
  return read(stream, { labelsFrom: write(labels, 'labels.txt'), ...options });
}
const labelsOf = ({ rows }) => rows().map((row) => row.at(-1));

test.each([
  ['order,label\nA4,b\nA1,a\n17,b\n', 'order'],
  ['A4,b\nA1,a\n17.0,b\n', 'order'],
  ['key,verdict\nA4,b\nA1,a\n17,b\nA4,b\n', 'order'],
  ['\ufeffLabel;note;Order\r\nb;fine;A4\r\n;;A2\r\na;;A1\r\nb;;17\r\n', 'order'],
  ['{"id":"A4","label":"b"}\n{"id":"A1","label":"a"}\n{"id":17,"label":"b"}\n', 'order'],
  ['row,id,verdict\n4,A4,b\n2,A2,\n1,A1,a\n3,17,b\n', 'order'],
  ['row,id,verdict\n4,A4,b\n2,A2,\n1,A1,a\n3,17,b\n', undefined],
  ['row,label\n4,b\n1,a\n3,b\n', 'order'],
  ['a\n?\nb\nb\n', undefined],
  ['verdict\na\n?\nb\nb\n', undefined],
  [',label\n0,a\n1,\n2,b\n3,b\n', undefined],
])('the labels %j reach their rows, with --id %s', async (labels, id) => {
  const read = await labelledBy(labels, id ? { id } : { ignore: ['order'] });
  expect([labelsOf(read), read.names, read.record.classes]).toEqual([
    ['a', null, 'b', 'b'],
    ['x', 'shop'],
    ['a', 'b'],
  ]);
});

test('the table is that of a file with the labels in it, and follows a change to the labels', async () => {
  const { read, write, open } = reader();
  const inline = await read('x,label\n1,p\n5,q\n2,p\n');
  const [path, labelsFrom] = [write('x\n1\n5\n2\n'), write(gzipSync('p\nq\np\n'))];
  expect((await open(path, { labelsFrom })).record.fingerprint).toBe(inline.record.fingerprint);
  write('q\nq\np\n', labelsFrom.split('/').at(-1));
  expect(labelsOf(await open(path, { labelsFrom }))).toEqual(['q', 'q', 'p']);
});

test.each([
  ['label', {}],
  ['verdict', {}],
  ['truth', { target: 'truth' }],
])("the stream's own labels in %s are neither used nor a feature", async (name, options) => {
  const read = await labelledBy('row,verdict\n2,b\n3,a\n4,a\n', options, `${name},x\nq,1\np,2\nq,3\np,1\n`);
  expect([read.names, labelsOf(read)]).toEqual([['x'], [null, 'b', 'a', 'a']]);
});

test('a saved model takes the labels for rows without a label column, also of a new class', async () => {
  const { table } = await reader().read('x,shop,outcome\n1,p,b\n2,q,c\n');
  const known = { schema: table.schema, target: 'outcome' };
  const read = await labelledBy('row,id,label\n4,A4,a\n1,A1,c\n', { known, id: 'order' });
  expect([labelsOf(read), read.record.classes]).toEqual([
    ['c', null, null, 'a'],
    ['b', 'c', 'a'],
  ]);
});

test('ids that the stream lacks are counted, and their labels are no classes', async () => {
  const { notices, record } = await labelledBy('order,label\nA1,a\nZ,z\nA2,b\n', { id: 'order' });
  expect([record.classes, notices]).toEqual([
    ['a', 'b'],
    expect.stringMatching(/line 3: .* no id "Z".* 1 of 3 labels/),
  ]);
});

test.each([
  ['order,label\nA1,a\nA2,b\nA1,b\n', 'order', /line 4: "A1" has another label than in .*line 2/],
  ['order,label\nB1,a\nB2,b\n', 'order', /line 2: .* has no id "B1"/],
  ['row,label\n1,a\n5,b\n', undefined, /line 3: .* has no row "5"/],
  ['a\nb\na\n', undefined, /has 3 labels, but .* has 4 rows/],
  ['order,label\nA4,a\n17,b\nA2,a\nA1,b\n', undefined, /add --id order/],
  ['row,id\n4,A4\n1,A1\n', 'order', /no column of labels/],
  ['row,id\n4,A4\n1,A1\n', undefined, /no column of labels/],
  ['order,first,second\nA1,a,b\n', 'order', /--target first, or --target second/],
])('the labels %j with --id %s are refused', async (labels, id, message) => {
  expect(await refusal(labelledBy(labels, { id }))).toMatch(message);
});

test('a list of chargebacks with their times labels a whole log', async () => {
  const stream = 'order,t,x\nA,2024-01-01,1\nB,2024-01-02,2\nC,2024-01-20,3\n';
  const flags = { id: 'order', time: 't', labelTime: 'reported', labelDeadline: '7d', negative: 'ok', positive: 'bad' };
  const read = await labelledBy('order,reported,label\nB,2024-01-04 12:00,bad\n', flags, stream);
  expect(labelsOf(read)).toEqual(['ok', 'bad', null]);
  expect(extrasOf(read.table).labelTimes).toEqual([Date.UTC(2024, 0, 8), Date.UTC(2024, 0, 4, 12), Infinity]);
});
