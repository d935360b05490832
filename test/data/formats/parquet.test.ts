import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { describeWith, PYTHON } from '../../support/available.js';
import { reader, refusal } from '../../support/reading.js';

const WRITE = `
import datetime, decimal, pyarrow as pa, pyarrow.parquet as pq
table = pa.table({
    'real': [1.5, None, float('nan')], 'whole': [2**40, 2**40 + 1, 2**40 + 2], 'flag': [True, False, None],
    'price': [decimal.Decimal('1.25')] * 3, 'city': pa.array(['Oslo', None, 'Bern']).dictionary_encode(),
    'when': [datetime.datetime(2024, 1, day) for day in (1, 2, 3)], 'tags': [[1], [], [2, 3]], 'label': [0, 1, None]})
for codec in ['none', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4']:
    pq.write_table(table, codec + '.parquet', compression=codec, row_group_size=2)
`;
const ROWS = [
  [1.5, 2 ** 40, 'true', 1.25, 'Oslo', '0'],
  [null, 2 ** 40 + 1, 'false', 1.25, null, '1'],
  [null, 2 ** 40 + 2, null, 1.25, 'Bern', null],
];

describeWith(PYTHON, 'Parquet as pyarrow writes it', () => {
  test('every codec and type is read, and a file that is cut off is refused', async () => {
    const { open, read, rows, folder } = reader();
    execFileSync(PYTHON, ['-c', WRITE], { cwd: folder });
    for (const codec of ['none', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4']) {
      const parquet = await open(join(folder, `${codec}.parquet`));
      expect(parquet.rows()).toEqual(ROWS);
      expect(parquet.notices).toMatch(/Left out "when".*\nLeft out "tags"/);
    }
    const bytes = readFileSync(join(folder, 'snappy.parquet'));
    expect(await rows(gzipSync(bytes), { limit: 2 })).toEqual(ROWS.slice(0, 2));
    expect(await refusal(read(bytes.subarray(0, -20)))).toMatch(/is damaged/);
  });
});
