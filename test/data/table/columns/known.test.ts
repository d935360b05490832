import { expect, test } from 'vitest';
import { reader, refusal } from '../../../support/reading.js';

const NAMED = 'day,colour,label\n20240101,red,a\n20240103,blue,b\n20240102,red,c\n';

/** Reads further text in the columns of a model that learned from `learned`. */
async function after(learned, options = {}) {
  const { read } = reader();
  const { table, record } = await read(learned, options);
  const known = (labelsOptional) => ({ schema: table.schema, target: record.target, labelsOptional });
  return { schema: table.schema, read: (text, labelsOptional = true) => read(text, { known: known(labelsOptional) }) };
}

test("columns are found by name, in any order and letter case, and get the model's codes", async () => {
  const { read, schema } = await after(NAMED);
  const { rows, table } = await read('Label,extra,COLOUR,day\nc,x,blue,20250101\nb,y,red,20250102\n', false);
  expect(table.schema).toEqual(schema);
  expect(rows()).toEqual([
    [20_250_101, 'blue', 'c'],
    [20_250_102, 'red', 'b'],
  ]);
});

test('rows to predict need no label column, and an unseen category takes the next code', async () => {
  const { rows, table } = await (await after(NAMED)).read('day,colour\n1,blue\n2,green\n');
  expect(rows().map((row) => row.slice(1))).toEqual([
    ['blue', null],
    ['green', null],
  ]);
  expect(table.schema.features[1].categories).toEqual(['red', 'blue', 'green']);
  expect(table.categoryRows).toEqual([[], [0, 0, 1]]);
});

test("new classes follow the model's own, in order of first appearance", async () => {
  const { table } = await (await after(NAMED)).read('day,colour,label\n1,red,z\n2,red,b\n3,red,A2\n4,red,z\n', false);
  expect(table.schema.classes).toEqual(['a', 'b', 'c', 'z', 'A2']);
  expect(table.classRows).toEqual([0, 1, 0, 2, 1]);
});

test('true and false match in any letter case, unless the model tells two spellings apart', async () => {
  const { read, schema } = await after('vip,label\nTrue,True\nFalse,False\nTRUE,FALSE\n');
  expect([schema.features[0].categories, schema.classes]).toEqual([
    ['True', 'False'],
    ['False', 'True'],
  ]);
  expect((await read('{"vip":false,"label":true}\n')).rows()).toEqual([['False', 'True']]);
  schema.features[0].categories.push('TRUE');
  expect((await read('vip\nTRUE\nTrue\n')).rows()).toEqual([
    ['TRUE', null],
    ['True', null],
  ]);
});

test('a lacking feature is named, as is a lacking label column where labels are needed', async () => {
  const { read } = await after(NAMED);
  expect(await refusal(read('day,label\n1,a\n'))).toMatch(/lacks "colour"/);
  expect(await refusal(read('day,colour\n1,red\n', false))).toMatch(/lacks the model's label column, "label"/);
});

test('without a header the columns go by place, with or without the label', async () => {
  const { read } = await after('0,1,2\n1,3,4\n', { target: 'first' });
  expect((await read('1,5,6\n')).rows()).toEqual([[5, 6, '1']]);
  expect((await read('5,6\n')).rows()).toEqual([[5, 6, null]]);
  expect(await refusal(read('5\n'))).toMatch(/needs 2 features/);
});

test('a model of one label against the rest reads new labels as the rest', async () => {
  const { read } = await after(NAMED, { negative: 'a' });
  expect((await read('day,colour,label\n1,red,z\n2,red,a\n', false)).rows().map((row) => row[2])).toEqual([
    'not a',
    'a',
  ]);
});

test('LIBSVM rows need not mention every feature of the model', async () => {
  const { read } = await after('1 1:1 3:2\n0 2:1\n');
  expect((await read('0 1:4\n1 1:2 7:1\n')).rows()).toEqual([
    [4, 0, 0, '0'],
    [2, 0, 0, '1'],
  ]);
});
