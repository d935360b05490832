import { appendFileSync, rmSync, utimesSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { bytesIn } from '../../../src/data/cache/home.js';
import { cacheEntries, releaseTable } from '../../../src/data/cache/readings.js';
import { lines, reader, refusal } from '../../support/reading.js';

const text = (rows) => `x,y\n${lines(rows, (row) => `${(row * 7) % 13},${row % 3}`)}`;
const names = () =>
  cacheEntries()
    .map(({ name }) => name)
    .sort();

function cache() {
  const { write, open } = reader();
  async function use(path, options = {}) {
    const { table } = await open(path, options);
    releaseTable(table);
    return table;
  }
  return { write, open, use };
}

test('past the bound, the table that was used longest ago goes', async () => {
  const { write, use } = cache();
  const [a, b, c] = ['a.csv', 'b.csv', 'c.csv'].map((name) => write(text(5000), name));
  const tables = [await use(a), await use(b)];
  for (const [at, { folder }] of tables.entries()) utimesSync(folder, 1000 + at, 1000 + at);
  vi.stubEnv('WESCATTER_CACHE_LIMIT', `${(2.5 * bytesIn(tables[0].folder)) / 1000} kB`);
  await use(a);
  await use(c);
  expect(names()).toEqual(['a.csv', 'c.csv']);
});

test('a table in use outlasts the bound', async () => {
  const { write, open, use } = cache();
  vi.stubEnv('WESCATTER_CACHE_LIMIT', '0');
  await open(write(text(50), 'held.csv'));
  for (const limit of [10, 20, 30]) await use(write(text(50), `${limit}.csv`), { limit });
  expect(names()).toEqual(['30.csv', 'held.csv']);
});

test('the tables of a deleted or changed file go when the next is added, whatever their flags', async () => {
  const { write, use } = cache();
  const [deleted, changed, kept] = ['deleted.csv', 'changed.csv', 'kept.csv'].map((name) => write(text(50), name));
  for (const path of [deleted, changed, kept]) await use(path, { limit: 20 });
  rmSync(deleted);
  appendFileSync(changed, '1,1\n');
  await use(write(text(50), 'new.csv'));
  expect(names()).toEqual(['kept.csv', 'new.csv']);
});

test('a bound that is no size is refused', async () => {
  const { write, use } = cache();
  vi.stubEnv('WESCATTER_CACHE_LIMIT', 'lots');
  expect(await refusal(use(write(text(5))))).toMatch(/WESCATTER_CACHE_LIMIT is "lots".*500MB/s);
});
