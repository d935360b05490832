import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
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

// One batch of this takes many minutes, and no turn of the event loop comes in between.
const ONE_LONG_BATCH = ['rbf:rows=200000,features=40', '--batch-size', 100_000, '--labels', 1, '--learner', 'arf'];

test.for([
  ['SIGINT', 2],
  ['SIGTERM', 1],
])('%s ends a run on %i workers inside a batch, and the next run sweeps what it left', async ([signal, workers]) => {
  const { start, run, folder, home } = workspace();
  const flags = ['--set', 'members=1000', '--predictions', 'rows.csv', '--resume', '--workers', workers];
  const { child, done } = start(['run', ...ONE_LONG_BATCH, ...flags]);
  const drafts = () => readdirSync(folder).filter((name) => name.startsWith('rows.csv'));
  const tables = () => readdirSync(home, { recursive: true }).filter((name) => name.endsWith('.f32'));
  await until(
    'the run to start',
    () => child.exitCode !== null || (drafts().length > 0 && existsSync(home) && tables().length > 0),
  );
  await setTimeout(1000);
  child.kill(signal);
  expect(await done).toMatchObject({ stdout: '', stderr: expect.not.stringContaining('Error') });
  expect([child.signalCode, drafts().length, tables().length]).toEqual([signal, 1, 1]);
  await run([...RUN, '--resume']);
  expect(readdirSync(folder, { recursive: true }).filter((name) => /\.(tmp|f32)$|\.lock-/.test(name))).toEqual([]);
});

test('an error does not pass on a terminal escape from its input', async () => {
  const { stderr } = await workspace().run(['run', '\x1b[2Jgone.csv']);
  expect(stderr).toContain('\\u001b[2Jgone.csv');
  expect(stderr).not.toContain('\x1b');
});
