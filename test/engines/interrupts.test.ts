import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';

const PROGRAM = `
import { writeSync } from 'node:fs';
import { nextTurn, stopOnInterrupt } from './src/engines/interrupts.ts';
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
