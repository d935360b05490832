import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { evaluateLearner } from '../../src/index.js';
import { spy } from '../support/spy.js';

const rows = { features: [[0], [1], [2], [3], [4], [5]], labels: [10, 9, 9, 10, null, 10] };

test('a learner object is evaluated on rows in memory', async () => {
  const { classes, summary } = await evaluateLearner(spy(), rows, { 'batch-size': 2, labels: '50%' });
  expect(classes).toEqual(['9', '10']);
  expect(summary).toMatchObject({ rowsTested: 3, accuracy: 1 / 3, labelsUsed: 2, positiveRecall: 0 });
});

test('a function makes the learner from the schema, and it is closed afterwards', async () => {
  const seen = [];
  const create = ({ classes }) => ({ ...spy(), close: async () => void seen.push(classes) });
  const { summary } = await evaluateLearner(create, { ...rows, classes: [10, 9], positive: 10 }, { warmup: 2 });
  expect([seen, summary.positiveRecall]).toEqual([[['10', '9']], 1]);
});

test.each([
  [{ ...rows, labels: [1] }, {}, '6 rows of 1 features, and 1 labels'],
  [{ ...rows, features: rows.features.with(3, [1, 2]) }, {}, 'features[3] has 2 values'],
  [{ ...rows, classes: [9] }, {}, 'Unknown class "10"'],
  [rows, { batchSize: 2 }, 'Unknown setting "batchSize"'],
  [rows, { warmup: 6 }, 'no row would be scored'],
])('a wrong call is refused with its cause', async (given, settings, message) => {
  await expect(evaluateLearner(spy(), given, settings)).rejects.toThrow(message);
});

test('the example beats the majority rate', () => {
  const [accuracy, majority] = execFileSync(process.execPath, ['examples/in-memory.mjs'], { encoding: 'utf8' }).match(
    /0\.\d+/g,
  );
  expect(Number(accuracy)).toBeGreaterThan(Number(majority) + 0.2);
});
