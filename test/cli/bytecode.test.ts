import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

/** Starts the build in a Node that reports other facts about itself. V8 itself would accept the build's bytecode. */
function startAs(facts) {
  const program = `
    for (const [name, value] of Object.entries(${JSON.stringify(facts)})) Object.defineProperty(process, name, { value });
    const { main, script } = require('./bin/program.cjs');
    console.error(script.cachedDataRejected === false ? 'from bytecode' : 'from source');
    main(['generate', 'sea', '--rows', '2']);`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--eval', program], { encoding: 'utf8' });
  return { status, rows: stdout.trim().split('\n').length - 1, start: stderr.trim() };
}

test('the Node that made the build starts from its bytecode', () => {
  expect(startAs({})).toEqual({ status: 0, rows: 2, start: 'from bytecode' });
});

test.each([
  { version: `${process.version}1` },
  { platform: 'freebsd' },
  { arch: process.arch === 'x64' ? 'arm64' : 'x64' },
])('a Node with %o leaves the bytecode alone, and works', (facts) => {
  expect(startAs(facts)).toEqual({ status: 0, rows: 2, start: 'from source' });
});
