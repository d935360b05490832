import { expect, test } from 'vitest';
import { agreement, runJ48, runOurs, WEKA_JAR } from '../../../../../bench/c45/sides.js';
import { readUci, shuffled, UCI_FILES } from '../../../../../bench/c45/text-table.js';
import { Random } from '../../../../../src/core/support/random.js';
import { describeWith, shared } from '../../../../support/available.js';
import { scratchFolder } from '../../../../support/cli.js';

const HELD_OUT = 40;
const OPTIONS = [{}, {}, { prune: false }, { confidence: 0.05 }, { minLeaf: 5 }];

/** Noisy rows with tied values, nominal features and, in every other table, gaps. All numbers are exact in float32. */
function randomJob(seed) {
  const random = new Random(seed, 'table');
  const trainingRows = [5, 13, 50, 100, 400][random.below(5)];
  const classes = 2 + random.below(4);
  const table = Array.from({ length: trainingRows + HELD_OUT }, () => {
    const [fine, coarse, few, many] = [4096, 6, 3, 12].map((count) => random.below(count));
    const label = random.uniform() < 0.2 ? random.below(classes) : (fine >> 11) + few * (coarse >> 2) + (many >> 3);
    const cells = [fine / 8 - 100, coarse, `a${few}`, `b${many}`, random.below(50)];
    return [...cells.map((cell) => (seed % 2 && random.uniform() < 0.1 ? '?' : `${cell}`)), `c${label % classes}`];
  });
  return { table, trainingRows, options: OPTIONS[seed % OPTIONS.length] };
}

describeWith(WEKA_JAR, "against Weka's J48", () => {
  test('300 small trees have the same leaves and give the same probabilities', () => {
    const jobs = Array.from({ length: 300 }, (_, seed) => randomJob(seed));
    const differing = runJ48(jobs, scratchFolder()).flatMap((theirs, seed) => {
      const ours = runOurs(jobs[seed]);
      const expected = theirs.probabilities.flat();
      const isClose = ours.probabilities.flat().every((value, at) => Math.abs(value - expected[at]) < 1e-5);
      return isClose && ours.leaves === theirs.leaves ? [] : [seed];
    });
    expect(differing).toEqual([]);
  });

  describeWith(shared('data'), 'on real data', () => {
    test.for(Object.keys(UCI_FILES))('99% of the predictions on a held-out third of %s agree', (name) => {
      const table = shuffled(readUci(shared('data'), name));
      const job = { table, trainingRows: Math.round((2 * table.length) / 3) };
      const [theirs] = runJ48([job], scratchFolder());
      expect(agreement(runOurs(job), theirs)).toBeGreaterThanOrEqual(0.99);
    });
  });
});
