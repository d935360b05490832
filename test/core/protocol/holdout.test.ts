import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Evaluation } from '../../../src/core/protocol/evaluate.js';
import { Fold, scoreHeldOut } from '../../../src/core/protocol/holdout.js';
import { memorySource } from '../../../src/core/protocol/memory-source.js';
import { numberedStream, spy } from '../../support/spy.js';

const settings = { labels: 1, batchSize: 4, partitions: 1, seed: 1, delay: 0, warmup: 0, query: 'random' };

test('held-out rows are scored right after the batch around them is learned', async () => {
  const learner = spy();
  const fold = new Fold(memorySource(numberedStream([0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1])), 1, 3);
  expect(await scoreHeldOut(fold, new Evaluation(fold, learner, settings))).toEqual({ rows: 3, correct: 2 });
  expect(learner.calls.map(({ call, rows }) => `${call} ${rows}`)).toEqual([
    'learn 0,2,3,5',
    'predict 1,4',
    'predict 6,8,9',
    'learn 6,8,9',
    'predict 7,10',
  ]);
});

test('a fold scores each of its rows once and learns all the others, and only those', async () => {
  const sizes = [fc.integer({ min: 2, max: 40 }), fc.integer({ min: 2, max: 12 }), fc.integer({ min: 1, max: 9 })];
  const property = fc.asyncProperty(...sizes, async (rows, folds, batchSize) => {
    const all = [...Array(rows).keys()];
    for (let fold = 0; fold < folds; fold++) {
      const learner = spy();
      const source = new Fold(memorySource(numberedStream(all.map(() => 0))), fold, folds);
      const tally = await scoreHeldOut(source, new Evaluation(source, learner, { ...settings, batchSize }));
      const kept = all.filter((row) => row % folds !== fold);
      expect(learner.calls.flatMap(({ bought }) => bought ?? [])).toEqual(kept);
      expect(tally.rows).toBe(rows - kept.length);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
