import { expect, test } from 'vitest';
import { readRows } from '../../../../src/data/table/building/read-rows.js';
import { cellBlocks } from '../../../../src/data/table/cells/cell-blocks.js';
import { PLAIN_NUMBERS } from '../../../../src/data/table/cells/cells.js';
import { readTokens } from '../../../../src/data/table/tokens.js';
import { extrasOf, reader, refusal, rowsOf } from '../../../support/reading.js';

/** A source of one block. A line such as "@A1=paid" is a label line. */
function sourceOf(text, at) {
  const [names, ...all] = text.split(' ').map((line) => line.split(','));
  const [sample, labelLines] = [[], []];
  for (const cells of all) {
    const [, id, name] = /^@(.*)=(.*)/.exec(cells[0]) ?? [];
    if (id) labelLines.push({ before: sample.length, id, name });
    else sample.push(cells);
  }
  async function* blocks({ layout }, limit) {
    for await (const block of cellBlocks('file', [sample], layout, limit)) yield { ...block, labelLines };
    return sample.length > limit;
  }
  return { name: `file ${at + 1}`, names, header: true, sample, numbers: PLAIN_NUMBERS, notices: [], blocks };
}

async function read(texts, options = {}) {
  reader();
  const { table, notices } = await readRows(texts.map(sourceOf), options);
  const rows = rowsOf(table).map((row) => row.join());
  return { table, rows, names: table.schema.features.map(({ name }) => name), notices: notices.join('\n') };
}

const DAYS = ['a,shop,y 1,p,u 2,q,v', 'Y,risk,a,land,shop v,16777217,3,FR,r u,16777219,4,DE,p', 'a,land,y 5,DE,u'];

test('columns are matched by name, and one that comes or goes is missing elsewhere', async () => {
  const { rows, names, notices, table } = await read(DAYS);
  expect(names).toEqual(['a', 'shop', 'risk', 'land']);
  expect(rows).toEqual(['1,p,,,u', '2,q,,,v', '3,r,16777217,FR,v', '4,p,16777219,DE,u', '5,,,DE,u']);
  expect(table.categoryRows).toEqual([[], [0, 1, 2], [], [2, 3]]);
  expect(notices).toMatch(/lack "shop", "risk".*\nfile 2 adds "risk", "land"/);
});

test('flags and a saved model may name a column that only a later file has', async () => {
  expect((await read(DAYS, { ignore: ['risk', '2'] })).names).toEqual(['a', 'land']);
  expect(await refusal(read(DAYS, { ignore: ['rusk'] }))).toMatch(/--ignore rusk: file 1 has no such column/);
  const { table, rows } = await read(DAYS);
  const known = { schema: table.schema, target: 'y' };
  expect((await read(DAYS, { known })).rows).toEqual(rows);
  expect(await refusal(read([DAYS[0], DAYS[2]], { known }))).toMatch(/lacks "risk"/);
});

test('a file of another kind among the others is refused', async () => {
  expect(await refusal(read(['a,b,c,d,y 1,2,3,4,u', 'a,y 1,v']))).toMatch(/file 2 lacks most columns of file 1/);
  expect(await refusal(read(['key,a,y k,1,u', 'a,y 1,v'], { id: 'key' }))).toMatch(/file 2 lacks "key"/);
});

test('a label line labels the latest waiting row of its id, and is due where it stands', async () => {
  const texts = ['key,a,y A,1, B,2, @A=u C,3,v B,4,', 'key,a,y @B=v @C=u @Z=z D,5,'];
  const { rows, table, notices } = await read(texts, { id: 'key' });
  expect([rows, table.schema.classes]).toEqual([
    ['1,u', '2,', '3,v', '4,v', '5,'],
    ['u', 'v'],
  ]);
  expect(extrasOf(table).labelTimes).toEqual([2, Infinity, 2, 4, Infinity]);
  expect(notices).toMatch(/^Left out 2 label lines .* "C"/);
});

test('with times, a label line is due just after the row before it', async () => {
  const options = { id: 'key', time: 't', timeFormat: 'milliseconds' };
  const { table } = await read(['key,t,a,y A,10,1, B,20,2,v @A=u C,30,3,'], options);
  expect(extrasOf(table).labelTimes).toEqual([20.001, 20, Infinity]);
});

test('a column of words that comes or goes gives the other rows no tokens', async () => {
  const { table } = await read(['a,y 1,u 2,v', 'a,m,y 3,x-z,u', 'a,y 4,v'], { text: ['m'] });
  const tokens = readTokens(table);
  expect([...tokens.read(0, 4).ends]).toEqual([0, 0, 3, 3]);
  tokens.close();
});
