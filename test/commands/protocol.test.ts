import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/support/random.js';
import { describeWith, PYTHON, shared } from '../support/available.js';
import { workspace } from '../support/cli.js';
import { csvRows } from '../support/runs.js';

const predictionsIn = (folder) => parse(readFileSync(join(folder, 'p.csv')), { columns: true });
const peer = (script, ...args) =>
  JSON.parse(execFileSync(PYTHON, [resolve('test/commands/peers', script), ...args.map(String)], { encoding: 'utf8' }));

test.each([
  [['--warmup', 600], 'covers all 600 rows'],
  [['--positive', 'maybe'], 'no such label in rows.csv'],
  [['--delay', '3d'], '--delay 3d needs to know when'],
  [['--batch-size', '1d'], '--batch-size 1d needs to know when'],
  [['--out', 'rows.csv'], '--out rows.csv is a file'],
  [['--out', 'rows.csv/results'], 'rows.csv/results'],
  [['--tune', 0.2, '--predictions', 'p.csv'], 'cannot be used with --tune'],
])('%j is refused before the run', async (args, message) => {
  const { run, write } = workspace();
  write('rows.csv', csvRows());
  const { code, stdout, stderr } = await run(['run', 'rows.csv', '--learner', 'majority', ...args]);
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a delay that no label survives is named', async () => {
  const { stdout } = await workspace().run(['run', 'sea:rows=600', '--learner', 'majority', '--delay', '1000rows']);
  expect(stdout).toContain('With --delay 1000rows, the first labels were not due before sea:rows=600 ended');
});

test('a trained model predicts and is scored from its first row', async () => {
  const { json, run, write } = workspace();
  write('rows.csv', csvRows());
  await json(['run', 'rows.csv', '--learner', 'linear', '--batch-size', 100, '--save-model', 'm']);
  write('day.csv', csvRows(60));
  const [{ summary }] = (await json(['run', 'day.csv', '--from-model', 'm'])).runs;
  expect(summary).toMatchObject({ rowsTested: 60, rowsBeforeLabels: 0 });
  const predicted = parse((await run(['predict', 'm', 'day.csv'])).stdout, { columns: true });
  const hits = parse(csvRows(60), { from: 2 }).filter((row, at) => row.at(-1) === predicted[at].predicted);
  expect(summary.accuracy).toBe(hits.length / 60);
});

test.each([40, 2000])(
  'the majority rate of a trained model, on one batch of %i rows, is that of the batch',
  async (rows) => {
    const { json, write } = workspace();
    write('rows.csv', `x,y\n${'1,a\n2,b\n3,b\n4,b\n'.repeat(rows / 4)}`);
    await json(['run', 'rows.csv', '--learner', 'linear', '--batch-size', 10, '--save-model', 'm']);
    const [{ summary }] = (await json(['run', 'rows.csv', '--from-model', 'm', '--batch-size', rows])).runs;
    expect(summary.majority).toBe(0.75);
  },
);

test('the classes + and - are written as they are, and a formula stays text', async () => {
  const { json, write, folder } = workspace();
  write('rows.csv', `${csvRows(60, ['+', '-'])}1,1,=A1\n`);
  await json(['run', 'rows.csv', '--learner', 'majority', '--predictions', 'p.csv']);
  expect(new Set(predictionsIn(folder).map(({ actual }) => actual))).toEqual(new Set(['+', '-', "'=A1"]));
});

test('a result with every new setting is verified, and a changed window is found', async () => {
  const { json, run, write } = workspace();
  const flags = '--warmup 150 --delay 120rows --labels 20/batch --window 70 --positive no --threshold 0.4 --drifts 300';
  write('rows.csv', csvRows());
  const result = await json(['compare', 'rows.csv', '--batch-size', 100, ...flags.split(' ')]);
  expect(result.runs[0].stream).toMatchObject({ positiveClass: 'no', drifts: [300] });
  expect(await run(['verify', write('a.json', JSON.stringify(result))])).toMatchObject({ code: 0 });
  result.runs[0].windows[2].f1 = 0.123;
  const changed = await run(['verify', write('b.json', JSON.stringify(result))]);
  expect(changed).toMatchObject({ code: 3, stdout: expect.stringContaining('windows[2].f1') });
  const failures = [{ run: 'boost on rows.csv', error: { message: 'It died.', exitCode: 1 } }];
  const failed = await run([
    'verify',
    write('c.json', JSON.stringify({ ...result, runs: result.runs.slice(1), failures })),
  ]);
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining('recorded as FAILED') });
});

test('verify does not download a dataset for a result that was made on a part of it', async () => {
  const { json, run, write } = workspace({ WESCATTER_MIRROR: 'http://127.0.0.1:9' });
  const result = await json(['run', 'sea:rows=300', '--learner', 'majority']);
  Object.assign(result.runs[0].stream, {
    kind: 'dataset',
    partial: 'partial copy: 300 of 11,000,000 rows',
    request: { source: 'higgs' },
  });
  const { code, stderr } = await run(['verify', write('part.json', JSON.stringify(result))]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('datasets add')]);
});

describeWith(PYTHON, 'beside scikit-learn', () => {
  test.each(['hoeffding-tree', 'naive-bayes', 'linear'])(
    'the summary and the windows of %s on a rare class are the same',
    async (learner) => {
      const { json, write, folder } = workspace();
      const random = new Random(1, 'fraud');
      const rows = Array.from({ length: 12_000 }, () => {
        const isFraud = random.uniform() < 0.03;
        const wide = isFraud && random.uniform() < 0.6;
        const cells = Array.from({ length: 6 }, () => (wide ? 3 + 0.4 * random.normal() : random.normal()).toFixed(4));
        return `${cells},${isFraud ? 'fraud' : 'legit'}\n`;
      });
      write('rows.csv', rows.join(''));
      const flags = ['--learner', learner, '--labels', 1, '--batch-size', 70, '--window', 900, '--positive', 'fraud'];
      const [{ summary, windows }] = (
        await json(['run', 'rows.csv', ...flags, '--threshold', 0.3, '--predictions', 'p.csv'])
      ).runs;
      const theirs = peer('window_metrics.py', join(folder, 'p.csv'), 900, 'fraud');
      expect(theirs).toHaveLength(1 + windows.length);
      [summary, ...windows].forEach((ours, at) => {
        for (const [name, value] of Object.entries(theirs[at])) {
          expect(Math.abs(ours[name] - value), `${name} of ${at}`).toBeLessThan(name.endsWith('Auc') ? 1e-3 : 1e-12);
        }
      });
    },
  );
});

describeWith(PYTHON, "beside River's progressive_val_score", () => {
  describeWith(shared('data'), 'on the head of Electricity', () => {
    const tree = `exec:'${PYTHON}' '${resolve('examples/river_tree.py')}'`;

    /** Half-hourly times, and a label time of up to two days later. */
    async function bothSides(flags, delay) {
      const { json, write, folder } = workspace();
      const random = new Random(1, 'label times');
      const [header, ...lines] = gunzipSync(readFileSync(shared('data', 'elec.csv.gz')))
        .toString()
        .split(/\r?\n/, 2501);
      const iso = (minutes) => new Date(Date.UTC(1996, 4, 7, 0, minutes)).toISOString();
      const timed = lines.map((line, row) => `${iso(30 * row)},${iso(30 * row + 15 * random.below(192))},${line}`);
      const file = write('rows.csv', [`at,known,${header}`, ...timed].join('\n'));
      await json([
        'run',
        'rows.csv',
        '--learner',
        tree,
        '--batch-size',
        1,
        '--labels',
        1,
        '--predictions',
        'p.csv',
        ...flags,
      ]);
      const ours = predictionsIn(folder);
      const theirs = peer('river_delayed.py', file, delay);
      expect(theirs.filter((label) => label !== null).length).toBeGreaterThan(2350);
      expect(ours.map(({ predicted }, row) => (theirs[row] === null ? null : Number(predicted)))).toEqual(theirs);
      return ours;
    }

    test('a delay in rows gives the same predictions', () =>
      bothSides(['--ignore', 'at,known', '--delay', '100rows'], 100));

    test('label times give the same predictions, and the file carries the times', async () => {
      const ours = await bothSides(['--time', 'at', '--label-time', 'known'], 'known');
      expect(ours[1].time).toBe('1996-05-07T00:30:00.000Z');
    });
  });
});
