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

test('rows to predict need no label column, and an unseen category is missing', async () => {
  const { rows, notices } = await (await after(NAMED)).read('day,colour\n20240105,green\n');
  expect(rows()).toEqual([[20_240_105, null, null]]);
  expect(notices).toMatch(/"colour" that the model has not seen/);
});

test('a lacking feature is named, as is a lacking label column or a new class where labels are needed', async () => {
  const { read } = await after(NAMED);
  expect(await refusal(read('day,label\n1,a\n'))).toMatch(/lacks "colour"/);
  expect(await refusal(read('day,colour\n1,red\n', false))).toMatch(/lacks the model's label column, "label"/);
  expect(await refusal(read('day,colour,label\n1,red,z\n', false))).toMatch(/"z", but the model knows only/);
  expect((await read('day,colour,label\n1,red,z\n')).record.labelledRows).toBe(0);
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
