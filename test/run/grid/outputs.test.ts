import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unfinishedResults } from '../../../src/store/unfinished-grids.js';
import { workspace } from '../../support/cli.js';
import { constantLearner, csvRows } from '../../support/runs.js';

const GRID = ['compare', 'sea:rows=400', '--batch-size', 100, '--no-controls', '--seeds', 2];

test("a grid writes each run's predictions as run does, and --resume makes only those that are gone", async () => {
  const { run, json, folder } = workspace();
  const read = (...path) => readFileSync(join(folder, ...path), 'utf8');
  const args = [...GRID, '--learners', 'linear,majority', '--predictions', 'p'];
  await json([...args, '--workers', 2]);
  const index = read('p', 'index.csv')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  expect(index.map(([at, , , learner, seed]) => `${at} ${learner} ${seed}`)).toEqual([
    '0 linear 1',
    '1 linear 2',
    '2 majority 1',
    '3 majority 2',
  ]);
  await json([
    'run',
    ...GRID.slice(1, 4),
    '--learner',
    'linear',
    '--seed',
    2,
    '--labels',
    0.25,
    '--predictions',
    'one.csv',
  ]);
  expect(read('p', index[1][1])).toBe(read('one.csv'));

  rmSync(join(folder, 'p', index[1][1]));
  expect(await json([...args, '--resume', '--dry-run'])).toMatchObject({
    done: 3,
    runs: [expect.stringMatching(/^linear .*seed 2/)],
  });
  expect((await run([...args, '--resume'])).stderr).toContain('3 of 4 runs');
  expect(readdirSync(join(folder, 'p')).sort()).toEqual(['index.csv', ...index.map(([, file]) => file)].sort());
});

test("a grid's predictions replace no input", async () => {
  const { run, write, folder } = workspace();
  write('index.csv', csvRows());
  const { code } = await run(['compare', 'index.csv', '--predictions', '.', '--force']);
  expect([code, readFileSync(join(folder, 'index.csv'), 'utf8')]).toEqual([2, csvRows()]);
});

test('an interrupted grid has a result of its finished runs, until a grid with all its runs has ended', async () => {
  const { run, json, write, folder } = workspace();
  write('mine.mjs', constantLearner(0, "if (seed === 2 && !existsSync('go')) process.kill(process.ppid, 'SIGKILL');"));
  const args = [...GRID, '--learners', './mine.mjs', '--workers', 1];
  await run(args);
  const [{ runs, failures }, ...others] = await unfinishedResults(join(folder, 'results'));
  expect([runs.map(({ protocol }) => protocol.seed), failures.map((one) => one.run), others]).toEqual([
    [1],
    [expect.stringContaining('seed 2')],
    [],
  ]);
  write('go', '');
  await json([...args, '--learners', 'linear', '--resume']);
  expect(await unfinishedResults(join(folder, 'results'))).toEqual([]);
});
