import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildReport } from '../../src/report/build.js';
import { render } from '../../src/report/render.js';
import { scratchFolder } from '../support/cli.js';
import { altered, smallGrid } from '../support/runs.js';

/** One real run, from which the tests make others with the figures that they need. */
export const base = await smallGrid();

export const run = (changes) => altered(base.runs[0], changes);
export const resultOf = (runs, view = {}) => ({ ...base, runs, view });
export const reportOf = (runs, view = {}) => buildReport(resultOf(runs, view));
export const texts = (table) => table.rows.map((row) => row.map(({ text }) => text));

export async function tableOf(name, runs, view = {}) {
  return (await reportOf(runs, view)).tables.find((table) => table.name === name);
}

export async function rendered(result, format, tables = undefined) {
  return (await render(result, format, { tables }))[0].contents;
}

/** A learner's runs with one accuracy for each seed. */
export function seeded(alias, accuracies, protocol = {}) {
  return accuracies.map((accuracy, seed) =>
    run({ learner: { alias }, protocol: { ...protocol, seed }, summary: { accuracy } }),
  );
}

/** Runs of the learners a, b, c and so on, given each stream's accuracies. A null is a missing run. */
export function scored(streams, protocol = {}) {
  return Object.entries(streams).flatMap(([name, row]) =>
    row.flatMap((accuracy, at) =>
      accuracy === null
        ? []
        : run({ stream: { name }, learner: { alias: 'abcd'[at] }, protocol, summary: { accuracy, kappa: -accuracy } }),
    ),
  );
}

export function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  return folder;
}

/** What one of Poppler's tools prints about a PDF. */
export function inspectPdf(tool, contents, ...more) {
  return execFileSync(tool, ['in.pdf', ...more], { cwd: folderWith({ 'in.pdf': contents }), encoding: 'utf8' });
}

/** Runs pdfLaTeX on `name`.tex in a folder. */
export function compile(cwd, name = 'main') {
  const flags = ['-halt-on-error', '-interaction=batchmode', '-no-shell-escape'];
  execFileSync('pdflatex', [...flags, `${name}.tex`], { cwd, env: { ...process.env, TEXMFVAR: cwd }, stdio: 'pipe' });
  const text = execFileSync('pdftotext', [`${name}.pdf`, '-'], { cwd, encoding: 'utf8' });
  return { text, log: readFileSync(join(cwd, `${name}.log`), 'latin1') };
}

export const AWKWARD_NAMES = [
  '<script>',
  'a|b',
  '50%_x',
  '=SUM(1)',
  '[x]*"q",&#$',
  '\\input{x}~^',
  '__proto__',
  'é中😀\n\x1b[2J\u202e\u2066',
];

/** A grid in which the awkward names stand for learners, streams, classes and the title. */
export async function awkwardResult() {
  const plain = await smallGrid({
    streams: [{ source: 'sea:rows=900' }, { source: 'rbf:rows=900' }],
    learners: AWKWARD_NAMES.map((alias) => ({ name: 'majority', alias })),
    sweep: { labels: [0.1, 0.5] },
    seeds: 2,
  });
  const runs = plain.runs.map((one) =>
    altered(one, {
      stream: {
        name: AWKWARD_NAMES[one.stream.features === 3 ? 0 : 3],
        classes: AWKWARD_NAMES.slice(1, 3),
        positiveClass: AWKWARD_NAMES[2],
        partial: AWKWARD_NAMES[5],
      },
      summary: { rules: 2 },
    }),
  );
  return { ...plain, runs, view: { title: `</title>${AWKWARD_NAMES[0]}` } };
}
