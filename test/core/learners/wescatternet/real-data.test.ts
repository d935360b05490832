import { expect, test } from 'vitest';
import { describeWith, shared } from '../../../support/available.js';
import { workspace } from '../../../support/cli.js';

const KDD = ['kddcup.data_10_percent.gz', '--negative', 'normal.', '--setting', 'small'];

/** Mean accuracy in percent over seeds 1 to 3, with a quarter of the labels. */
async function accuracy(space, [file, ...flags]) {
  let total = 0;
  for (const seed of [1, 2, 3]) {
    const { runs } = await space.json(['run', shared('data', file), '--labels', 0.25, '--seed', seed, ...flags]);
    total += runs[0].summary.accuracy;
  }
  return (100 * total) / 3;
}

describeWith(shared('data'), 'WeScatterNet on real data', () => {
  test("comes near the paper's score on the HIGGS sample", async () => {
    const higgs = ['HIGGS.sample.csv.gz', '--target', 'first', '--batch-size', 10_000];
    expect(await accuracy(workspace(), higgs)).toBeGreaterThan(62.8);
  });

  test("reaches the paper's score on shuffled KDD, and stays near least squares when it is unshuffled", async () => {
    const space = workspace();
    expect(await accuracy(space, [...KDD, '--shuffle'])).toBeGreaterThan(99.4);
    expect(await accuracy(space, KDD)).toBeGreaterThan((await accuracy(space, [...KDD, '--learner', 'linear'])) - 1);
  });

  test('loses three points on Electricity without its regulariser', async () => {
    const [space, electricity] = [workspace(), ['elec.csv.gz', '--batch-size', 1000]];
    const unregularised = await accuracy(space, [...electricity, '--set', 'regulariser=none']);
    expect(await accuracy(space, electricity)).toBeGreaterThan(unregularised + 3);
  });
});

describeWith(shared('inputs'), 'the default scaling', () => {
  test.each([
    ['early-outlier.csv', 50, 0.97],
    ['wakes-late.csv', 100, 0.925],
  ])('keeps the accuracy of WeScatterNet on %s', async (file, batchSize, least) => {
    const { runs } = await workspace().json(['run', shared('inputs', file), '--labels', 1, '--batch-size', batchSize]);
    expect(runs[0].summary.accuracy).toBeGreaterThanOrEqual(least);
  });
});
