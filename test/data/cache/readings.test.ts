import { spawnSync } from 'node:child_process';
import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFile,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { namesIn } from '../../../src/data/cache/home.js';
import { featureFile, labelFile } from '../../../src/data/table/table.js';
import { BIN, workspace } from '../../support/cli.js';
import { lines, READING_ENGINE, reader, refusal } from '../../support/reading.js';

const text = (rows) => `id,x,y\n${lines(rows, (row) => `${row},${(row * 7) % 13},${row % 3}`)}`;
const RUN = ['run', 'rows.csv', '--learner', 'majority', '--workers', 2];
const leftovers = (home) => [...namesIn(join(home, 'tables')), ...namesIn(join(home, 'scratch'))];

test('a cached table is not parsed again, and repeats its notices', async () => {
  const { write, open } = reader();
  const path = write(text(50_000));
  const engine = { ...READING_ENGINE, run: vi.fn(READING_ENGINE.run) };
  const first = await open(path, { engine });
  expect(engine.run).toHaveBeenCalled();
  engine.run.mockClear();
  const second = await open(path, { engine });
  expect(engine.run).not.toHaveBeenCalled();
  expect([second.table, second.record, second.notices]).toEqual([first.table, first.record, first.notices]);
  expect(second.notices).toMatch(/--numeric id/);
});

test('a result holds a relative path', async () => {
  const { write, open } = reader();
  const path = write(text(5));
  expect((await open(path)).record.request.source).toBe(relative('.', path));
});

test('an edited source is read again, even with its size and time put back', async () => {
  const { write, open } = reader();
  const path = write('1,a\n2,b\n', 'same.csv');
  utimesSync(path, 1000, 1000);
  await open(path);
  const { ctimeMs } = statSync(path);
  await vi.waitFor(() => {
    write('1,a\n3,b\n', 'same.csv');
    utimesSync(path, 1000, 1000);
    expect(statSync(path).ctimeMs).not.toBe(ctimeMs);
  });
  expect((await open(path)).rows()[1]).toEqual([3, 'b']);
});

test('other options make another table', async () => {
  const { write, open } = reader();
  const path = write(text(20));
  expect((await open(path, { numeric: ['id'] })).names).toEqual(['id', 'x']);
  expect((await open(path, { ignore: ['id'] })).names).toEqual(['x']);
  expect((await open(path, { limit: 7 })).record).toMatchObject({ rows: 7, partial: '--limit: first 7 rows' });
  expect((await open(path, { limit: 20 })).record.partial).toBeNull();
});

function overwrite(path, position) {
  const file = openSync(path, 'r+');
  writeSync(file, 'damage', position);
  closeSync(file);
  utimesSync(path, new Date(), new Date(Date.now() + 5000));
}

const manifest = ({ folder }) => join(folder, 'table.json');

test.each([
  ['short features', (table) => truncateSync(featureFile(table), 100)],
  ['overwritten features', (table) => overwrite(featureFile(table), 40)],
  ['overwritten labels', (table) => overwrite(labelFile(table), 4)],
  ['no labels', (table) => rmSync(labelFile(table))],
  ['half a manifest', (table) => truncateSync(manifest(table), 50)],
  [
    'an edited manifest',
    (table) => writeFileSync(manifest(table), readFileSync(manifest(table), 'utf8').replace(':500', ':499')),
  ],
])('a cached table with %s is made again', async (_, damage) => {
  const { write, open } = reader();
  const path = write(text(500));
  const first = await open(path);
  const rows = first.rows();
  damage(first.table);
  expect((await open(path)).rows()).toEqual(rows);
});

test.each([
  ['a late ragged row', `${text(40_000)}1,2\n`, /line 40002: the row has 2 fields where 3/],
  ['a gzip file that is cut off', gzipSync(text(40_000)).subarray(0, 60_000), /is cut off/],
  [
    'a gzip file with a wrong checksum',
    gzipSync(text(40_000)).map((byte, at, all) => (at === all.length - 6 ? ~byte : byte)),
    /is damaged/,
  ],
])('%s is refused and leaves nothing', async (_, contents, message) => {
  const { read, home } = reader();
  expect(await refusal(read(contents))).toMatch(message);
  expect(leftovers(home)).toEqual([]);
});

test('readers at once agree and leave one table', async () => {
  const { write, open, home } = reader();
  const path = write(text(60_000));
  const tables = (await Promise.all([open(path), open(path), open(path)])).map(({ table }) => table);
  expect(tables).toEqual([tables[0], tables[0], tables[0]]);
  expect(leftovers(home)).toHaveLength(1);
});

test('two processes at once read the table that one thread does', async () => {
  const { write, json, home } = workspace();
  const { record } = await reader().open(write('rows.csv', text(300_000)));
  const results = await Promise.all([json(RUN), json(RUN)]);
  expect(results.map(({ runs }) => runs[0].stream.fingerprint)).toEqual([record.fingerprint, record.fingerprint]);
  expect(leftovers(home)).toHaveLength(1);
});

test('a kill during reading leaves no table, and the next run removes what it wrote', async () => {
  const { folder, home, write, start, json } = workspace();
  spawnSync('mkfifo', [join(folder, 'rows.csv')]);
  const pipe = openSync(join(folder, 'rows.csv'), 'r+');
  const { child, done } = start(RUN);
  await promisify(writeFile)(pipe, text(200_000));
  await vi.waitFor(() => expect(readdirSync(join(home, 'scratch'))).toHaveLength(1), { timeout: 120_000 });
  child.kill('SIGKILL');
  await done;
  closeSync(pipe);
  expect(namesIn(join(home, 'tables'))).toEqual([]);
  rmSync(join(folder, 'rows.csv'));
  write('rows.csv', text(500));
  expect((await json(RUN)).runs[0].stream.rows).toBe(500);
  expect(namesIn(join(home, 'scratch'))).toEqual([]);
});

test('a write that fails, as on a full disk, is an error and leaves nothing', async () => {
  const { folder, home, write, json } = workspace();
  write('rows.csv', text(100_000));
  const { status, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 200; exec "$@"', 'sh', process.execPath, BIN, ...RUN.map(String)],
    {
      cwd: folder,
      encoding: 'utf8',
      env: { ...process.env, WESCATTER_HOME: home },
    },
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Error: [^\n]*EFBIG[^\n]*\n(Try this.*\n)?$/)]);
  expect(leftovers(home)).toEqual([]);
  expect((await json(RUN)).runs[0].stream.rows).toBe(100_000);
});

test('gzipped standard input is read, and not cached', async () => {
  const { json, home } = workspace();
  const { runs } = await json(['run', '-', '--learner', 'majority'], { input: gzipSync(text(50_000)) });
  expect(runs[0].stream).toMatchObject({ kind: 'stdin', rows: 50_000, features: 1 });
  expect(leftovers(home)).toEqual([]);
});
