import { expect, test } from 'vitest';
import { planColumns } from '../../../../src/core/learners/boost/forests/columns.js';
import { ForestFitter } from '../../../../src/core/learners/boost/forests/fitter.js';
import { THIS_THREAD } from '../../../../src/core/workers.js';
import { fitForest } from '../../../../src/kernels/boosting/fit.js';
import { stable, workspace } from '../../../support/cli.js';
import { generated } from '../../../support/generated.js';

test.each(['hyperplane:features=50', 'rbf:features=27,classes=5'])(
  'forests that are fitted on 2 and 5 workers are those of one, on %s',
  async (source) => {
    const { json } = workspace();
    const flags = '--learner boost --limit 16001 --batch-size 8000 --labels 1 --set rounds=20'.split(' ');
    const run = async (workers) => stable(await json(['run', source, ...flags, '--workers', workers]));
    const alone = await run(1);
    expect(await run(2)).toEqual(alone);
    expect(await run(5)).toEqual(alone);
  },
);

test('forests that are due together are dealt to the threads, and come back in their order', async () => {
  const { schema, features, labels } = generated('hyperplane:rows=10000,features=20');
  const data = { features, labels: Uint16Array.from(labels), classes: 2, columns: planColumns(schema, features, 16) };
  const settings = {
    leaves: 4,
    rate: 0.1,
    l2: 1,
    leafRows: 3,
    featureShare: 1,
    sampleBelow: 0.5,
    searchedRows: 5000,
    seed: 1,
  };
  const jobs = [10, 30, 12].map((rounds) => ({ data, settings: { ...settings, rounds } }));
  const hands = [];
  function keep(kind, setups) {
    const residents = THIS_THREAD.keep(kind, setups);
    const call = (method, input) => {
      hands.push(...setups.map((_, thread) => input(thread).map((job) => job.settings.rounds)));
      return residents.call(method, input);
    };
    return { ...residents, call };
  }
  const forests = await new ForestFitter({ count: 2, keep }).fit(jobs);
  expect(forests).toEqual(jobs.map((job) => fitForest(job.data, job.settings)));
  expect(hands).toEqual([[30], [12, 10]]);
});
