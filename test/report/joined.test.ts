import { describe, expect, test } from 'vitest';
import { buildReport } from '../../src/report/build.js';
import { joinResults } from '../../src/report/join.js';
import { budgetText } from '../../src/report/numbers.js';
import { selectRuns } from '../../src/report/select.js';
import { base, reportOf, resultOf, run, scored, seeded, tableOf, texts } from './support.js';

/** A result that was made on this day of January. */
const made = (day, runs, version = '0.3.0') => ({
  ...resultOf([runs].flat()),
  environment: { ...base.environment, version, date: new Date(Date.UTC(2026, 0, day)).toISOString() },
});
const one = (alias, accuracy, { learner = {}, ...changes } = {}) =>
  run({ ...changes, learner: { alias, ...learner }, summary: { accuracy } });
const joined = (results, view = {}) => buildReport(joinResults(results, view));
const table = (report, name) => report.tables.find((found) => found.name === name);
const bold = (report) =>
  table(report, 'overview')
    .rows.flat()
    .flatMap(({ strong, text }) => (strong ? text.slice(0, 5) : []));
const file = (fingerprint, request = {}, more = {}) => ({
  stream: { name: 'd.csv', kind: 'file', fingerprint, request: { source: 'd.csv', ...request }, ...more },
});

describe('joined results', () => {
  test.each([
    ['labels', { protocol: { labels: 1 } }],
    ['warmup', { protocol: { warmup: 300 } }],
    ['delay', { protocol: { delayRows: 10 } }],
    ['batch-size', { protocol: { batchSize: 100 } }],
    ['query', { protocol: { query: 'margin' } }],
    ['threshold', { protocol: { threshold: 0.2 } }],
    ['tune', { protocol: { tune: 0.2 } }],
    ['from-model', { protocol: { fromModel: 'abcdef0123456789' } }],
    ['release', {}, '0.2.0'],
  ])('that differ in %s are kept apart', async (name, changes, version = undefined) => {
    const report = await joined([
      made(1, one('a', 0.8)),
      made(2, one('b', 0.7)),
      made(3, one('c', 0.9, changes), version),
    ]);
    expect(report.summary).toEqual([
      expect.stringMatching(/: a \(80.00%\), ahead of b /),
      expect.stringMatching(`^Kept apart .* differ in ${name}: a and b \\(.*\\); c \\(`),
    ]);
    expect(bold(report)).toEqual(['80.00']);
  });

  test.each([
    ['an edited file', file('aaaa'), file('bbbb'), 'd.csv (earlier data aaaa) and d.csv'],
    ['an edited, shuffled file', file('aaaa', {}, { shuffled: true }), file('bbbb', {}, { shuffled: true }), 'earlier'],
    ['other columns', file('aaaa'), file('bbbb', { ignore: ['x'] }), 'd.csv and d.csv (ignore x)'],
    ['late labels', file('aaaa'), file('aaaa', { labelTime: 'paid' }), 'd.csv (label-time paid)'],
    ['another folder', file('aaaa'), file('bbbb', { source: 'old/d.csv' }), 'd.csv and old/d.csv'],
  ])('on %s are kept apart', async (_, first, second, names) => {
    const { summary } = await joined([made(1, one('a', 0.8, first)), made(2, one('b', 0.9, second))]);
    expect(summary.join(' ')).not.toContain('Best');
    expect(summary.find((text) => text.startsWith('Kept apart, as their data differ'))).toContain(names);
  });

  test('meet on the same rows, however the file was named', async () => {
    const elsewhere = file('aaaa', { source: '../d.csv', target: 'last' });
    const { summary } = await joined([made(1, one('a', 0.8, file('aaaa'))), made(2, one('b', 0.9, elsewhere))]);
    expect(summary).toEqual([expect.stringMatching(/^Best accuracy on d.csv: b /)]);
  });

  test('count a file once in the ranks, with its newest rows', async () => {
    const pair = (scores, changes = {}) => scores.map((score, at) => one('ab'[at], score, changes));
    const results = [
      made(2, pair([0.9, 0.8], file('new'))),
      made(1, pair([0.7, 0.8], file('old'))),
      made(3, pair([0.9, 0.8])),
    ];
    expect((await joined(results)).summary[0]).toMatch(/over 2 streams: a \(average rank 1.00\)/);
  });

  test('show the newer of two runs, in whichever order they are given, and repeat it last', async () => {
    const older = { ...one('a', 0.9), notices: ['Stale.'] };
    const results = [made(2, one('a', 0.8)), made(1, older)];
    for (const order of [results, results.toReversed()]) {
      const report = await joined(order);
      expect(texts(table(report, 'results'))[0][1]).toMatch(/^80.00/);
      expect(report.warnings).toEqual([expect.stringMatching(/disagree about a .* newest/)]);
    }
  });

  test("keep a grid's own comparison of queries when seeds are added", async () => {
    const grid = (seed) => [
      one('a', 0.8, { protocol: { seed } }),
      one('b', 0.9, { protocol: { seed, query: 'margin' } }),
    ];
    expect((await joined([made(1, grid(1)), made(2, grid(2))])).summary).toEqual([
      expect.stringContaining(': b (90.00%)'),
    ]);
  });

  test("tell a user's learner with an option from the one without, and compare both with the others", async () => {
    const own = (options) => ({ learner: { name: './mine.mjs', options } });
    const report = await joined([
      made(1, one('a', 0.7, own({}))),
      made(2, one('a', 0.9, own({ depth: 3 }))),
      made(3, one('b', 0.8, own({ depth: 6 }))),
    ]);
    expect(report.summary).toEqual([expect.stringMatching(/depth unset: b /), expect.stringMatching(/depth 3: a /)]);
  });

  test('tell code apart only by the files and packages that both runs loaded', async () => {
    const own = (seed, packages) => made(seed, one('a', 0.8, { protocol: { seed }, learner: { packages } }));
    const rows = async (results) => texts(table(await joined(results), 'results')).map(([first]) => first);
    expect(await rows([own(1, { river: '1' }), own(2, { river: '1', scipy: '2' })])).toEqual(['a']);
    expect(await rows([own(1, { river: '1' }), own(2, { river: '2' })])).toEqual(['1', '2']);
  });

  test('that each vary one option have one row each', async () => {
    const defaults = Object.fromEntries(Array.from({ length: 21 }, (_, at) => [`o${at}`, 0]));
    const variations = [{}, ...Object.keys(defaults).map((key) => ({ [key]: 1 }))];
    const results = variations.map((change) =>
      made(1, one('a', 0.9, { learner: { options: { ...defaults, ...change } } })),
    );
    const report = await joined([...results, made(1, one('b', 0.8, { learner: { name: 'knn', options: {} } }))]);
    const overview = table(report, 'overview');
    expect(report.summary[0]).toMatch(/^Of 22 settings, a is best in 22/);
    expect(texts(overview).map(([setting]) => setting)).toEqual([
      'usual',
      ...Object.keys(defaults).map((key) => `${key} 1`),
    ]);
    expect(overview.caption.join(' ')).toContain('The usual setting is o0 0, o1 0');
  });
});

test("two learners' own sweeps meet the other at its defaults", async () => {
  const { ridge } = base.runs[0].learner.options;
  const runs = [
    ...[5, ridge].map((value) => one('a', 0.8, { learner: { options: { ridge: value } } })),
    ...[3, 10].map((k) => one('b', 0.8, { learner: { name: 'knn', options: { k } } })),
  ];
  expect(texts(await tableOf('overview', runs)).map((row) => row.slice(0, 2).join())).toEqual([
    '5,10',
    `${ridge},10`,
    `${ridge},3`,
  ]);
});

test('a learner that a grid gives another budget is shown but not ranked, and can still be the baseline', async () => {
  const runs = [...seeded('all', [0.9, 0.95], { labels: 1 }), ...seeded('a', [0.8, 0.81]), ...seeded('b', [0.7, 0.72])];
  expect((await reportOf(runs)).summary).toEqual([
    expect.stringContaining(': a (80.50%), ahead of b'),
    'all is kept apart and not ranked, as it differs from the others in labels. Labels: 25%, but 100% for all.',
  ]);
  expect(texts(await tableOf('tests', runs, { baseline: 'all' })).map(([name]) => name)).toEqual(['a', 'b']);
});

test('a partly labelled stream is ranked with the others, at a budget of its own', async () => {
  const labels = (0.25 * 1200) / 1199;
  const partly = [0.9, 0.8].map((score, at) =>
    one('ab'[at], score, { stream: { labelledRows: 1199 }, protocol: { labels } }),
  );
  const { summary, tables } = await reportOf([...scored({ s1: [0.9, 0.8] }), ...partly]);
  expect(summary[0]).toContain('over 2 streams: a');
  expect(tables[0].caption.join(' ')).toMatch(/25.02% for sea.*share of the rows that have a label/);
});

test('a budget is shown in a few digits, which --where takes', () => {
  expect([0.25, 0.00125, 0.07, 250 / 999, 0.2500001].map(budgetText)).toEqual([
    '25%',
    '0.125%',
    '7%',
    '25.03%',
    '25.00%',
  ]);
  const runs = [250 / 999, 0.5].map((labels) => run({ protocol: { labels } }));
  expect(selectRuns(resultOf(runs), ['labels=25.03%']).runs).toEqual([runs[0]]);
});

describe('a lead', () => {
  const summaryOf = async (runs, view = {}) => (await reportOf(runs, view)).summary.join(' ');
  const from = (first, runs) =>
    runs.map((each) => ({ ...each, protocol: { ...each.protocol, seed: each.protocol.seed + first } }));

  test('is none between tied learners, in any table, also if only rounding parts their means', async () => {
    // 0.1 + 0.2 + 0.3 is not 0.3 + 0.2 + 0.1 in floating point.
    const runs = [0.1, 0.5].flatMap((labels) => [
      ...seeded('a', [0.1, 0.2, 0.3], { labels }),
      ...seeded('b', [0.3, 0.2, 0.1], { labels }),
    ]);
    const report = await reportOf(runs);
    expect(texts(table(report, 'best'))[0].slice(1, 3)).toEqual(['a and b (tied)', '-']);
    expect(bold(report)).toHaveLength(4);
  });

  test('has as many decimals as it takes to see it', async () => {
    expect(await summaryOf([one('a', 0.85201), one('b', 0.85204)])).toContain('b (85.204%), ahead of a (85.201%)');
  });

  test('over other seeds is not tested, and the summary says why', async () => {
    expect(await summaryOf([...seeded('a', [0.9, 0.91]), ...from(5, seeded('b', [0.8, 0.82]))])).toContain(
      'cannot be tested, as a has seeds 0 and 1 and b has seeds 5 and 6.',
    );
  });

  test('is not significant if the shared seeds favour the runner-up', async () => {
    const runs = [...seeded('a', [0.99, 0.5, 0.51, 0.52]), ...from(1, seeded('b', [0.6, 0.611, 0.62]))];
    expect(await summaryOf(runs)).toMatch(/: a .* not significant \(paired t-test over the 3 seeds that both have/);
  });

  test('in peak memory is named only where no run can have inherited it', async () => {
    const held = (alias, peakBytes, learnerPeakBytes = undefined) =>
      one(alias, 0.9, { timing: { peakBytes, learnerPeakBytes } });
    const view = { metric: 'peak-memory' };
    expect(await summaryOf([held('a', 1e8), held('b', 2e8)], view)).toMatch(/^No learner is ranked by peak memory/);
    expect(await summaryOf([held('a', 7e8, 6e8), held('b', 1e8)], view)).toContain(': b (100 MB)');
    expect((await joined([made(1, held('a', 1e8)), made(2, held('b', 2e8))], view)).summary[0]).toContain(
      ': a (100 MB)',
    );
  });
});
