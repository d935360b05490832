import { expect, test } from 'vitest';
import { describeWith, shared } from '../support/available.js';
import { workspace } from '../support/cli.js';

async function summaryOf(file, flags) {
  const { runs } = await workspace().json(['run', shared('inputs', file), '--workers', 1, ...flags.split(' ')]);
  return runs[0].summary;
}

describeWith(shared('inputs'), 'small cases', () => {
  test('classes that come in turn are all learned from a tenth of single rows', async () => {
    const { accuracy } = await summaryOf('cyclic-classes.csv', '--learner naive-bayes --labels 10% --batch-size 1');
    expect(accuracy).toBeGreaterThan(0.8);
  });

  test('margin spends its budget on tied scores', async () => {
    const { labelsUsed } = await summaryOf('tied-margins.csv', '--learner naive-bayes --labels 5% --query margin');
    expect(labelsUsed).toBeGreaterThanOrEqual(95);
  });

  test('boost follows inputs that leave their first range', async () => {
    const { accuracy } = await summaryOf('moving-scale.csv', '--learner boost --labels 1 --batch-size 200');
    expect(accuracy).toBeGreaterThan(0.93);
  });
});
