import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../support/cli.js';
import { constantLearner, smallGrid } from '../../support/runs.js';

async function runOf(args) {
  const { run, write } = workspace();
  write('mine.mjs', constantLearner());
  const { stdout, stderr } = await run(['run', 'sea:rows=500', '--batch-size', 100, '--workers', 1, '--json', ...args]);
  return { ...JSON.parse(stdout).runs[0], stderr };
}

test.each([[[]], [['--seeds', 1]]])("a key of a user's learner has one meaning, with %j too", async (more) => {
  const sets = ['delay=3', 'option.query=x', 'window=7'].flatMap((text) => ['--set', text]);
  const { learner, protocol, stderr } = await runOf(['--learner', './mine.mjs', ...more, ...sets]);
  expect([learner.options, protocol.delay]).toEqual([{ query: 'x', window: 7 }, 3]);
  expect(stderr).toContain('write option.delay');
  expect(stderr).toContain('write protocol.window');
});

test('a learner that declares no such option is not advised to take the setting as one', async () => {
  const { protocol, stderr } = await runOf(['--learner', resolve('examples/centroids.mjs'), '--set', 'delay=2']);
  expect(protocol.delay).toBe(2);
  expect(stderr).not.toContain('option.delay');
});

test('a built-in learner takes a setting through --set in run too', async () => {
  expect((await runOf(['--learner', 'linear', '--set', 'labels=0.1'])).protocol.labels).toBe(0.1);
});

test('any setting can be swept or given to one learner, in any of its units', async () => {
  const learners = [{ name: 'linear' }, { name: 'majority' }];
  const request = { learners, sweep: { delay: ['1', '50rows'] }, set: { 'majority.protocol.warmup': 10 } };
  const { runs } = await smallGrid(request);
  expect(runs.map(({ protocol }) => [protocol.delay, protocol.delayRows, protocol.warmup])).toEqual([
    [1, undefined, 0],
    [1, undefined, 10],
    [0, 50, 0],
    [0, 50, 10],
  ]);
});

test('a learner that is called protocol keeps its name', async () => {
  const { runs } = await smallGrid({ learners: [{ name: 'linear', alias: 'protocol' }], set: { 'protocol.ridge': 2 } });
  expect(runs[0].learner.options.ridge).toBe(2);
});

test('the bare name of a newer setting is refused with its full name', async () => {
  await expect(smallGrid({ set: { warmup: 5 } })).rejects.toMatchObject({
    remedy: expect.stringContaining('protocol.warmup'),
  });
});
