import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../support/cli.js';
import { constantLearner, csvRows } from '../support/runs.js';

/** A workspace with a result, and a way to verify an edited copy of it. */
async function recorded(args, prepare = (_space) => {}) {
  const space = workspace();
  space.write('rows.csv', csvRows());
  prepare(space);
  const result = await space.json([...args, '--batch-size', 100], { input: csvRows() });
  function verify(edit = (_copy) => {}, flags = []) {
    const copy = structuredClone(result);
    edit(copy);
    space.write('result.json', JSON.stringify(copy));
    return space.run(['verify', 'result.json', ...flags], { input: csvRows() });
  }
  return { ...space, result, verify };
}

const RUN = ['run', 'rows.csv', '--learner', 'linear'];

test('a grid with every kind of setting comes out the same', async () => {
  const learners = ['--learners', 'w=wescatternet,mv', '--set', 'w.gamma=2', '--labels', '20%,50%'];
  const terms = [
    '--shuffle',
    '--seed',
    7,
    '--delay',
    1,
    '--query',
    'margin',
    '--folds',
    2,
    '--negative',
    'yes',
    '--ignore',
    'b',
    '--limit',
    500,
  ];
  const { verify } = await recorded(['compare', 'rows.csv', ...learners, ...terms]);
  expect(await verify()).toMatchObject({ code: 0, stdout: 'result.json: 8 runs, verified\n' });
});

test('each figure that differs is named, with exit code 3', async () => {
  const { verify, result } = await recorded(RUN);
  const { code, stdout } = await verify(({ runs: [run] }) => {
    run.summary.kappa = 0.123;
    run.batches[2].labels = 99;
  });
  expect(code).toBe(3);
  expect(stdout.split('\n').slice(2, -1)).toEqual([
    `    summary.kappa: recorded 0.123, now ${result.runs[0].summary.kappa}`,
    `    batches[2].labels: recorded 99, now ${result.runs[0].batches[2].labels}`,
  ]);
});

test("the tolerance is absolute, and on the summary's shares", async () => {
  const { verify } = await recorded(RUN);
  const edit = ({ runs: [run] }) => {
    run.summary.accuracy += 0.004;
    run.batches[1].accuracy = 0;
  };
  expect((await verify(edit, ['--tolerance', 0.005])).code).toBe(0);
  expect((await verify(edit, ['--tolerance', 0.003])).code).toBe(3);
  expect((await verify(edit, ['--tolerance', '1%'])).code).toBe(2);
});

test('another version is named, and is no difference by itself', async () => {
  const { verify } = await recorded(RUN);
  const { code, stdout } = await verify((copy) => Object.assign(copy.environment, { version: '0.0.1', workers: 99 }));
  expect(code).toBe(0);
  expect(stdout).toContain('Made by wescatter version 0.0.1');
});

test('changed data is a difference at any tolerance', async () => {
  const { verify, write } = await recorded(RUN);
  write('rows.csv', csvRows().replace('\n0,0,', '\n0,1.5,'));
  const { code, stdout } = await verify(undefined, ['--tolerance', 1]);
  expect(code).toBe(3);
  expect(stdout).toMatch(/data is not the same.*\n.*stream.fingerprint/);
});

test('a moved project verifies, and a moved file can be named', async () => {
  const { verify, run, folder, result } = await recorded(RUN);
  expect(JSON.stringify(result)).not.toContain(folder);
  mkdirSync(join(folder, 'moved'));
  for (const name of ['rows.csv', 'results']) renameSync(join(folder, name), join(folder, 'moved', name));
  expect((await run(['verify', 'moved/results'])).code).toBe(0);
  expect(await verify()).toMatchObject({ code: 2, stderr: expect.stringContaining('--stream') });
  expect((await verify(undefined, ['--stream', 'moved/rows.csv'])).code).toBe(0);
});

test('a result from a pipe needs its rows again', async () => {
  const { verify } = await recorded(['run', '-', '--learner', 'linear']);
  expect(await verify()).toMatchObject({ code: 2, stderr: expect.stringContaining('from a pipe') });
  expect((await verify(undefined, ['--stream', '-'])).code).toBe(0);
});

test('an own learner starts only when it is named again', async () => {
  const { verify, write, folder } = await recorded(['compare', 'rows.csv', '--learners', './mine.mjs'], (space) =>
    space.write('mine.mjs', constantLearner(0)),
  );
  rmSync(join(folder, 'started'));
  const asProgram = ({ runs }) => Object.assign(runs[0].learner, { name: 'exec:touch started' });
  for (const edit of [undefined, asProgram])
    expect(await verify(edit)).toMatchObject({ code: 2, stderr: expect.stringContaining('--learner') });
  expect(existsSync(join(folder, 'started'))).toBe(false);
  const named = ['--learner', './mine.mjs'];
  expect((await verify(undefined, named)).code).toBe(0);
  write('mine.mjs', constantLearner(1));
  expect(await verify(undefined, named)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('script of ./mine.mjs has changed'),
  });
  write('mine.mjs', constantLearner(1, 'throw new Error("broken");'));
  expect(await verify(undefined, named)).toMatchObject({ code: 1, stdout: expect.stringContaining('1 FAILED to run') });
});

test('a damaged or later result is bad input, not a difference', async () => {
  const { verify } = await recorded(RUN);
  expect(await verify((copy) => Object.assign(copy, { format: 99 }))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('upgrade'),
  });
  expect(await verify(({ runs }) => Object.assign(runs[0], { summary: {} }))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('runs[0].summary'),
  });
});
