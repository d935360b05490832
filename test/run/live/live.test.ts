import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test, vi } from 'vitest';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { SILENT } from '../../../src/core/support/feedback.js';
import { runLive } from '../../../src/run/live/live.js';
import { runSingle } from '../../../src/run/single/run.js';
import { csv, shopRows } from '../../store/support.js';
import { workspace } from '../../support/cli.js';
import { HOUR, inWorkspace, live } from './support.js';

async function expectSameAsRun(text, { stream = {}, learner = { name: 'linear' }, protocol }) {
  const { write, folder } = inWorkspace();
  const predictions = join(folder, 'p.csv');
  const request = {
    stream: { source: write('rows.csv', text), ...stream },
    learner,
    engine: { workers: 1 },
    predictions,
  };
  const [run] = (await runSingle({ ...request, protocol: { labels: 1, partitions: 1, ...protocol } }, SILENT)).runs;
  const expected = parse(readFileSync(predictions), { columns: true })
    .filter(({ predicted }) => predicted)
    .map(({ batch: _batch, actual: _actual, revealed: _revealed, ...line }) => line);
  for (const longest of [40, 3000]) {
    const { lines, summary } = await live(text, { stream, learner, protocol, longest });
    expect(lines).toEqual(expected);
    expect({ ...summary, modelBytes: 0 }).toEqual({ ...run.summary, modelBytes: 0 });
  }
}

describe('live gives the predictions and figures of run, however the pipe cuts the bytes', () => {
  test.each(LEARNERS)('with $name', ({ name, options }) => {
    const learner = { name, options: options.members ? { members: 3 } : {} };
    return expectSameAsRun(
      csv(shopRows(0, 480).map((row, at) => (at % 50 === 49 ? { ...row, colour: `grey${at % 3}${at >> 7}` } : row))),
      { learner, protocol: { batchSize: 110, warmup: 150 } },
    );
  });

  const timedRows = shopRows(0, 300).map((row, at) => {
    const time = Date.UTC(2024, 0, 1) + at * HOUR;
    const known = at % 11 === 0 ? '' : new Date(time + ((at * 7) % 40) * HOUR).toISOString();
    return { id: `r${at}`, at: new Date(time).toISOString(), known, ...row, kind: at % 13 === 5 ? '' : row.kind };
  });
  const named = { id: 'id', time: 'at' };

  test.each([
    [{ batchSize: 40 }, { ...named, ignore: ['known'] }],
    [
      { batchSize: 1, warmup: 40, labels: 0.5 },
      { ...named, ignore: ['known'] },
    ],
    [
      { batchSize: 20, warmup: 50, delay: 2, labels: 0.3, query: 'margin' },
      { ...named, ignore: ['known'] },
    ],
    [
      { batchSize: 20, warmup: 50, delayRows: 33 },
      { ...named, ignore: ['known'] },
    ],
    [
      { batchSeconds: 86_400, warmup: 50, delaySeconds: 2 * 86_400 },
      { ...named, ignore: ['known'] },
    ],
    [
      { batchSize: 7, warmup: 50 },
      { ...named, labelTime: 'known' },
    ],
  ])('with %j', (protocol, stream) => expectSameAsRun(csv(timedRows), { protocol, stream }));
});

describe('a label on a later line', () => {
  const rows = shopRows(0, 200).map((row, at) => ({ id: `r${at}`, ...row }));
  /** After a warm-up of 40 rows, each label comes `lag` rows after its row. */
  const delayed = (lag) => {
    const unlabelled = ({ kind: _kind, ...row }) => row;
    const labelOf = (at) => (at >= 40 && at < 200 ? [{ id: rows[at].id, kind: rows[at].kind }] : []);
    const later = Array.from({ length: 160 + lag }, (_, at) => [
      ...(at < 160 ? [unlabelled(rows[40 + at])] : []),
      ...labelOf(40 + at - lag),
    ]);
    return [...rows.slice(0, 40), ...later.flat()].map((line) => `${JSON.stringify(line)}\n`).join('');
  };
  const request = { stream: { id: 'id', target: 'kind' }, protocol: { batchSize: 10, warmup: 40 } };

  test.each([0, 4, 25])(
    'is scored against the prediction that was written, and learned, %i rows later',
    async (lag) => {
      const { summary, lines, live: counts } = await live(delayed(lag), request);
      const right = lines.filter(({ predicted, row }) => predicted === rows[row - 1].kind).length;
      expect(summary).toMatchObject({ rowsTested: 160, accuracy: right / 160, labelsUsed: 160 });
      expect(counts).toMatchObject({ labelsDelivered: 160, rowsWaiting: 0, rowsGivenUp: 0 });
      expect((await live(delayed(lag), { ...request, longest: 30 })).lines).toEqual(lines);
    },
  );

  test('is not waited for by more rows than allowed, and the rows given up are counted', async () => {
    const { live: counts, notices } = await live(delayed(25), { ...request, mostWaiting: 10 });
    expect(counts).toMatchObject({ labelsDelivered: 10, rowsGivenUp: 150, labelsUnmatched: 150 });
    expect(notices.filter((text) => text.includes('no row with that id'))).toHaveLength(100);
  });
});

test('a bad line is named, counted and skipped', async () => {
  const later = ['1,20240101,red,big', 'one,20240101,red,big', '1,20240101,,big'];
  const text = `${csv(shopRows(0, 60))}${later.join('\n')}\n`;
  const { lines, notices, live: counts } = await live(text, { protocol: { warmup: 60 } });
  expect([lines.map(({ row }) => row), counts.skippedLines]).toEqual([['61', '62'], 1]);
  expect(notices.filter((notice) => notice.startsWith('Skipped'))).toEqual([expect.stringMatching(/line 63.*one/)]);
});

test('a slow reader holds the input back', async () => {
  const { folder } = inWorkspace();
  const stopping = new AbortController();
  let taken = 0;
  async function* endless() {
    yield Buffer.from(csv(shopRows(0, 60)));
    for (;;) yield Buffer.from(`${taken++ % 10},20240101,red,big\n`.repeat(50));
  }
  const write = () => new Promise(() => setTimeout(() => stopping.abort(), 300));
  const request = {
    stream: { source: '-' },
    learner: { name: 'linear' },
    protocol: { warmup: 60 },
    engine: { workers: 1 },
    out: folder,
  };
  await runLive(request, { input: endless(), write, report() {}, stop: stopping.signal }, SILENT);
  expect(taken).toBeLessThan(5);
});

describe('the command', () => {
  const args = [
    'live',
    '--learner',
    'linear',
    '--warmup',
    60,
    '--batch-size',
    20,
    '--save-model',
    'm',
    '--resume',
    '--workers',
    1,
  ];
  const wait = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 20 });

  test('answers a row while the pipe stays open, and on SIGTERM saves its model and its result', async () => {
    const { start, folder, run } = workspace();
    const { child, output, done } = start(args, { keepOpen: true });
    child.stdin.write(csv(shopRows(0, 61)));
    await wait(() => /\n61,/.test(output.stdout));
    child.kill('SIGTERM');
    expect(await done).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/61 rows, 1 scored: accuracy.*majority.*no change/),
    });
    const saved = readdirSync(join(folder, 'results')).find((name) => name.endsWith('.json'));
    expect((await run(['report', join('results', saved)])).code).toBe(0);
    expect((await run(args, { input: csv(shopRows(61, 70)) })).stderr).toContain('had seen 61 rows');
  });

  test('after a kill, goes on from its last save as an unbroken run would', async () => {
    const { start, folder, run } = workspace();
    const { child, output, done } = start([...args, '--checkpoint-every', 0, '--report-every', 0], { keepOpen: true });
    child.stdin.write(csv(shopRows(0, 110)));
    await wait(() => existsSync(join(folder, 'm')) && output.stderr.includes('100 rows'));
    child.kill('SIGKILL');
    await done;
    const { stdout, stderr } = await run(args, { input: csv(shopRows(110, 115)) });
    expect(stderr).toContain('had seen 100 rows');
    const unbroken = await workspace().run(args, { input: csv(shopRows(0, 115)) });
    expect(output.stdout + stdout.replace(/.*\n/, '')).toBe(unbroken.stdout);
  });
});
