import { appendFileSync, existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { bytesIn } from '../../../src/data/cache/home.js';
import { cacheEntries, releaseTable } from '../../../src/data/cache/readings.js';
import { lines, READING_ENGINE, reader, refusal } from '../../support/reading.js';

const text = (rows, first = 0) => `x,y\n${lines(rows, (row) => `${((row + first) * 7) % 13},${row % 3}`)}`;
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

/** An engine that calls `change` once, when the first piece of the file is parsed. */
function engineThat(change) {
  const run = vi.fn(READING_ENGINE.run).mockImplementationOnce((jobs) => {
    change();
    return READING_ENGINE.run(jobs);
  });
  return { ...READING_ENGINE, run };
}

test.each([
  ['shorter', text(400_000, 1)],
  ['as long', text(500_000).replaceAll('7', '8')],
  ['longer', text(600_000, 1)],
])('a file that is rewritten while it is read, and is then %s, is refused', async (_, rewritten) => {
  const { write, open } = cache();
  const path = write(text(500_000));
  const engine = engineThat(() => writeFileSync(path, rewritten));
  expect(await refusal(open(path, { engine }))).toContain('changed while it was being read');
  expect(names()).toEqual([]);
});

test('a log that grows while it is read is accepted, and not cached', async () => {
  const { write, open } = cache();
  const path = write(text(500_000));
  const { table } = await open(path, { engine: engineThat(() => appendFileSync(path, '1,1\n')) });
  expect([table.rows >= 500_000, existsSync(table.folder), names()]).toEqual([true, true, []]);
});
