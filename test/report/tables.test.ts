import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { joinResults } from '../../src/report/join.js';
import { checkAgainstPaper } from '../../src/report/paper/check.js';
import { altered, smallGrid } from '../support/runs.js';
import { base, rendered, reportOf, resultOf, run, scored, seeded, tableOf, texts } from './support.js';

describe('tests over seeds', () => {
  test('pair runs by seed, and name the test, n and the interval', async () => {
    const runs = [
      ...seeded('a', [0.5, 0.7, 0.9]),
      ...seeded('b', [0.51, 0.72, 0.93]).reverse(),
      ...seeded('c', [0.5, 0.71, 0.89]),
    ];
    const table = await tableOf('tests', runs);
    // Differences of 1, 2 and 3 points: t = 2 sqrt(3), and with 2 degrees of freedom p = 1 - t / sqrt(2 + t^2).
    expect(texts(table)[0]).toEqual(['b', '+2.00 ± 2.48', '3', '3.46', '0.0742', '0.1484']);
    expect(table.caption.join(' ')).toMatch(/paired t-tests over n = 3 seeds.*minus a.*Holm/);
    expect(table.columns[1]).toMatchObject({ text: 'Difference', detail: '± 95% CI' });
    expect(texts(await tableOf('tests', runs, { baseline: 'b' }))[0].slice(0, 2)).toEqual(['a', '-2.00 ± 2.48']);
  });

  test('budgets are not repeats', async () => {
    const runs = [0.1, 0.2, 0.5].flatMap((labels) => [
      ...seeded('a', [labels], { labels }),
      ...seeded('b', [0.9], { labels }),
    ]);
    const names = (await reportOf(runs)).tables.map(({ name }) => name);
    expect(names).toContain('overview');
    for (const name of ['tests', 'best', 'ranks']) expect(names).not.toContain(name);
  });

  test('a run that is given twice counts once, and a disagreement is reported', async () => {
    const twice = await reportOf([...seeded('a', [0.8, 0.9]), ...seeded('a', [0.8, 0.9])]);
    expect(twice.tables[0].caption.join(' ')).toContain('n = 2 seeds');
    expect(twice.warnings).toEqual([]);
    expect((await reportOf([...seeded('a', [0.8]), ...seeded('a', [0.9])])).warnings.join()).toContain(
      'disagree about a',
    );
  });

  test('learners with different batch sizes are not paired', async () => {
    const runs = [...seeded('a', [0.8, 0.9]), ...seeded('b', [0.7, 0.9], { batchSize: 100 })];
    expect(texts(await tableOf('tests', runs))).toEqual([['100', 'b', 'n/a', '0', 'n/a', 'n/a', 'n/a']]);
  });
});

describe('ranks over streams', () => {
  const scores = { s1: [0.9, 0.8, 0.7], s2: [0.9, 0.7, 0.8], s3: [0.9, 0.8, 0.7], s4: [0.9, 0.8, 0.7] };
  const runsAt = (labels) => scored(scores, { labels });

  test('come once for each budget, and count each stream once', async () => {
    const tables = (await reportOf([...runsAt(0.1), ...runsAt(0.5)])).tables.filter(({ name }) => name === 'ranks');
    expect(tables.map(({ title }) => title)).toEqual(['Average ranks at labels 10%', 'Average ranks at labels 50%']);
    expect(texts(tables[0]).map((row) => row.slice(0, 4))).toEqual([
      ['a', '1.00', 'n/a', 'n/a'],
      ['b', '2.25', '0', '0.1250'],
      ['c', '2.75', '0', '0.1250'],
    ]);
    expect(tables[0].caption.join(' ')).toMatch(/n = 4 streams.*chi-square 6.50, df 2, p = 0.0388.*Nemenyi.* 1.66/);
  });

  test('follow the metric', async () => {
    const table = await tableOf('ranks', runsAt(0.1), { metric: 'kappa' });
    expect(texts(table).map(([, rank]) => rank)).toEqual(['3.00', '1.75', '1.25']);
  });

  test('leave out a stream that one learner lacks, and say so', async () => {
    const table = await tableOf('ranks', scored({ ...scores, s5: [0.1, 0.9, null] }));
    expect(texts(table).map(([, rank]) => rank)).toEqual(['1.00', '2.25', '2.75']);
    expect(table.caption).toContain('s5 is left out of the ranks, as it has no score for c.');
  });

  test('leave out a learner that has only one stream, and rank the others', async () => {
    const table = await tableOf('ranks', scored({ s1: [0.99, 0.8, 0.7], s2: [null, 0.8, 0.7] }));
    expect(texts(table).map((row) => row.slice(0, 2))).toEqual([
      ['b', '1.00'],
      ['c', '2.00'],
    ]);
    expect(table.caption).toContain('a is left out of the ranks, as it has no score on s2.');
  });

  test('are missed in the summary if nothing can be ranked', async () => {
    const { summary } = await reportOf(scored({ s1: [0.9, 0.8], s2: [0.9, null] }));
    expect(summary.at(-1)).toMatch(/no ranks, as no two learners/);
  });
});

test('a reference is shown, but is not bold, ranked, tested or best', async () => {
  const runs = [1, 2].flatMap((seed) => scored({ s1: [0.99, 0.8, 0.7], s2: [0.99, 0.8, 0.7] }, { seed }));
  const { tables, summary } = await reportOf(runs, { reference: ['a'] });
  const [overview, ranks, tests] = ['overview', 'ranks', 'tests'].map((name) =>
    tables.find((table) => table.name === name),
  );
  expect(overview.columns[1].notes.join()).toContain('reference');
  expect(overview.rows[0].slice(1, 4).map(({ strong }) => strong)).toEqual([false, true, false]);
  expect(texts(ranks).map(([name, rank]) => [name, rank])).toEqual([
    ['b', '1.00'],
    ['c', '2.00'],
  ]);
  expect([tests.title, texts(tests).map((row) => row[1])]).toEqual(['Accuracy (%) against b', ['c', 'c']]);
  expect(summary[0]).toContain(': b (average rank 1.00)');
});

test('with single rows, the deviation is over windows, of which a nearly empty last one does not count', async () => {
  const windows = [0.7, 0.8, 0.9].map((accuracy, at) => ({ start: 50 * at, rows: 50, accuracy }));
  windows.push({ start: 150, rows: 1, accuracy: 0 });
  const table = await tableOf('results', [
    { ...run({ protocol: { batchSize: 1 }, summary: { accuracy: 0.8 } }), windows },
  ]);
  expect([table.columns[1].detail, table.rows[0][1].text]).toEqual(['± SD over windows', '80.00 ± 10.00']);
});

describe('axes', () => {
  const headings = async (runs) =>
    (await tableOf('results', runs)).columns.flatMap(({ key, text }) => (key ? text : []));

  test('come from the settings table, in every unit', async () => {
    const runs = [{}, { warmup: 600 }, { delayRows: 50 }, { threshold: 0.3 }].map((protocol) => run({ protocol }));
    expect(await headings(runs)).toEqual(['Warm-up', 'Delay', 'Threshold', 'Learner']);
    expect(texts(await tableOf('results', runs)).map((row) => row.slice(0, 3))).toEqual([
      ['0', '0', 'none'],
      ['600', '0', 'none'],
      ['0', '50rows', 'none'],
      ['0', '0', '0.3'],
    ]);
  });

  test('do not include options that tuning chose, which have a table and a caption', async () => {
    const candidates = [1, 2].map((depth) => ({ options: { depth }, score: 0.5 }));
    const runs = [1, 2, 2].map((depth, seed) =>
      run({
        learner: { options: { depth }, tuned: { options: { depth }, candidates, rows: 300, metric: 'kappa' } },
        protocol: { seed, tune: 0.25 },
      }),
    );
    expect(await headings(runs)).toEqual(['Learner']);
    expect((await tableOf('results', runs)).caption.join(' ')).toMatch(
      /first 25% .* by kappa on the labels bought there/,
    );
    expect(texts(await tableOf('tuning', runs))).toEqual([
      ['linear', 'depth=1', '1 seed', '2'],
      ['linear', 'depth=2', '2 seeds', '2'],
    ]);
  });
});

test('the confusion matrix has actual classes down and predicted ones across, as means over seeds', async () => {
  const matrices = [
    [
      [5, 1],
      [2, 8],
    ],
    [
      [7, 2],
      [4, 0],
    ],
  ];
  const runs = matrices.map((confusion, seed) => run({ protocol: { seed }, summary: { confusion } }));
  expect(texts(await tableOf('confusion', runs))).toEqual([
    ['linear', '0', '6', '1.5'],
    ['linear', '1', '3', '4'],
  ]);
});

test('the rarest of many classes share a row and a column of the confusion matrix, and no row is lost', async () => {
  const classes = Array.from({ length: 40 }, (_, at) => `c${at}`);
  const confusion = classes.map((_, actual) => classes.map(() => actual + 1));
  const support = classes.map((_, actual) => 40 * (actual + 1));
  const { rows } = await tableOf('confusion', [run({ stream: { classes }, summary: { confusion, support } })]);
  expect([rows.length, rows[0][1].text, rows.at(-1)[1].text]).toEqual([30, 'c11', '(11 rarer classes)']);
  expect(rows.flat().reduce((total, { value = 0 }) => total + value, 0)).toBe((40 * 40 * 41) / 2);
});

test('precision, recall, F1, model size, peak memory and detection have columns', async () => {
  const detection = { alarms: [350, 400, 950], delay: 50, missed: 1, falseAlarms: 1 };
  const summary = { precision: 0.25, positiveRecall: 0.5, f1: 1 / 3, modelBytes: 12_300, detection };
  const result = resultOf([run({ summary, stream: { drifts: [300, 600, 900] }, timing: { peakBytes: 2.5e8 } })]);
  const row = async (table) => parse(await rendered(result, 'csv', [table]), { columns: true })[0];
  expect(await row('metrics')).toMatchObject({
    'Precision (%)': '25',
    'Recall (%)': '50',
    'Model size (MB)': '0.0123',
    'Peak memory (MB)': '250',
  });
  expect(await row('detection')).toMatchObject({
    'True drifts': '3',
    Alarms: '3',
    'Missed drifts': '1',
    'Detection delay (rows)': '50',
  });
});

describe('marks', () => {
  test.each(['md', 'csv', 'latex', 'html', 'svg'])('%s says all that weakens a figure', async (format) => {
    const weak = run({
      stream: { kind: 'dataset', partial: 'HALF' },
      learner: { caveat: 'REBUILT' },
      protocol: { readsHiddenLabels: true, delay: 2, query: 'margin' },
      timing: { contended: true },
    });
    const result = { ...base, runs: [weak], view: { metric: 'train-time', charts: ['bars'] } };
    const text = await rendered(result, format, format === 'csv' ? ['results'] : undefined);
    const words = text.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
    for (const mark of [
      'Partial data',
      'HALF',
      'REBUILT',
      'hidden labels',
      'delay: 2 batches',
      'Query: margin',
      'contended',
      'Batch size: 300',
    ])
      expect(words).toContain(mark);
  });

  test('a caption says what stands behind an alias, and which options were changed', async () => {
    const { runs } = await smallGrid({ learners: [{ name: 'wescatternet', alias: 'w', options: { gamma: 2 } }] });
    expect((await tableOf('results', runs)).caption).toContain('w is wescatternet with gamma=2.');
  });

  test('learners with the same changed options share a sentence', async () => {
    const { runs } = await smallGrid({
      learners: [{ name: 'linear' }, { name: 'wescatternet' }],
      set: { scaling: 'frozen' },
    });
    expect((await tableOf('results', runs)).caption).toContain('linear and wescatternet have scaling=frozen.');
  });

  test('a caption names each learner that was not tuned beside those that were', async () => {
    const learners = [
      { name: 'linear' },
      { name: 'linear', alias: 'fixed', options: { ridge: 5 } },
      { name: 'majority' },
    ];
    const { runs } = await smallGrid({ learners, protocol: { seed: 1, tune: 0.5 }, view: { metric: 'f1' } });
    const caption = (await tableOf('results', runs)).caption.join(' ');
    expect(caption).toContain('by F1 on the labels bought there; only the rest is scored. fixed was not tuned.');
  });

  test('a caption says how many pseudo-labelled rows were trained on', async () => {
    const caption = async (pseudoLabelsLearned) =>
      (await tableOf('results', [run({ summary: { pseudoLabels: 4000, pseudoLabelsLearned } })])).caption.join(' ');
    expect(await caption(75)).toContain('rows that a learner labelled itself; it trained on 75 of the 4,000');
    expect(await caption(null)).toContain('may have trained on fewer');
  });

  test.each([
    [{ warmup: 2000 }, 'Warm-up: 2,000 rows.'],
    [{ delayRows: 2000 }, 'Label delay: 2,000 rows.'],
    [{ delaySeconds: 3 * 86_400 }, 'Label delay: 3 days.'],
    [{ batchSeconds: 3600 }, 'Batch size: 1 hour.'],
    [{ labelsPerBatch: 50 }, 'Labels: 50 per batch.'],
  ])('a caption states %o', async (protocol, sentence) => {
    expect((await tableOf('results', [run({ protocol })])).caption).toContain(sentence);
  });

  test('recall and support are shown per class', async () => {
    const table = await tableOf('classes', [run({ summary: { recall: [0.5, null], support: [900, 0] } })]);
    expect(texts(table)).toEqual([
      ['0', '900', '50.00'],
      ['1', '0', 'n/a'],
    ]);
  });
});

describe("the paper's figure", async () => {
  const higgs = altered((await smallGrid({ learners: [{ name: 'wescatternet' }] })).runs[0], {
    stream: { name: 'higgs', kind: 'dataset', request: { source: 'higgs' } },
    protocol: { batchSize: 166_667, partitions: 8 },
    summary: { accuracy: 0.64 },
  });

  test('stands beside ours with the difference and our departures', async () => {
    const [[, , paper, difference]] = (await tableOf('results', [higgs])).rows;
    expect([paper.text, difference.text]).toEqual(['63.60', '+0.40']);
    expect(paper.notes.join()).toContain('We depart');
  });

  test('is checked within a tolerance on either side, and what cannot be compared is named', () => {
    const outcome = (changes, points) => checkAgainstPaper(resultOf([altered(higgs, changes)]), points);
    expect(outcome({}, 0.3).beyond).toEqual([
      "wescatternet on higgs: 64.00% against the paper's 63.60% (+0.40 points).",
    ]);
    expect(outcome({}, 0.4)).toMatchObject({ beyond: [], within: [expect.any(String)], notCompared: [] });
    expect(outcome({ summary: { accuracy: 0.6 } }, 1).beyond).toHaveLength(1);
    expect(outcome({ stream: { partial: 'half' } }, 0)).toMatchObject({
      beyond: [],
      notCompared: [expect.stringContaining('half')],
    });
    expect(outcome({ protocol: { labels: 0.3 } }, 0).notCompared).toHaveLength(1);
  });

  test.each([
    ['part of the data', { stream: { partial: 'first rows' } }],
    ['a file of that name', { stream: { kind: 'file' } }],
    ['another batch size', { protocol: { batchSize: 200_000 } }],
    ['another budget', { protocol: { labels: 0.3 } }],
    ['delayed labels', { protocol: { delay: 1 } }],
    ['labels delayed by rows', { protocol: { delayRows: 10 } }],
    ['a warm-up', { protocol: { warmup: 10 } }],
    ['a query strategy', { protocol: { query: 'margin' } }],
    ['a changed option', { learner: { options: { gamma: 2 } } }],
    ['shuffled rows', { stream: { request: { source: 'higgs', shuffle: true } } }],
  ])('is left out for %s', async (_, changes) => {
    expect(texts(await tableOf('results', [altered(higgs, changes)])).flat()).not.toContain('63.60');
  });
});

test('joined results keep a view only where they agree', () => {
  const results = [
    { metric: 'kappa', title: 'One' },
    { metric: 'kappa', title: 'Two' },
  ].map((view) => ({ ...base, view }));
  expect(joinResults(results, { y: 'rules', x: undefined }).view).toEqual({ metric: 'kappa', y: 'rules' });
});
