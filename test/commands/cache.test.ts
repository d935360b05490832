import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { workspace } from '../support/cli.js';
import { lines } from '../support/reading.js';

test('`cache clear --all` during a grid keeps what the grid needs, and removes it afterwards', async () => {
  const { start, run, write, folder, home } = workspace();
  const rows = (width) =>
    lines(60, (row) => [row % 2, ...Array.from({ length: width }, (_, at) => Math.sin(row + at))]);
  write('rows.csv', rows(2));
  await run(['datasets', 'add', 'susy', write('susy.csv', rows(18))]);
  await run(['run', write('idle.csv', rows(3)), '--target', 'first', '--learner', 'majority']);
  write(
    'waits.mjs',
    `import { existsSync, writeFileSync } from 'node:fs';
    export async function create() {
      writeFileSync('started', '');
      while (!existsSync('cleared')) await new Promise((wake) => setTimeout(wake, 20));
      return { predict: ({ rows }) => new Float32Array(2 * rows), learn() {} };
    }`,
  );
  const options = ['--target', 'first', '--batch-size', 20, '--workers', 1, '--no-controls'];
  const { done } = start(['compare', 'rows.csv', 'susy', '--learners', './waits.mjs,majority', ...options, '--json']);
  await vi.waitFor(() => expect(existsSync(join(folder, 'started'))).toBe(true), { timeout: 120_000 });

  const { stdout } = await run(['cache', 'clear', '--all']);
  expect(stdout).toMatch(/Kept .*"rows.csv"/);
  expect((await run(['cache'])).stdout).not.toContain('idle.csv');
  write('cleared', '');
  const ended = await done;
  expect([ended.code, JSON.parse(ended.stdout).runs.length]).toEqual([0, 4]);

  expect((await run(['cache', 'clear', '--all'])).stdout).not.toContain('Kept');
  expect(['tables', 'added', 'locks'].flatMap((name) => readdirSync(join(home, name)))).toEqual([]);
});
