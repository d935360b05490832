import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { describeWith } from '../support/available.js';
import { BIN, workspace } from '../support/cli.js';
import { until } from '../support/spark-cluster.js';

const RUN = ['run', 'sea', '--limit', '2000', '--learner', 'majority'];
const savedResults = (folder) => readdirSync(join(folder, 'results')).filter((name) => name.endsWith('.json'));

describeWith('/dev/full', 'standard output on a full disk', () => {
  function runInto(args) {
    const { folder, home } = workspace();
    const options = { cwd: folder, env: { ...process.env, WESCATTER_HOME: home }, encoding: 'utf8' };
    return { folder, ...spawnSync('sh', ['-c', '"$@" >/dev/full', 'sh', process.execPath, BIN, ...args], options) };
  }

  test('is an error without a stack trace, and the result is saved', () => {
    const { status, stderr, folder } = runInto(RUN);
    expect(status).toBe(1);
    expect(stderr).toContain('Error: Cannot write to standard output: ENOSPC');
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(savedResults(folder)).toHaveLength(1);
  });

  test('is reported once by a command that writes in pieces', () => {
    expect(runInto(['generate', 'sea'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^Error: Cannot write to standard output: .*\nTry this: .*\n$/),
    });
  });
});

test.each(['stderr', 'stdout'])('a run whose %s has been closed succeeds and saves its result', async (name) => {
  const { start, folder } = workspace();
  const { child, done } = start([...RUN, '--resume']);
  child[name].destroy();
  expect((await done).code).toBe(0);
  expect(savedResults(folder)).toHaveLength(1);
});

test('Ctrl-C in a long batch on two hosts ends the run, and leaves no unfinished file', async () => {
  const { start, folder, home } = workspace();
  const stream = ['rbf:rows=200000,features=40', '--batch-size', 100_000, '--labels', 1, '--predictions', 'rows.csv'];
  const { child, done } = start(['run', ...stream, '--learner', 'scalable-panfis', '--workers', 2]);
  const drafts = () => readdirSync(folder).filter((name) => name.startsWith('rows.csv'));
  await until('the run to start', () => child.exitCode !== null || drafts().length > 0);
  await setTimeout(300);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 130, stdout: '' });
  expect(drafts()).toEqual([]);
  expect(readdirSync(home, { recursive: true }).filter((name) => name.endsWith('.f32'))).toEqual([]);
});
