import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { QUERY_STRATEGIES } from '../../src/core/protocol/queries/index.js';
import { stable, workspace } from '../support/cli.js';

const STREAM = 'sea:rows=6000,noise=0';
const TOGETHER = '--batch-size 500 --labels 0.1 --query margin --delay 2 --workers 1'.split(' ');
const SELF_TRAINING = ['--set', 'selfTraining=0.25'];
const CONFIG = `
streams: ["${STREAM}"]
learners: [boost]
set: { selfTraining: 0.25 }
batch-size: 500
labels: 0.1
query: margin
delay: 2
`;

test('budget, query, delay and pseudo-labels give one result in run and in every grid command', async () => {
  const { json, write, run } = workspace();
  const single = await json(['run', STREAM, '--learner', 'boost', ...SELF_TRAINING, ...TOGETHER]);
  const [{ summary, batches }] = stable(single).runs;
  expect(summary).toMatchObject({ rowsTested: 4500, labelsUsed: 500, labelsNeverArrived: 100 });
  expect(summary.pseudoLabels).toBeGreaterThan(0);
  expect(batches.map(({ labels }) => labels)).toEqual([...new Array(10).fill(50), 0, 0]);

  for (const command of [
    ['compare', STREAM, '--learners', 'boost', ...SELF_TRAINING, ...TOGETHER],
    ['label-sweep', STREAM, '--learners', 'boost', ...SELF_TRAINING, ...TOGETHER],
    ['ablate', STREAM, '--learners', 'boost', '--variants', 'self-training', ...TOGETHER],
    ['reproduce', write('together.yaml', CONFIG)],
  ]) {
    const result = await json(command);
    expect(
      stable(result).runs.findLast(({ learner }) => learner.name === 'boost'),
      command[0],
    ).toMatchObject({ summary, batches });
  }
  expect((await run(['verify', write('single.json', JSON.stringify(single))])).code).toBe(0);
});

test('the learners with pseudo-labels of their own take a query and a delay too', async () => {
  const result = await workspace().json(['compare', STREAM, '--learners', 'wescatternet,dsesal', ...TOGETHER]);
  const runs = result.runs.slice(0, 2);
  expect(runs.map(({ protocol }) => protocol.query)).toEqual(['margin', 'own']);
  for (const { summary } of runs) {
    expect(summary).toMatchObject({ rowsTested: 4500, labelsNeverArrived: 100 });
    expect(summary.labelsUsed).toBeLessThanOrEqual(500);
    expect(summary.pseudoLabels).toBeGreaterThan(0);
  }
});

test.each(['run', 'compare'])('the table of %s tells how many labels never arrived', async (command) => {
  const { stdout } = await workspace().run([command, STREAM, '--learner', 'hoeffding-tree', ...TOGETHER]);
  expect(stdout.replace(/\s+/g, ' ')).toContain('100 labels never arrived');
});

test('a delay longer than the stream scores no row and uses no label', async () => {
  const flags = ['--learner', 'boost', '--batch-size', 500, '--labels', 0.1, '--delay', 50];
  const { runs } = await workspace().json(['run', STREAM, ...flags]);
  expect(runs[0].summary).toMatchObject({
    rowsTested: 0,
    rowsBeforeLabels: 5500,
    labelsUsed: 0,
    labelsNeverArrived: 600,
  });
});

test('a grid can sweep the query, and every strategy buys other rows', async () => {
  const queries = ['random', ...Object.keys(QUERY_STRATEGIES)];
  const flags = ['--learners', 'hoeffding-tree', '--labels', 0.1, '--sweep', `query=${queries}`];
  const { runs } = await workspace().json(['label-sweep', STREAM, ...flags]);
  expect(runs.map(({ protocol }) => protocol.query)).toEqual(queries);
  expect(new Set(runs.map(({ summary }) => summary.rocAuc)).size).toBe(queries.length);
});

test('boost gives every row the same scores on any number of workers', async () => {
  const { json, folder } = workspace();
  const flags = '--learner boost --batch-size 20000 --partitions 4 --labels 0.02 --query split --delay 1'.split(' ');
  const outcomes = [];
  for (const workers of [1, 3]) {
    const file = join(folder, `${workers}.csv`);
    const more = [...SELF_TRAINING, '--set', 'rounds=20', '--workers', workers, '--predictions', file];
    const { runs } = await json(['run', 'rbf:rows=80000,features=30,classes=3', ...flags, ...more]);
    expect(runs[0].timing.parallelSeconds > 0).toBe(workers > 1);
    outcomes.push({ runs: stable(runs), predictions: readFileSync(file, 'utf8') });
  }
  expect(outcomes[1].runs).toEqual(outcomes[0].runs);
  expect(outcomes[1].predictions === outcomes[0].predictions).toBe(true);
});
