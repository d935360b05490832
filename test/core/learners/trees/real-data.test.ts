import { expect, onTestFinished, test, vi } from 'vitest';
import { recordedLines, targetOf } from '../../../../bench/moa/recorded.js';
import { runExperiment } from '../../../../src/index.js';
import { describeWith, shared } from '../../../support/available.js';
import { workspace } from '../../../support/cli.js';

const RECORDED = shared('methods', 'moa-results.csv');

describeWith(shared('inputs'), 'values near 1e-6', () => {
  test.each(['dsesal', 'naive-bayes', 'sleade'])('%s gets over 85% of micro-scale.csv right', async (learner) => {
    const flags = ['--learner', learner, '--batch-size', 100, '--labels', '50%'];
    const { runs } = await workspace().json(['run', shared('inputs', 'micro-scale.csv'), ...flags]);
    expect(runs[0].summary.accuracy).toBeGreaterThan(0.85);
  });
});

describeWith(RECORDED, "beside MOA's recorded accuracy, on the labels that MOA had", () => {
  // Learners with randomness of their own get more room. `npm run bench -- moa-accuracy` has every line.
  // So do streams with features that are constant in a class, to which MOA gives a density that depends on their unit.
  test.each([
    ['naive-bayes', 'covtype.head20k.data.gz', 0.1, 0.05],
    ['naive-bayes', 'adult.data.gz', 0.1, 0.4],
    ['hoeffding-tree', 'covtype.head20k.data.gz', 0.1, 0.05],
    ['hoeffding-tree', 'elec.csv.gz', 1, 0.3],
    ['efdt', 'letter-recognition.data.gz', 0.1, 0.25],
    ['efdt', 'elec.csv.gz', 1, 0.1],
    ['hoeffding-adaptive-tree', 'elec.csv.gz', 0.1, 1.5],
    ['leveraging-bagging', 'elec.csv.gz', 0.1, 1.5],
    ['arf', 'elec.csv.gz', 0.1, 1.5],
    ['srp', 'adult.data.gz', 0.1, 1.5],
    ['sleade', 'elec.csv.gz', 0.05, 1.5],
  ])('%s on %s with the fraction %d of the labels is within %d points', async (learner, file, labels, points) => {
    vi.stubEnv('WESCATTER_HOME', workspace().home);
    onTestFinished(() => vi.unstubAllEnvs());
    const line = recordedLines(RECORDED).find(
      (each) => each.learner === learner && each.file === file && each.labels === labels,
    );
    const streams = { source: shared('data', file), target: targetOf(file) };
    const learners = { name: learner, set: line.members ? { members: line.members } : {} };
    const { runs } = await runExperiment(
      { streams, learners, labels, 'batch-size': line.batchSize, seed: 1 },
      { workers: 1 },
    );
    expect(Math.abs(100 * runs[0].summary.accuracy - line.accuracy)).toBeLessThan(points);
  });
});
