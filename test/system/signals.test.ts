import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { spacedTurns } from '../../src/system/signals.js';

function start(lines) {
  const program = `import { stopSignal } from './src/system/signals.ts'; import { writeSync } from 'node:fs'; ${lines}`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', program]);
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, ended: once(child, 'close') };
}

test('the first signal asks for an orderly stop, and a second ends a process that is busy', async () => {
  const { child, ended } = start(`
    const busy = () => { writeSync(1, 'stopping'); for (;;); };
    stopSignal().onabort = () => setTimeout(busy, 50);
    setInterval(() => {}, 1000);
    writeSync(1, 'ready');`);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(String(await once(child.stdout, 'data'))).toBe('stopping');
  child.kill('SIGINT');
  expect(await ended).toEqual([null, 'SIGINT']);
});

test('of two signals that come during one piece of work, the second is not lost', async () => {
  const { ended } = start(`
    stopSignal();
    setInterval(() => {}, 1000);
    process.kill(process.pid, 'SIGINT');
    process.kill(process.pid, 'SIGTERM');`);
  expect([130, 143]).toContain((await ended)[0]);
});

test('turns come at most ten times a second, and after every long step', () => {
  const turnIfDue = spacedTurns();
  const moments = [5, 6, 104, 105, 150, 900, 2000];
  expect(moments.filter((moment) => turnIfDue(moment))).toEqual([5, 105, 900, 2000]);
});
