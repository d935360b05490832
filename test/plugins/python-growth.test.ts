import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, PYTHON, TOOLS } from '../support/available.js';
import { workspace } from '../support/cli.js';

/** One Python process serves all the classes of a suite, as importing them takes longer than fitting them. */
function outcomes(suite) {
  const env = { ...process.env, PYTHONPATH: resolve('python'), OMP_NUM_THREADS: '1' };
  return JSON.parse(
    execFileSync(PYTHON, ['-W', 'ignore', 'test/plugins/growing.py', suite], { env, encoding: 'utf8' }),
  );
}

function expectGrowth(suite) {
  const all = Object.entries(outcomes(suite));
  expect(all.length).toBeGreaterThan(1);
  for (const [name, { accuracy, resumes }] of all) expect([name, accuracy > 0.9, resumes]).toEqual([name, true, true]);
}

describeWith(PYTHON, 'a py: learner on a stream that grows', () => {
  test.each(['river', 'sklearn'])(
    '%s learns late classes and categories, and continues from each snapshot',
    expectGrowth,
  );

  test('a widened scikit-learn model equals one that had all the inputs from the start', () => {
    const differences = Object.values(outcomes('widened'));
    expect(differences).toHaveLength(4);
    for (const difference of differences) expect(difference).toBeLessThan(1e-6);
  });

  test.each(['Refitted', 'Incremental', 'RowByRow'])(
    'a %s model of release 0.2.0 predicts and learns as it did',
    async (name) => {
      const { run, json, write, folder } = workspace({ WESCATTER_PYTHON: PYTHON });
      cpSync('test/plugins/fixtures', folder, { recursive: true });
      const table = (text) =>
        text
          .trim()
          .split('\n')
          .slice(1)
          .map((line) => line.split(','));
      const read = (file) => table(readFileSync(join(folder, file), 'utf8'));
      const learner = ['--learner', `py:means.${name}`];
      const model = ['--from-model', `${name}.model`, ...learner];
      expect(table((await run(['predict', `${name}.model`, 'train.csv', ...learner])).stdout)).toEqual(
        read(`${name}.csv`),
      );
      await json(['run', 'train.csv', ...model, '--predictions', 'now.csv']);
      expect(read('now.csv')).toEqual(read(`${name}.continued.csv`));

      const rows = Array.from({ length: 64 }, (_, at) => (at % 2 ? '3,pink,error' : '0.2,green,legit'));
      write('later.csv', `size,colour,kind\n${rows.join('\n')}\n`);
      await json(['run', 'later.csv', ...model, '--predictions', 'later-predictions.csv']);
      expect(
        read('later-predictions.csv')
          .at(-1)
          .filter((cell) => cell === 'error'),
      ).toHaveLength(2);
    },
  );
});

describeWith(resolve(TOOLS, 'peers/lib/python3.11/site-packages/xgboost'), 'XGBoost and LightGBM', () => {
  test('they learn late classes and categories, and continue from each snapshot', () => expectGrowth('boosting'));

  test("XGBoost is fitted while a class is absent, and follows the run's seed", () => {
    expect(outcomes('xgboost')).toEqual({ predicted: [0, 2], sameSeed: true, otherSeed: false });
  });
});
