import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tryLock, waitForLock } from '../../src/system/locks.js';
import { scratchFolder } from '../support/cli.js';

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

test("another process's lock holds while it is busy, and is free as soon as it is killed", async () => {
  const path = join(scratchFolder(), 'a');
  const script = `import { tryLock } from './src/system/locks.ts';
    await tryLock(${JSON.stringify(path)});
    console.log('locked');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type', 'module', '-e', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const onWait = vi.fn(() => child.kill('SIGKILL'));
  (await waitForLock(path, onWait))();
  expect(onWait).toHaveBeenCalledOnce();
});
