import { expect, test } from 'vitest';
import { mean } from '../../../../src/core/support/arrays.js';
import { describeWith, shared } from '../../../support/available.js';
import { workspace } from '../../../support/cli.js';

async function percentOn(file, flags) {
  const { runs } = await workspace().json(['label-sweep', shared('data', file), '--workers', 1, ...flags.split(' ')]);
  return 100 * mean(runs.filter(({ learner }) => flags.includes(learner.name)).map(({ summary }) => summary.accuracy));
}

describeWith(shared('data'), 'beside the recorded accuracies of MOA and LightGBM', () => {
  test.each([
    ['HIGGS.sample.csv.gz', '--target first --batch-size 10000 --labels 0.25', 70.7],
    ['letter-recognition.data.gz', '--target first --batch-size 500 --labels 0.1', 73.8],
    ['elec.csv.gz', '--batch-size 500 --labels 0.1', 77.5],
    ['sea_big.csv.gz', '--batch-size 500 --labels 0.1', 88.6],
  ])('boost is at most half a point behind the better one on %s', async (file, flags, peer) => {
    expect(await percentOn(file, `--learners boost --seeds 3 ${flags}`)).toBeGreaterThan(peer - 0.5);
  });

  test('more labels do not hurt on Electricity, whose errors come in runs', async () => {
    const percentAt = (labels) => percentOn('elec.csv.gz', `--learners boost --batch-size 500 --labels ${labels}`);
    expect(await percentAt(1)).toBeGreaterThan(await percentAt(0.1));
  });
});
