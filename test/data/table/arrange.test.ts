import { expect, test } from 'vitest';
import { selectRows } from '../../../src/data/table/select.js';
import { RowReader, sourceRowFile } from '../../../src/data/table/table.js';
import { extrasOf, lines, reader, rowsOf } from '../../support/reading.js';

const numbered = (rows, padding = '') => lines(rows, (row) => `${row},${padding}${row % 3}`);
const firstColumn = (rows) => rows.map(([first]) => first);

function sourceRows(table) {
  const file = new RowReader(sourceRowFile(table), Uint32Array, 1, table.rows);
  const rows = [...file.read(0, table.rows)];
  file.close();
  return rows;
}

test('a shuffle keeps every row whole, knows where it came from, and mixes the whole file', async () => {
  const { rows, table } = await reader().read(numbered(100_000), { shuffle: true });
  const all = rows();
  const order = firstColumn(all);
  expect(order.toSorted((a, b) => a - b).every((value, at) => value === at)).toBe(true);
  expect(all.every(([row, label]) => label === String(row % 3))).toBe(true);
  expect(sourceRows(table).join()).toBe(order.join());
  expect(order.slice(0, 1000).filter((row) => row < 50_000).length / 1000).toBeCloseTo(0.5, 1);
  expect(order.filter((row, at) => row > order[at - 1]).length / order.length).toBeCloseTo(0.5, 2);
});

test('the order depends on the seed, and not on the width of the rows', async () => {
  const { rows } = reader();
  const order = async (seed, padding = '') =>
    firstColumn(await rows(numbered(20_000, padding), { shuffle: true, numeric: ['1'], seed })).join();
  expect(await order(1, '0,'.repeat(120))).toBe(await order(1));
  expect(await order(2)).not.toBe(await order(1));
});

test('--limit comes before the shuffle', async () => {
  const rows = await reader().rows(numbered(1000), { shuffle: true, limit: 10 });
  expect(firstColumn(rows).toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test('selected rows keep their order, labels and place in the source', async () => {
  const { table, rows } = await reader().read(numbered(100_000), { shuffle: true });
  const selected = await selectRows(table, (row) => row % 7 === 2);
  const expected = rows().filter((_, row) => row % 7 === 2);
  expect(rowsOf(selected).join(' ')).toBe(expected.join(' '));
  expect(sourceRows(selected).join()).toBe(firstColumn(expected).join());
});

test('a table knows the first row of each category code or a higher one, also after a shuffle or a selection', async () => {
  const shop = (row) => (row === 70_000 ? 'late' : `shop ${row % (row < 50 ? 2 : 4)}`);
  const text = `n,shop,label\n${lines(80_000, (row) => `${row % 9},${shop(row)},${row % 2}`)}`;
  const { read } = reader();
  const { table } = await read(text);
  expect(table.categoryRows).toEqual([[], [0, 1, 50, 51, 70_000]]);
  expect((await selectRows(table, (row) => row < 51)).categoryRows).toEqual([[], [0, 1, 50, 51, 51]]);
  const shuffled = await read(text, { shuffle: true });
  const { categories } = shuffled.table.schema.features[1];
  const codes = shuffled.rows().map((row) => categories.indexOf(row[1]));
  expect(shuffled.table.categoryRows[1]).toEqual(categories.map((_, code) => codes.findIndex((held) => held >= code)));
});

test('ids stay with their rows in a shuffle', async () => {
  const text = `key,x,y\n${lines(500, (row) => `é${row},${row / 2},${row % 2}`)}`;
  const { table, rows } = await reader().read(text, { id: 'key', shuffle: true });
  expect(extrasOf(table).ids).toEqual(rows().map(([x]) => `é${2 * x}`));
});
