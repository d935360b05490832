import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, renameSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { countLocks, sharedLock, tryLock, waitForLock } from '../../src/system/locks.js';
import { scratchFolder } from '../support/cli.js';

const markerBeside = (path) => join(dirname(path), readdirSync(dirname(path))[0]);

test('a lock has one holder at a time, binds only its own path, and leaves nothing behind', async () => {
  const folder = scratchFolder();
  const release = await tryLock(join(folder, 'a'));
  expect(await tryLock(join(folder, 'a'))).toBeUndefined();
  (await tryLock(join(folder, 'b')))();
  release();
  (await tryLock(join(folder, 'a')))();
  expect(readdirSync(folder)).toEqual([]);
});

test('rivals that wait for a lock take turns', async () => {
  const path = join(scratchFolder(), 'a');
  const steps = [];
  const work = async () => {
    const release = await waitForLock(path);
    steps.push('in');
    await setTimeout(5);
    steps.push('out');
    release();
  };
  await Promise.all([work(), work(), work()]);
  expect(steps.join()).toBe('in,out,in,out,in,out');
});

test("another process's lock holds however long it is paused, and is free as soon as it is killed", async () => {
  const path = join(scratchFolder(), 'a');
  const script = `import { tryLock } from './src/system/locks.ts';
    await tryLock(${JSON.stringify(path)});
    console.log('locked');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type', 'module', '-e', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  child.kill('SIGSTOP');
  utimesSync(markerBeside(path), 1000, 1000);
  const onWait = vi.fn(() => child.kill('SIGKILL'));
  (await waitForLock(path, onWait))();
  expect(onWait).toHaveBeenCalledOnce();
});

/** A lock of this process, with its marker renamed so that it seems to be another's. */
function forged(change) {
  const path = join(scratchFolder(), 'a');
  onTestFinished(sharedLock(path));
  renameSync(markerBeside(path), change(markerBeside(path)));
  return path;
}

test("another machine's lock holds until it has not been refreshed for ten minutes", () => {
  const path = forged((marker) => marker.replace(/(lock-\w+-)\w+/, `$1${'0'.repeat(16)}`));
  const locksAfter = (minutes) => {
    utimesSync(markerBeside(path), new Date(), new Date(Date.now() - minutes * 60_000));
    return countLocks(path);
  };
  expect([locksAfter(9), locksAfter(11)]).toEqual([1, 0]);
});

test.runIf(existsSync('/proc/self/stat'))('a lock does not pass to a later process with the same number', () => {
  expect(countLocks(forged((marker) => marker.replace(/\d+$/, '1')))).toBe(0);
});
