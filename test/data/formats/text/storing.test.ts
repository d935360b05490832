import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { workspace } from '../../../support/cli.js';
import { lines, READING_ENGINE, reader } from '../../../support/reading.js';

const ROWS = 60_000;
/** A late category, a comment and a long quoted field each send a piece to the main thread. */
function line(row) {
  const kind = row === 40_000 ? 'late' : row === 20_000 ? `"a${'\n1,2,k0,0'.repeat(150_000)}"` : `k${row % 5}`;
  return `${row === 30_000 ? '# note\n' : ''}${row >> 4},${Math.sin(row).toFixed(90)},${kind},${row % 3}`;
}
const TEXT = lines(ROWS, line);

/** Counts the pieces whose features were stored by the routine. With `refuse`, none is. */
function countingEngine(refuse) {
  const engine = { ...READING_ENGINE, stored: 0 };
  engine.run = async (jobs) => {
    const outputs = await READING_ENGINE.run(
      jobs.map((job) => (refuse ? { ...job, input: { ...job.input, storing: undefined } } : job)),
    );
    engine.stored += outputs.filter(({ block }) => block.stored).length;
    return outputs;
  };
  return engine;
}

test.each([undefined, 35_000])(
  'pieces that store themselves give the same table and notices, with the limit %s',
  async (limit) => {
    const [storing, refusing] = [countingEngine(false), countingEngine(true)];
    const packed = gzipSync(TEXT, { level: 1 });
    const [one, other] = [
      await reader().read(packed, { engine: storing, limit }),
      await reader().read(packed, { engine: refusing, limit }),
    ];
    expect([storing.stored > 1, refusing.stored]).toEqual([true, 0]);
    expect([one.record.fingerprint, one.notices]).toEqual([other.record.fingerprint, other.notices]);
    expect(one.notices).toMatch(/only ever rises/);
  },
);

test('pieces that store their tokens give the same table', async () => {
  const text = lines(
    30_000,
    (row) => `${row === 12_000 ? '# note\n' : ''}${row % 2} ${1 + row}:1 ${40_000 + (row % 9)}:0.125 50000:2 50001:3`,
  );
  const storing = countingEngine(false);
  const [one, other] = [
    await reader().read(text, { engine: storing }),
    await reader().read(text, { engine: countingEngine(true) }),
  ];
  const files = ({ table }) =>
    ['token-hashes.u32', 'token-values.f32'].map((name) => readFileSync(join(table.folder, name), 'base64'));
  expect([storing.stored > 1, one.record.fingerprint]).toEqual([true, other.record.fingerprint]);
  expect(files(one).join() === files(other).join()).toBe(true);
});

test('pieces stay small where each row has an id of its own, and grow where ids repeat', async () => {
  async function largestPiece(ids) {
    const sizes = [];
    const run = async (jobs) => {
      const outputs = await READING_ENGINE.run(jobs);
      sizes.push(...outputs.map(({ block }) => block.labels.length));
      return outputs;
    };
    const text = `user,y\n${lines(600_000, (row) => `u${1e6 + (row % ids)},${row % 2}`)}`;
    await reader().read(text, { engine: { ...READING_ENGINE, run }, nominal: ['user'] });
    return Math.max(...sizes);
  }
  expect(await largestPiece(300_000)).toBeLessThan(40_000);
  expect(await largestPiece(100)).toBeGreaterThan(150_000);
});

test('threads that store rows write the bytes that one thread writes', async () => {
  const expected = await reader().read(TEXT);
  const { json, write, folder } = workspace();
  const { runs } = await json([
    'run',
    write('rows.csv.gz', gzipSync(TEXT, { level: 1 })),
    '--learner',
    'majority',
    '--workers',
    3,
  ]);
  const written = readdirSync(folder, { recursive: true }).find((name) => name.endsWith('features.f32'));
  expect(runs[0].stream.fingerprint).toBe(expected.record.fingerprint);
  expect(readFileSync(join(folder, written)).equals(readFileSync(join(expected.table.folder, 'features.f32')))).toBe(
    true,
  );
});
