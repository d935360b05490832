import { describe, expect, test } from 'vitest';
import { altered, smallGrid } from '../support/runs.js';
import { reportOf, run, scored, seeded, tableOf } from './support.js';

const summaryOf = async (runs, view = {}) => (await reportOf(runs, view)).summary.join('\n');
const warningsOf = async (runs, view = {}) => (await reportOf(runs, view)).warnings;

describe('the summary', () => {
  test('names the best learner and tests its lead over the runner-up, whichever is the baseline', async () => {
    // Differences of 1, 2 and 3 points give p = 0.0742, and of 10, 11 and 12 give t = 11 sqrt(3) and p = 0.0027.
    const others = [...seeded('worst', [0.2, 0.3, 0.5]), ...seeded('a', [0.5, 0.7, 0.8])];
    expect(await summaryOf([...others, ...seeded('b', [0.51, 0.72, 0.83])])).toMatch(
      /: b \(68.67%\), ahead of a \(66.67%\). The lead is not significant \(paired t-test over 3 seeds, p = 0.0742\)/,
    );
    expect(await summaryOf([...others, ...seeded('b', [0.6, 0.81, 0.92])])).toMatch(
      /lead is significant .* p = 0.0027\)\./,
    );
  });

  test('claims no significance from one seed or from a constant difference, and names a tie', async () => {
    expect(await summaryOf([...seeded('a', [0.5]), ...seeded('b', [0.9])])).toMatch(
      /b \(90.00%\).*cannot be tested with one seed/,
    );
    expect(await summaryOf([...seeded('a', [0.5, 0.5]), ...seeded('b', [0.9, 0.9])])).toContain('same for every seed');
    expect(await summaryOf([...seeded('a', [0.5]), ...seeded('b', [0.5])])).toContain('a and b are tied at 50.00%');
  });

  test('accounts for every stream when it counts wins, ties included', async () => {
    const runs = scored({ s1: [0.9, 0.8], s2: [0.9, 0.8], s3: [0.7, 0.8], s4: [0.8, 0.8] });
    expect(await summaryOf(runs)).toContain('Of 4 streams, a is best in 2, b in 1 and the best are tied in 1.');
  });

  test('takes less for better if the metric is a cost', async () => {
    const runs = [3, 2].map((models, at) => run({ learner: { alias: 'ab'[at] }, summary: { models } }));
    expect(await summaryOf(runs, { metric: 'models' })).toContain(': b (2), ahead of a (3)');
  });

  test("judges several streams by ranks and Wilcoxon's test", async () => {
    const streams = (count) =>
      Object.fromEntries(Array.from({ length: count }, (_, at) => [`s${at}`, [0.5, 0.6 + at / 100]]));
    // Six differences of one sign have p = 2 / 2^6.
    expect(await summaryOf(scored(streams(6)))).toMatch(
      /b \(average rank 1.00\).*lead is significant \(Wilcoxon test, p = 0.0313\)/,
    );
    const withThird = Object.fromEntries(Object.entries(streams(6)).map(([name, row]) => [name, [...row, 0.1]]));
    expect(await summaryOf(scored(withThird))).toContain("p = 0.0313), but not after Holm's correction (p = 0.0625).");
    expect(await summaryOf(scored(streams(5)))).toMatch(/not significant \(Wilcoxon test, which needs 6 streams/);
  });
});

test('an ablation explains each variant, and says which equal the full method', async () => {
  const variants = ['reg', 'no-aug', 'single-node'];
  const { runs } = await smallGrid({ learners: variants.map((variant) => ({ name: 'wescatternet', variant })) });
  // Batches of 300 rows have one partition anyway.
  expect(await summaryOf(runs)).toMatch(/^wescatternet\/single-node equals the full method/m);
  const { rows } = await tableOf('results', runs);
  expect(rows[1][0].notes[0]).toMatch(/noisy copies/i);
  expect(
    await summaryOf([
      runs[0],
      altered(runs[2], {
        summary: {
          confusion: [
            [1, 2],
            [3, 4],
          ],
        },
      }),
    ]),
  ).not.toContain('equals');
});

describe('warnings', () => {
  const weak = {
    accuracy: 0.6,
    majority: 0.6,
    confusion: [
      [6, 0],
      [4, 0],
    ],
  };
  /** 99 rows in 100 are of class "1". */
  const skewed = {
    support: [10, 990],
    rowsTested: 1000,
    accuracy: 0.9,
    majority: 0.99,
    balancedAccuracy: 0.8,
    prAuc: 0.9966,
    f1: 0.9,
  };

  test('name a learner that does not beat the majority rate, or never predicts a class', async () => {
    expect(await warningsOf([run({ summary: weak })])).toEqual([
      'linear does not beat the majority rate (60.00% against 60.00%).',
      'linear never predicts class "1".',
    ]);
  });

  test('of one kind are grouped over learners, streams and settings', async () => {
    const runs = [0.1, 0.5].flatMap((labels) =>
      scored({ s1: [0.1, 0.1, 0.99], s2: [0.1, 0.1, labels < 0.5 ? 0.1 : 0.99] }, { labels }),
    );
    expect(await warningsOf(runs)).toEqual([
      'a and b do not beat the majority rate on s1 and s2; c does not beat the majority rate on s2 (labels 10%).',
    ]);
  });

  test("include each of the runs' notices once", async () => {
    const runs = scored({ s1: [0.9, 0.9], s2: [0.9, 0.9] }).map((one, at) => ({
      ...one,
      notices: at === 0 ? ['All.', 'One.'] : ['All.'],
    }));
    expect(await warningsOf(runs)).toEqual(['All.', 'a on s1: One.']);
  });

  test('blame the stream and not the learners if all scored rows have one class', async () => {
    const summary = { accuracy: 1, majority: 1, support: [900, 0] };
    const stream = { name: 'sorted', request: { source: 'sorted', limit: 1200 } };
    expect(await warningsOf([run({ summary, stream })])).toEqual([
      expect.stringMatching(/^All scored rows of sorted have the same class.*--limit/),
    ]);
  });

  test('name --positive if a class that the user did not choose has nearly all rows', async () => {
    const about = async (positiveClass, request = {}) =>
      (
        await warningsOf([run({ summary: skewed, stream: { positiveClass, request: { source: 's', ...request } } })])
      ).join();
    expect(await about('1')).toMatch(/PR-AUC are about "1", which has 99.00% .* --positive 0/);
    expect(await about('0')).not.toContain('--positive');
    expect(await about('1', { positive: '1' })).not.toContain('--positive');
  });

  test('judge the chosen metric', async () => {
    const beaten = async (metric, changes = {}) =>
      (await warningsOf([run({ summary: { ...skewed, ...changes } })], { metric })).filter((text) =>
        text.includes('not beat'),
      );
    expect(await beaten('accuracy')).toHaveLength(1);
    expect(await beaten('balanced-accuracy')).toEqual([]);
    expect(await beaten('balanced-accuracy', { balancedAccuracy: 0.5 })).toEqual([
      'linear does not beat chance in balanced accuracy (50.00% against 50.00%).',
    ]);
    // Always answering "1" has precision 0.99 and recall 1.
    expect((await beaten('f1'))[0]).toContain('(90.00% against 99.50%)');
  });
});
