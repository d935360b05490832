import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { spacedTurns } from '../../src/system/signals.js';

const PROGRAM = `
import { writeSync } from 'node:fs';
import { nextTurn, stopOnInterrupt } from './src/system/signals.ts';
process.on('SIGINT', () => process.exit(130));
process.on('exit', () => writeSync(1, 'cleaned up'));
stopOnInterrupt(() => process.exit(130));
await nextTurn();
await Promise.resolve();
writeSync(1, 'busy');
for (;;);`;

test('Ctrl-C stops code that never returns to the event loop, and exit handlers run', async () => {
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', PROGRAM]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const [rest, ended] = [child.stdout.toArray(), once(child, 'close')];
  child.kill('SIGINT');
  expect((await ended)[0]).toBe(130);
  expect((await rest).join('')).toBe('cleaned up');
});

test('a Ctrl-C that comes during work before a turn is not lost', () => {
  const program = `
    import { stat } from 'node:fs/promises';
    import { nextTurn, stopOnInterrupt } from './src/system/signals.ts';
    process.on('SIGINT', () => process.exit(130));
    stopOnInterrupt(() => process.exit(130));
    await stat('.');
    process.kill(process.pid, 'SIGINT');
    await nextTurn();`;
  expect(spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', program]).status).toBe(130);
});

test('turns come at most ten times a second, and after every long step', () => {
  const turnIfDue = spacedTurns();
  const moments = [5, 6, 104, 105, 150, 900, 2000];
  expect(moments.filter((moment) => turnIfDue(moment))).toEqual([5, 105, 900, 2000]);
});
