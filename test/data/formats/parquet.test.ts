import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWith, PYTHON } from '../../support/available.js';
import { extrasOf, reader, refusal } from '../../support/reading.js';

const WRITE = `
import datetime, decimal, pyarrow as pa, pyarrow.parquet as pq
table = pa.table({
    'real': [1.5, None, float('nan')], 'whole': [2**40, 2**40 + 1, 2**40 + 2], 'flag': [True, False, None],
    'price': [decimal.Decimal('1.25')] * 3, 'city': pa.array(['Oslo', None, 'Bern']).dictionary_encode(),
    'when': [datetime.datetime(2024, 1, day) for day in (1, 2, 3)], 'tags': [[1], [], [2, 3]], 'label': [0, 1, None]})
for codec in ['none', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4']:
    pq.write_table(table, codec + '.parquet', compression=codec, row_group_size=2)

import os, pandas as pd
x = [0.5, 1.5, 2.5]
pq.write_table(pa.table({'code': ['007', '7', 'NA'], 'x': x, 'label': ['1.0', 'null', None]}), 'text.parquet')
pq.write_table(pa.table({'x': x, 'label': [2**62, 2**62 + 1, 2**62]}), 'long.parquet')
pq.write_table(pa.table({
    'x': x, 'label': list('aba'), 'blob': [b'\\xff\\x00'] * 3, 'tags': [[1]] * 3, 'none': pa.nulls(3),
    'day': [datetime.date(2024, 1, day) for day in (1, 2, 3)]}), 'trailing.parquet')
frame = pd.DataFrame({'key': [9, 4, 7], 'shop': pd.Categorical([10, 20, 10]), 'x': x, 'label': list('aba')})
frame.set_index('key').to_parquet('frame.parquet')
for name, values in [('part-10', [3.5]), ('part-0', []), ('part-2', x)]:
    os.makedirs('parts', exist_ok=True)
    pq.write_table(pa.table({'x': pa.array(values, pa.float64()), 'label': pa.array(['a'] * len(values), pa.string())}), f'parts/{name}.snappy.parquet')
open('parts/_SUCCESS', 'w'); open('parts/.part-0.snappy.parquet.crc', 'w').write('PAR1')
pq.write_to_dataset(pa.table({'x': x, 'label': ['a b', 'c', 'a b']}), 'by-label', partition_cols=['label'])
pq.write_table(pa.table({
    'x': x, 'label': list('aba'), 'clock': [datetime.time(0, 0, second) for second in (1, 2, 1)],
    'digest': [b'ab', b'cd', b'ab']}), 'clock.parquet')
frame[['x', 'label']].assign(wait=pd.to_timedelta([1, 2, 1], 's')).to_parquet('wait.parquet')
os.makedirs('unlike')
pq.write_table(pa.table({'x': x, 'label': x}), 'unlike/a.parquet')
pq.write_table(pa.table({'z': x, 'label': x}), 'unlike/b.parquet')
`;
const ROWS = [
  [1.5, 2 ** 40, 'true', 1.25, 'Oslo', '0'],
  [null, 2 ** 40 + 1, 'false', 1.25, null, '1'],
  [null, 2 ** 40 + 2, null, 1.25, 'Bern', null],
];

describeWith(PYTHON, 'Parquet as pyarrow writes it', () => {
  let folder = '';
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'wescatter-parquet-'));
    execFileSync(PYTHON, ['-c', WRITE], { cwd: folder });
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  const file = (name, options = {}) => reader().open(join(folder, name), options);

  test('text stays text, and only a null is missing', async () => {
    const { rows, notices } = await file('text.parquet');
    expect(rows()).toEqual([
      ['007', 0.5, '1.0'],
      ['7', 1.5, 'null'],
      ['NA', 2.5, null],
    ]);
    expect(notices).toMatch(/1 label in "label" counts as missing: 1 is marked as missing in the file/);
  });

  test('64-bit labels keep all their digits', async () => {
    expect((await file('long.parquet')).record.classes).toEqual(['4611686018427387904', '4611686018427387905']);
  });

  test('a column that cannot be used is left out, and is not the default label', async () => {
    const { record, names, notices } = await file('trailing.parquet');
    expect([record.target, names]).toEqual(['label', ['x']]);
    expect(notices).toMatch(/Left out "day".*\nLeft out "blob", "tags", "none"/);
    expect(await refusal(file('trailing.parquet', { target: 'tags' }))).toMatch(/--target: "tags" .* holds lists/);
  });

  test.each(['clock', 'wait'])(
    'a %s column is a feature, but neither it nor bytes are the default label',
    async (name) => {
      const { record, names } = await file(`${name}.parquet`);
      expect([record.target, names]).toEqual(['label', ['x', name]]);
    },
  );

  test('dates can be the time of each row', async () => {
    const { table } = await file('trailing.parquet', { time: 'day' });
    expect(extrasOf(table).times).toEqual([1, 2, 3].map((day) => Date.UTC(2024, 0, day)));
  });

  test("pandas' named index is left out, and its categories are nominal even as numbers", async () => {
    const { rows, notices } = await file('frame.parquet');
    expect([rows()[0], notices]).toEqual([['10', 0.5, 'a'], expect.stringMatching(/Left out "key": .*index/)]);
  });

  test('a folder of parts is one table, in the order of their numbers', async () => {
    expect((await file('parts')).rows().map(([x]) => x)).toEqual([0.5, 1.5, 2.5, 3.5]);
    expect((await file('parts', { limit: 3 })).record.partial).toMatch(/first 3 rows/);
    expect((await file('by-label')).rows().join(' ')).toBe('0.5,a b 2.5,a b 1.5,c');
    expect(await refusal(file('unlike'))).toMatch(/b.parquet lacks most columns/);
  });

  test('every codec and type is read, and a file that is cut off is refused', async () => {
    const { open, read, rows } = reader();
    for (const codec of ['none', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4']) {
      const parquet = await open(join(folder, `${codec}.parquet`));
      expect(parquet.rows()).toEqual(ROWS);
      expect(parquet.notices).toMatch(/Left out "when".*--time when.\nLeft out "tags"/);
    }
    const bytes = readFileSync(join(folder, 'snappy.parquet'));
    expect(await rows(gzipSync(bytes), { limit: 2 })).toEqual(ROWS.slice(0, 2));
    expect(await refusal(read(bytes.subarray(0, -20)))).toMatch(/is damaged/);
  });
});
