import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, shared } from '../support/available.js';
import { workspace } from '../support/cli.js';

const config = (stream) => `streams: ${stream}:rows=400\nlearners: majority\n`;

test('several configs each give a result that is named after its config', async () => {
  const { run, write, folder } = workspace();
  const { code, stdout } = await run([
    'reproduce',
    write('one.yaml', config('sea')),
    write('two.yaml', config('rbf')),
    '--check',
    1,
  ]);
  const saved = readdirSync(join(folder, 'results')).filter((name) => name.endsWith('.json'));
  expect([code, saved.map((name) => name.split('-')[0])]).toEqual([0, ['one', 'two']]);
  expect(stdout).toMatch(/Not compared: 2\n.*one.yaml: majority on sea/);
});

test('a mistake in the last config stops the command before the first runs', async () => {
  const { run, write } = workspace();
  const outcome = await run([
    'reproduce',
    write('one.yaml', config('sea')),
    write('two.yaml', `${config('rbf')}set: { no: 1 }`),
  ]);
  expect(outcome).toMatchObject({ code: 2, stdout: '' });
});

describeWith(shared('data'), 'a check against the paper', () => {
  test('exits 3 when a figure is further away than allowed', async () => {
    const { run } = workspace();
    expect((await run(['datasets', 'add', 'magic', shared('data', 'magic04.data.gz')])).code).toBe(0);
    const args = ['reproduce', 'dsesal-table4', '--streams', 'magic', '--learners', 'dsesal', '--seeds', 1, '--resume'];
    expect(await run([...args, '--check', 0])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("against the paper's"),
    });
    expect(await run([...args, '--check', 50])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('of the paper: 1'),
    });
  });
});
