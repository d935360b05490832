import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { briefReport } from '../../src/report/brief.js';
import { analysedReport, buildReport } from '../../src/report/build.js';
import { renderText } from '../../src/report/formats/text.js';
import { render } from '../../src/report/render.js';
import { describeWith } from '../support/available.js';
import { altered } from '../support/runs.js';
import {
  AWKWARD_NAMES,
  awkwardResult,
  compile,
  folderWith,
  inspectPdf,
  rendered as renderedFrom,
  resultOf,
  run,
} from './support.js';

const result = await awkwardResult();

const rendered = (format, tables = undefined, from = result) => renderedFrom(from, format, tables);
const compiled = (files) => compile(folderWith(files));

test.each(['md', 'csv', 'latex', 'html', 'svg'])('%s holds no direction override of a name', async (format) => {
  const name = 'ab\u202ecd\u2067ef';
  const runs = [run({ learner: { alias: name }, stream: { name } })];
  const text = await renderedFrom(resultOf(runs, { title: name, charts: ['bars'] }), format);
  expect(text).toContain('abcdef');
  expect(text).not.toMatch(/[\u202e\u2067]|U\+202E/);
});

test('terminal text holds no control character of a name', async () => {
  const text = renderText(await buildReport(result), { width: 100, bold: String });
  expect(text).toContain('é中😀  [2J');
  for (const character of '\x1b\u202e\u2066') expect(text).not.toContain(character);
});

test('a narrow terminal drops the ± of the overview, and says so', async () => {
  const analysed = await analysedReport(result);
  const [narrow, wide] = [80, 400].map((width) =>
    renderText(briefReport(result, analysed, width), { width, bold: String }),
  );
  expect(wide).toMatch(/\d ± \d/);
  expect(wide).not.toContain('does not fit');
  expect(narrow).not.toMatch(/\d ± \d/);
  expect(narrow).toContain('The ± does not fit here');
});

test('Markdown keeps every row as wide as its header, and holds no tag', async () => {
  const text = (await rendered('md')).replace(/^```\n.*?\n```$/gms, '');
  const tables = text.split('\n\n').filter((block) => block.startsWith('|'));
  expect(tables.length).toBeGreaterThan(10);
  for (const table of tables) {
    const widths = table.split('\n').map((line) => line.replace(/\\./g, '').split('|').length);
    expect(new Set(widths).size).toBe(1);
  }
  expect(text).not.toMatch(/[<>]/);
  expect(text).toContain('| a\\|b | 50%\\_x |');
});

test.each(['runs', 'batches', 'windows', 'results', 'overview', 'tests', 'metrics', 'classes'])(
  'the CSV of %s is a rectangle in which no cell is a formula',
  async (table) => {
    const cells = parse(await rendered('csv', [table])).flat();
    expect(cells.filter((cell) => /^[=+@-]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
    for (const name of ["'=SUM(1)", 'a|b', AWKWARD_NAMES[4]]) expect(cells).toContain(name);
  },
);

test('CSV has a line for each run, with unrounded figures', async () => {
  const rows = parse(await rendered('csv'), { columns: true });
  expect(rows).toHaveLength(result.runs.length);
  expect(Number(rows[0]['Accuracy (%)'])).toBeCloseTo(100 * result.runs[0].summary.accuracy, 8);
});

const KEYS = 'Stream,Learner,Options,Labels,Batch size,Partitions,Delay,Query,Seed';

test.each([
  [
    'runs',
    `${KEYS},Accuracy (%),Balanced accuracy (%),Macro-F1 (%),G-mean (%),Kappa (%),Kappa-M (%),Kappa-T (%),ROC-AUC (%),PR-AUC (%),Same-chunk (%),Unqueried (%),Holdout (%),Pseudo-label accuracy (%),Train (s),Test (s),Models,Rules,Pseudo,Real,Augmented,Majority (%),No change (%)`,
  ],
  ['batches', `${KEYS},Batch,Rows,Accuracy (%),Real,Pseudo,Augmented,Models,Rules,Drifts,Train (s),Test (s)`],
  [
    'results',
    'Stream,Labels,Learner,Accuracy (%),Accuracy (%) +/-,Majority (%),No change (%),Train (s),Test (s),Models,Pseudo,Real,Augmented',
  ],
  ['tests', 'Stream,Labels,Learner,Difference,Difference +/-,n,t,p,Holm p'],
  ['ranks', 'Learner,Rank,W,p,Holm p'],
])("the CSV of %s starts with the first release's columns", async (table, columns) => {
  expect((await rendered('csv', [table])).slice(0, columns.length + 6)).toBe(`${columns},Notes`);
});

test('LaTeX gives each table a caption and a label of its own, and its warnings go to the author', async () => {
  const notices = [];
  const [{ contents }] = await render(resultOf([run({ summary: { accuracy: 0.1 } })]), 'latex', {
    notice: (text) => notices.push(text),
  });
  expect(notices.join()).toContain('does not beat');
  expect(contents).not.toMatch(/Warning|does not beat/);
  expect(contents).toMatch(/\\caption\{Results on .* Batch size: 300.*\}\\label\{tab:results\}/);
  const labels = (await rendered('latex')).match(/\\label\{.*?\}/g);
  expect(labels).toContain('\\label{tab:ranks-labels-10}');
  expect(await rendered('latex', ['overview'])).toContain('The best of each row is bold.');
  expect(new Set(labels).size).toBe(labels.length);
});

describeWith('/usr/bin/pdflatex', 'LaTeX', () => {
  test('compiles alone, fits the page, and prints the names', async () => {
    const { text, log } = compiled({ 'main.tex': await rendered('latex') });
    for (const name of ['<script>', 'a|b', '=SUM(1)', '\\input{x}', '[x]*"q",&#', '[U+4E2D]'])
      expect(text).toContain(name);
    expect(text).toMatch(/50%[ _]x/);
    expect(log).not.toMatch(/Overfull|too large/);
  });

  test('can be input into a paper that loads only booktabs', async () => {
    const paper = String.raw`\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}The end.\end{document}`;
    const { text } = compiled({ 'main.tex': paper, 'table.tex': await rendered('latex', ['overview']) });
    expect(text).toContain('a|b');
    expect(text).toContain('The end.');
  });

  test('takes every Latin letter, and more tables than LaTeX has floats', async () => {
    const letters = Array.from({ length: 0x250 }, (_, code) => `${String.fromCodePoint(code)} `).join('');
    const runs = [altered(result.runs[0], { learner: { caveat: letters } })];
    const { text } = compiled({ 'main.tex': await rendered('latex', Array(70).fill('results'), { ...result, runs }) });
    expect(text).toContain('Table 70');
  });
});

test.each(['md', 'csv', 'latex', 'html', 'svg', 'pdf'])('%s holds a notice of all runs once', async (format) => {
  const runs = ['a', 'b'].map((alias) => ({ ...run({ learner: { alias } }), notices: ['Left out a counter.'] }));
  const contents = await renderedFrom(resultOf(runs, { charts: ['bars'] }), format);
  const text = format === 'pdf' ? inspectPdf('pdfinfo', contents) : contents;
  expect(text.match(/Left out a counter/g)).toHaveLength(1);
});

test('LaTeX sets a notice when it is compiled alone, and keeps it out of a paper', async () => {
  const table = await rendered('latex', ['results'], resultOf([{ ...run({}), notices: ['Left out "a_b" \\fi.'] }]));
  const paper = String.raw`\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}`;
  expect(compiled({ 'main.tex': table }).text).toContain('Left out');
  expect(compiled({ 'main.tex': paper, 'table.tex': table }).text).not.toContain('Left out');
});

test('wide characters keep the columns of a terminal aligned', () => {
  const rows = ['森林', 'tree', 'e\u0301'].map((text) => [{ text }, { text: '1' }]);
  const table = { name: '', title: '', caption: [], columns: [{ text: 'Name', key: true }, { text: 'N' }], rows };
  const text = renderText({ title: '', facts: [], warnings: [], tables: [table] }, { width: 80, bold: String });
  expect(text).toContain('森林  1\ntree  1\ne\u0301     1');
});
