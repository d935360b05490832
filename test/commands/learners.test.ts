import { expect, test } from 'vitest';
import { describeLearner } from '../../src/cli/learner-text.js';
import { LEARNERS } from '../../src/core/learners/registry.js';
import { workspace } from '../support/cli.js';

test('`learners` lists every learner, and `learners NAME` describes one', async () => {
  const { run } = workspace();
  const { stdout } = await run(['learners']);
  for (const { name } of LEARNERS) expect(stdout).toMatch(new RegExp(`^${name} {2,}\\S`, 'm'));
  expect((await run(['learners', 'wescatternet'])).stdout).toMatch(/Variants[\s\S]*no-reg/);
  expect(await run(['learners', 'wescater'])).toMatchObject({ code: 2, stderr: expect.stringContaining('linear') });
});

test('a description has every option with its default, every variant and the caveat', () => {
  for (const learner of LEARNERS) {
    const text = describeLearner(learner);
    for (const [key, option] of Object.entries(learner.options)) expect(text).toContain(`  ${key}=${option.default} `);
    for (const { help } of Object.values(learner.variants ?? {})) expect(text).toContain(help);
    if (learner.caveat) expect(text).toContain(learner.caveat);
  }
});

test('`learners check` names the broken property, and skips those that rest on it', async () => {
  const { run, write } = workspace();
  write(
    'mine.mjs',
    'export const create = () => ({ learn() {}, predict: ({ rows }) => Array.from({ length: 3 * rows }, Math.random) });',
  );
  const { code, stdout, stderr } = await run(['learners', 'check', './mine.mjs']);
  expect(code).toBe(1);
  expect(stdout).toContain('skipped  hidden labels cannot change a prediction');
  expect(stderr).toBe(
    'Error: ./mine.mjs breaks "the same seed gives the same result", "scores stay finite on two classes".\n',
  );
});

test('`learners check` only remarks on a learner whose scores depend on where a batch is cut', async () => {
  const { run, write } = workspace();
  write(
    'mine.mjs',
    `export const create = ({ classes }) => ({
      learn() {},
      predict: ({ rows }) => Array.from({ length: classes.length * rows }, (_, at) => at),
    });`,
  );
  const { code, stdout } = await run(['learners', 'check', './mine.mjs']);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/remark +predicting a batch in pieces.*\n.*\n.*wescatter live/),
  ]);
});
