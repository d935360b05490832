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
    const flags = '--learner boost --limit 16001 --batch-size 8000 --labels 1 --set rounds=6 --set windows=0'.split(
      ' ',
    );
    const run = async (workers) => stable(await json(['run', source, ...flags, '--workers', workers]));
    const alone = await run(1);
    expect(await run(2)).toEqual(alone);
    expect(await run(5)).toEqual(alone);
  },
);

test('when the other thread never comes to the barrier, the fit ends with the same forest', async () => {
  const { schema, features, labels } = generated('hyperplane:rows=10000,features=20');
  const data = { features, labels: Uint16Array.from(labels), classes: 2, columns: planColumns(schema, features, 16) };
  const settings = {
    rounds: 2,
    leaves: 4,
    rate: 0.1,
    l2: 1,
    leafRows: 3,
    featureShare: 1,
    sampleBelow: 0.5,
    searchedRows: 5000,
    seed: 1,
  };
  let kept = 0;
  const keep = (kind, setups) => {
    kept = setups.length;
    return THIS_THREAD.keep(kind, setups.slice(0, 1));
  };
  expect(await new ForestFitter({ count: 2, keep }).fit(data, settings)).toEqual(fitForest(data, settings));
  expect(kept).toBe(2);
});
