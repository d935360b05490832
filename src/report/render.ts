import { findColumn, type Result, type View } from '../core/result.js';
import { distinct } from '../core/support/collections.js';
import { UserError, unknownName } from '../core/support/errors.js';
import { type Analysis, analyse, buildReport } from './build.js';
import { renderCsv } from './formats/csv.js';
import { renderHtml } from './formats/html.js';
import { renderLatex } from './formats/latex.js';
import { renderMarkdown } from './formats/markdown.js';
import { findAxis, layOut } from './layout.js';
import type { Chart, Report } from './model.js';
import { batchesTable, runsTable } from './tables/raw.js';

const RAW_TABLES = new Map([
  ['runs', runsTable],
  ['batches', batchesTable],
]);

/** A file of a report. The name has no extension. */
export interface Rendering {
  name: string;
  text: string;
}

/** Several results as one, shown as `chosen` says, and otherwise as far as their own views agree. */
export function joinResults(results: Result[], chosen: View): Result {
  const runs = results.flatMap((result) => result.runs);
  const layout = layOut(runs);
  if (
    chosen.baseline !== undefined &&
    !findColumn(
      runs.map(({ learner }) => learner),
      chosen.baseline,
    )
  )
    throw unknownName('baseline', chosen.baseline, layout.columns);
  if (chosen.x !== undefined && !findAxis(layout, chosen.x))
    throw unknownName(
      'swept setting',
      chosen.x,
      layout.axes.map(({ name }) => name),
    );
  const agreed = Object.entries(results[0].view ?? {}).filter(([key, value]) =>
    results.every(({ view }) => JSON.stringify(view?.[key as keyof View]) === JSON.stringify(value)),
  );
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  return {
    ...results[0],
    command: results.length > 1 ? 'report' : results[0].command,
    runs,
    failures: results.flatMap(({ failures = [] }) => failures),
    view: Object.fromEntries([...agreed, ...given]),
  };
}

/** With only the named tables, if any are named. */
async function reportOf(result: Result, names?: string[]): Promise<Report> {
  const report = await buildReport(result);
  const tables = names?.flatMap((name) => {
    const found = RAW_TABLES.get(name)?.(layOut(result.runs)) ?? report.tables.filter((table) => table.name === name);
    if ([found].flat().length > 0) return found;
    const valid = [...distinct(report.tables.map((table) => table.name)), ...RAW_TABLES.keys()];
    throw unknownName('table of this result', name, valid);
  });
  return { ...report, tables: tables ?? report.tables };
}

/** Vega takes longer to load than a table takes to write. */
async function chartsOf(analysis: Analysis): Promise<{ charts: Chart[]; leftOut: string[] }> {
  return (await import('./charts/index.js')).drawCharts(analysis);
}

export async function renderPage(result: Result, tables?: string[]): Promise<string> {
  const report = await reportOf(result, tables);
  const { charts, leftOut } = await chartsOf(await analyse(result));
  return renderHtml({ ...report, facts: [...report.facts, ...leftOut] }, charts);
}

/** One file, but for SVG, which has one for each chart, and CSV, which has one for each table. */
export async function render(
  result: Result,
  format: string,
  tables: string[] | undefined,
  notice: (text: string) => void,
): Promise<Rendering[]> {
  if (format === 'html') return [{ name: '', text: await renderPage(result, tables) }];
  if (format === 'svg') {
    const { charts, leftOut } = await chartsOf(await analyse(result));
    if (charts.length === 0) throw new UserError('No such chart applies to this result.', 'leave out --chart');
    leftOut.forEach(notice);
    return charts.map(({ name, svg }) => ({ name, text: `${svg}\n` }));
  }
  const report = await reportOf(result, tables ?? (format === 'csv' ? ['runs'] : undefined));
  if (format !== 'csv') return [{ name: '', text: format === 'md' ? renderMarkdown(report) : renderLatex(report) }];
  report.warnings.forEach(notice);
  return report.tables.map((table, at) => ({ name: `${table.name}-${at + 1}`, text: renderCsv(table) }));
}
