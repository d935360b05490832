import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, PYTHON } from '../support/available.js';
import { workspace } from '../support/cli.js';
import { rendered, reportOf, resultOf, run, tableOf } from './support.js';

const bins = (observed) => [{ rows: 100, predicted: 0.25, observed }];
const runs = [
  run({ learner: { alias: 'a' }, summary: { logLoss: 0.4, calibration: bins(0.2) } }),
  run({ learner: { alias: 'b' }, summary: { logLoss: 0.3, calibration: bins(0.3) } }),
  run({ learner: { alias: 'c' }, summary: { logLoss: null, calibration: null } }),
];

test('the lowest log loss is best, and a learner without probabilities says why it has none', async () => {
  const view = { metric: 'log-loss' };
  expect((await reportOf(runs, view)).summary[0]).toMatch(/^Best log loss .*: b \(0.3000\), ahead of a/);
  expect((await tableOf('results', runs, view)).rows[2][1]).toMatchObject({
    text: 'n/a',
    notes: [expect.stringContaining('not probabilities')],
  });
});

test("a log loss above that of the classes' shares gets a warning", async () => {
  const weak = run({ summary: { logLoss: 0.7, support: [450, 450] } });
  expect((await reportOf([weak], { metric: 'log-loss' })).warnings.join()).toContain('(0.7000 against 0.6931)');
});

test('the reliability chart pools the seeds, and names the learners that it lacks', async () => {
  const second = run({ learner: { alias: 'a' }, protocol: { seed: 2 }, summary: { calibration: bins(0.4) } });
  const page = await rendered(resultOf([...runs, second], { charts: ['reliability'] }), 'html');
  expect(page).toContain('True for 0.300 of 200 rows');
  expect(page).toContain('The scores of c are not probabilities.');
});

test('a caption names the columns that were hashed for a learner', async () => {
  const hashed = { ...runs[0], hashed: { columns: ['user', 'text'], width: 64 } };
  expect((await tableOf('results', [hashed, runs[1]])).caption).toContain(
    'For a, user and text are hashed into 64 columns.',
  );
});

describeWith(PYTHON, 'beside scikit-learn', () => {
  test.each([
    ['knn', 'sea:rows=900'],
    ['naive-bayes', 'rbf:rows=900,classes=4'],
  ])("the figures of %s on %s are scikit-learn's", async (learner, stream) => {
    const { json, folder } = workspace();
    const [{ summary }] = (
      await json(['run', stream, '--learner', learner, '--batch-size', 100, '--predictions', 'p.csv'])
    ).runs;
    const peer = execFileSync(PYTHON, ['-W', 'ignore', 'test/report/probabilities_peer.py', join(folder, 'p.csv')], {
      encoding: 'utf8',
    });
    for (const [field, value] of Object.entries(JSON.parse(peer))) expect(summary[field]).toBeCloseTo(value, 6);
  });
});
