import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { programName } from '../../src/report/analysis/learner-options.js';
import { plotGroups } from '../../src/report/charts/index.js';
import { BROWSER_TYPEFACE } from '../../src/report/drawing/svg.js';
import { joinResults } from '../../src/report/join.js';
import { parseRequirement, unmetRequirements } from '../../src/report/requirements.js';
import { withWindows } from '../../src/report/select.js';
import { altered, smallGrid } from '../support/runs.js';
import { rendered, reportOf, resultOf, run, scored, seeded, tableOf, texts } from './support.js';

const plotsOf = async (kind, runs, view = {}) =>
  plotGroups(await analyse(resultOf(runs, { ...view, charts: [kind] })))[0].plots;

/** On s1, a leads b by 10, 11 and 12 points (p = 0.0027), and c by 1, 2 and 3 (p = 0.0742). On s2, b leads both clearly. */
const study = [0, 1, 2].flatMap((seed) =>
  scored({ s1: [0.9, 0.8 - seed / 100, 0.89 - seed / 100], s2: [0.7 - seed / 100, 0.9, 0.8 - seed / 100] }, { seed }),
);

describe('the main table', () => {
  test('marks what is significantly worse than the best, and ends in the mean ranks', async () => {
    const table = await tableOf('overview', study, { spread: 'sd' });
    expect(texts(table).map((row) => row.slice(0, 4))).toEqual([
      ['s1', '90.00 ± 0.00', '79.00 ± 1.00 ↓', '88.00 ± 1.00'],
      ['s2', '69.00 ± 1.00 ↓', '90.00 ± 0.00', '79.00 ± 1.00 ↓'],
      ['Mean rank', '2.00', '2.00', '2.00'],
    ]);
    expect(table.title).toContain('± SD over seeds');
    expect(await rendered(resultOf(study), 'latex', ['overview'])).toMatch(/\\downarrow.*\\midrule\nMean rank/s);
  });

  test("has a summary that names the significant leads, with links to the page's tables", async () => {
    const page = await rendered(resultOf(study, { charts: ['ranks'] }), 'html');
    const [, id] = /correction: b on s2\. <a [^>]*href="#([\w-]+)"/.exec(page);
    expect(id).toBe('table-best');
    expect(page).toContain(`<section id="${id}">`);
  });
});

test('the run time is a metric and a column', async () => {
  const runs = [12.5, 3].map((seconds, at) => run({ learner: { alias: 'ab'[at] }, timing: { seconds } }));
  expect((await reportOf(runs, { metric: 'time' })).summary[0]).toContain(': b (3.00 s), ahead of a (12.5 s)');
  expect(parse(await rendered(resultOf(runs), 'csv', ['results']), { columns: true })[0]['Run time (s)']).toBe('12.5');
});

test('--window gives the accuracy of a run with that window', async () => {
  const [fine, coarse] = await Promise.all([50, 200].map((window) => smallGrid({ protocol: { seed: 1, window } })));
  const figures = ({ runs }) =>
    runs[0].windows.flatMap(({ start, rows, accuracy, kappaT }) => [start, rows, accuracy, kappaT]);
  expect(figures(withWindows(fine, 200))).toEqual(figures(coarse).map((value) => expect.closeTo(value, 12)));
  expect(() => withWindows(fine, 10)).toThrow('less than the 50 rows');
});

test('a sweep of two options is one chart, with a line for each value of the second', async () => {
  const runs = [1, 2, 3].flatMap((x) =>
    ['p', 'q'].map((y) => run({ learner: { options: { x, y } }, summary: { accuracy: x / (y === 'p' ? 4 : 8) } })),
  );
  const plots = await plotsOf(
    'sweep',
    [...runs, run({ learner: { name: 'knn', options: {} }, summary: { accuracy: 0.5 } })],
    { x: 'x' },
  );
  expect(plots).toHaveLength(1);
  const points = plots[0].panels(BROWSER_TYPEFACE)[0].points.filter(({ x }) => x === 3);
  expect(points.map(({ line, mean }) => [line, mean])).toEqual([
    ['linear, y p', 75],
    ['linear, y q', 37.5],
    ['knn', 50],
  ]);
});

test("a page offers a line chart's numbers", async () => {
  const page = await rendered(resultOf([run({})], { charts: ['windows'] }), 'html');
  const [, data] = /download="windows[^"]*\.csv" href="[^,]*,([^"]*)"/.exec(page);
  const rows = parse(Buffer.from(data, 'base64'), { columns: true });
  const { start, rows: size, accuracy } = run({}).windows[0];
  expect([Number(rows[0].Row), Number(rows[0].Mean)]).toEqual([start + size / 2, expect.closeTo(100 * accuracy, 8)]);
});

test("a paper's tables and captions hold no flag and no command", async () => {
  const runs = [
    { name: 'exec:python3 -u /home/me/mine.py --deep' },
    { name: 'exec:Rscript "a b/theirs.R"', alias: 'T' },
  ].map((learner) => run({ learner: { ...learner, options: {} }, timing: { contended: true } }));
  const text = (await rendered(resultOf(runs), 'latex')).replace(/^%.*$/gm, '');
  expect(text).not.toMatch(/exec:|-(\{\})?-[a-z]/);
  expect(text).toMatch(/T is theirs.R.*contended.*\nmine.py &/s);
  expect(programName('py:/tmp/x/Mine-0a1b.pickle')).toBe('Mine');
  expect(['exec:python -m pkg', 'exec:./learn fast', 'py:a.B'].map(programName)).toEqual(['pkg', 'learn', 'py:a.B']);
});

test('an ablation names the variant that costs most', async () => {
  const runs = Object.entries({ reg: 0.8, 'no-aug': 0.79, 'no-reg': 0.7 }).map(([variant, accuracy]) =>
    run({ learner: { name: 'wescatternet', variant, options: {} }, summary: { accuracy } }),
  );
  expect((await reportOf(runs)).summary.join()).toContain(
    'costs most is wescatternet/no-reg: 10.00 points of accuracy.',
  );
});

describe('confusions', () => {
  const confusion = [
    [96, 4, 0],
    [1, 99, 0],
    [0, 3, 97],
  ];
  const three = (alias, accuracy) =>
    run({
      learner: { alias },
      stream: { classes: ['x', 'y', 'z'] },
      summary: { accuracy, confusion, support: [100, 100, 100] },
    });
  const runs = [three('worse', 0.5), three('best', 0.9)];

  test('are named for the best learner, the commonest first', async () => {
    expect((await reportOf(runs)).findings[0]).toContain(
      'best most often takes "x" for "y" (50.00% of its mistakes), "z" for "y" (37.50%) and "y" for "x" (12.50%).',
    );
  });

  test('are drawn for the best learner first, and shaded on a scale of their own', async () => {
    const [first] = await plotsOf('confusion', runs);
    expect(first.title).toContain('of best');
    const shades = first.panels(BROWSER_TYPEFACE)[0].layers[0].items.map(({ fillOpacity }) => fillOpacity);
    expect(shades).toEqual([0.96, 1, 0.25, 0.99, 0.75, 0.97]);
  });
});

describe.each([
  ['query', ['random', 'margin'], (query) => ({ protocol: { query } })],
  ['detector', ['adwin', 'ddm'], (detector) => ({ learner: { options: { detector } } })],
])('a swept %s', (_, [first, second], changes) => {
  const runs = [
    ...seeded('a', [0.5, 0.7, 0.9]).map((one) => altered(one, changes(first))),
    ...seeded('a', [0.51, 0.72, 0.93]).map((one) => altered(one, changes(second))),
  ];

  test('is tested as learners are', async () => {
    expect((await reportOf(runs)).summary[0]).toMatch(`: a+${second} (72.00%), ahead of a+${first} (70.00%)`);
    expect(texts(await tableOf('tests', runs))).toEqual([
      [`a+${second}`, '+2.00 ± 2.48', '3', '3.46', '0.0742', '0.0742'],
    ]);
  });

  test('opens the summary if the other learners are controls', async () => {
    const control = seeded('c', [0.1, 0.2, 0.4]).map((one) => ({ ...one, pinned: ['query'] }));
    const { summary } = await reportOf([...runs, ...control], { controls: ['c'] });
    expect(summary).toEqual([expect.stringContaining(`: a+${second} (72.00%)`)]);
  });

  test('may be joined from separate results, and one value may be the baseline', async () => {
    const joined = joinResults([resultOf(runs.slice(0, 3)), resultOf(runs.slice(3))], { baseline: second });
    expect(await rendered(joined, 'md', ['tests'])).toContain(`| a+${first} | -2.00 ± 2.48 |`);
  });
});

describe('--require', () => {
  const unmet = (text, runs, view = {}) => unmetRequirements(resultOf(runs, view), [parseRequirement(text)]);

  test("judges each learner's mean over seeds, and exempts the controls", () => {
    const runs = [...seeded('a', [0.1, 0.7]), ...seeded('b', [0.39, 0.4]), ...seeded('control', [0.1, 0.1])];
    expect(unmet('accuracy>=40%', runs, { controls: ['control'] })).toEqual([
      'b on sea:rows=1200 fails accuracy>=40%: it has 0.395.',
    ]);
    expect(unmet('accuracy > 0.4', runs)).toHaveLength(3);
    expect(unmet('accuracy<=0.4', runs)).toEqual([]);
  });

  test('is failed by a figure that is undefined', () => {
    expect(unmet('pr-auc>=0', [run({ summary: { prAuc: null } })])).toEqual([expect.stringContaining('no value')]);
  });

  test.each(['pr-auc', 'pr-auc=0.3', 'pr-auc>=', 'pr-auc>=30', 'nothing>1'])('refuses %s', (text) => {
    expect(() => parseRequirement(text)).toThrow(/comparison|fraction|Unknown metric/);
  });
});
