/** Turns a result into the files of one format. Vega and PDFKit are slow to load, so only a chart loads them. */
import { distinct } from '../core/support/collections.js';
import { UserError, unknownName } from '../core/support/errors.js';
import type { Analysis, JoinedResult } from './analysis/analysis.js';
import { analysedReport } from './build.js';
import type { PlotGroup } from './charts/index.js';
import { renderCsv } from './formats/csv.js';
import { renderLatex } from './formats/latex.js';
import { renderMarkdown } from './formats/markdown.js';
import { oneLine, type Report, type Table } from './model.js';
import { listed } from './numbers.js';
import { renderHtml } from './page/page.js';
import { keptApart } from './prose/apart.js';
import { namedMarks } from './prose/marks.js';
import { withProgramNames } from './select.js';
import { overviewTable } from './tables/overview.js';
import { batchesTable, runsTable, windowsTable } from './tables/raw.js';

export const FORMATS = ['md', 'csv', 'latex', 'html', 'svg', 'pdf'] as const;
export type Format = (typeof FORMATS)[number];

/**
 * The tables that `--table` can ask for although the full report lacks them. It lacks the overview if there is only
 * one case or one learner.
 */
const ON_REQUEST = new Map([
  ['overview', overviewTable],
  ['runs', ({ layout }: Analysis) => runsTable(layout)],
  ['batches', ({ layout }: Analysis) => batchesTable(layout)],
  ['windows', ({ layout }: Analysis) => windowsTable(layout)],
]);

/** One file of a report. */
export interface Rendering {
  /** Without an extension. Empty for a document. */
  name: string;
  format: Format;
  contents: string | Uint8Array;
}

export interface RenderOptions {
  /** Only the tables of these names. */
  tables?: string[];
  /** LaTeX gets a figure and a PDF for each of the view's charts, and only the tables that are named. */
  withFigures?: boolean;
  /** A font file for the text of a PDF. */
  font?: string;
  notice?(text: string): void;
}

function withTables(report: Report, analysis: Analysis, names?: string[]): Report {
  const tables = names?.flatMap((name) => {
    const usual = report.tables.filter((table) => table.name === name);
    const found = usual.length > 0 ? usual : [ON_REQUEST.get(name)?.(analysis) ?? []].flat();
    if (found.some(({ rows }) => rows.length > 0)) return found;
    const valid = distinct([...report.tables.map((table) => table.name), ...ON_REQUEST.keys()]);
    throw unknownName(
      'table of this result',
      name,
      valid.filter((other) => other !== name),
    );
  });
  const selected = (table: Table): Table => ({ ...table, subject: `${table.subject ?? ''} ${analysis.selection}` });
  return { ...report, tables: (tables ?? report.tables).map(selected) };
}

export async function renderPage(report: Report, analysis: Analysis): Promise<string> {
  const { plotGroups } = await import('./charts/index.js');
  const { numbersOf } = await import('./charts/lines.js');
  const { BROWSER_TYPEFACE, drawHoverSvg, drawSvg } = await import('./drawing/svg.js');
  const groups = plotGroups(analysis).map(async ({ plots, ...group }) => {
    const charts = plots.map(async (plot) => ({
      ...plot,
      svg: await drawSvg(plot),
      hoverSvg: await drawHoverSvg(plot, group.isWide),
      numbers: numbersOf(plot, BROWSER_TYPEFACE),
    }));
    return { ...group, charts: await Promise.all(charts) };
  });
  return renderHtml(report, await Promise.all(groups));
}

async function chosenPlots(analysis: Analysis, notice: (text: string) => void): Promise<PlotGroup['plots']> {
  const { missingCharts, plotGroups } = await import('./charts/index.js');
  const groups = plotGroups(analysis);
  const missing = missingCharts(analysis, groups);
  if (groups.length === 0)
    throw new UserError(['No such chart applies to this result.', ...missing].join(' '), 'another --chart');
  [...missing, ...groups.flatMap(({ leftOut }) => leftOut)].forEach(notice);
  return groups.flatMap(({ plots }) => plots);
}

async function pdfFiles(
  plots: PlotGroup['plots'],
  font: string | undefined,
  notice: (text: string) => void,
): Promise<Rendering[]> {
  const { drawPdf } = await import('./drawing/pdf.js');
  const replaced = new Set<string>();
  const files: Rendering[] = [];
  for (const plot of plots)
    files.push({ name: plot.name, format: 'pdf', contents: await drawPdf(plot, replaced, font) });
  if (replaced.size > 0) {
    notice(
      `Some characters of ${listed(
        [...replaced].map((name) => `"${name}"`),
        4,
      )} cannot be drawn in the PDF, and are ` +
        'written as code points. Give --font FILE with a font that has them, use an alias, or save as SVG.',
    );
  }
  return files;
}

/** A figure has no caption drawn in, so its author is told what the caption must say. Its metadata has the notices. */
async function figureFiles(
  analysis: Analysis,
  notices: string[],
  format: Format,
  { font }: RenderOptions,
  notice: (text: string) => void,
): Promise<Rendering[]> {
  const chosen = await chosenPlots(analysis, notice);
  const plots = chosen.map((plot) => ({ ...plot, caption: [...plot.caption, ...notices] }));
  for (const mark of namedMarks(analysis.layout.runs)) notice(`For the caption: ${mark}`);
  if (format === 'pdf') return pdfFiles(plots, font, notice);
  const { drawSvg } = await import('./drawing/svg.js');
  return Promise.all(plots.map(async (plot) => ({ name: plot.name, format, contents: `${await drawSvg(plot)}\n` })));
}

/**
 * Gives one document, one file for each table or chart, or a LaTeX document with its figures. If the format has no
 * place for warnings, they are passed to `notice`.
 */
export async function render(result: JoinedResult, format: Format, options: RenderOptions = {}): Promise<Rendering[]> {
  const notice = (text: string): void => options.notice?.(oneLine(text));
  const isForPaper = ['latex', 'svg', 'pdf'].includes(format);
  const { report: whole, analysis } = await analysedReport(isForPaper ? withProgramNames(result) : result);
  if (!analysis) throw new UserError('No run of this result ended.', 'a result with at least one run');
  const unnamed = format === 'csv' ? ['runs'] : format === 'latex' && options.withFigures ? [] : undefined;
  const report = withTables(whole, analysis, options.tables ?? unnamed);
  if (format === 'md') return [{ name: '', format, contents: renderMarkdown(report) }];
  if (format === 'html') return [{ name: '', format, contents: await renderPage(report, analysis) }];
  [...keptApart(analysis), ...report.warnings].forEach(notice);
  const { notices = [] } = report;
  if (format === 'csv')
    return report.tables.map((table, at) => ({
      name: `${table.name}-${at + 1}`,
      format,
      contents: renderCsv(table, notices),
    }));
  if (format !== 'latex') return figureFiles(analysis, notices, format, options, notice);
  const plots = options.withFigures ? await chosenPlots(analysis, notice) : [];
  const figures = plots.length > 0 ? await pdfFiles(plots, options.font, notice) : [];
  return [{ name: '', format, contents: renderLatex(report, plots) }, ...figures];
}
