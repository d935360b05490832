/** Cuts a report down to about one screen, for the terminal. */
import type { Result } from '../core/result.js';
import type { Analysis } from './analysis/analysis.js';
import { failureWarnings } from './build.js';
import { columnWidths, panelsOf } from './formats/panels.js';
import { type Cell, footnotes, type Report, type Table } from './model.js';
import { counted } from './numbers.js';
import { warningsOf } from './prose/warnings.js';
import { briefRecipe } from './recipe/index.js';

const MOST_ROWS = { first: 20, ranks: 5 };
const [MOST_STREAM_FACTS, MOST_FAILURES, MOST_CLAUSES] = [3, 5, 2];

function firstRows(table: Table, most: number): Table {
  if (table.rows.length <= most) return table;
  const note = `The saved report has ${counted(table.rows.length - most, 'more row')}.`;
  return { ...table, rows: table.rows.slice(0, most), caption: [note, ...table.caption] };
}

/**
 * Drops the columns of counts that are all zero, such as unused pseudo-labels. Scores have a % in their heading, and
 * stay.
 */
function withoutZeroCounts(table: Table): Table {
  const isKept = table.columns.map(
    ({ text }, at) => text.includes('%') || table.rows.some((row) => row[at].value !== 0),
  );
  const kept = <T>(row: T[]): T[] => row.filter((_, at) => isKept[at]);
  return { ...table, columns: kept(table.columns), rows: table.rows.map(kept) };
}

/** Drops the ± of an overview that is too wide for the terminal, as a second panel would double its lines. */
function narrowed(table: Table, width: number): Table {
  if (panelsOf(table, columnWidths(table), width).length === 1) return table;
  const plain = (cell: Cell): Cell =>
    cell.spread === undefined ? cell : { ...cell, text: cell.text.replace(/ ± \S+/, '') };
  const title = table.title.replace(/ ± (95% CI|SD over \w+)/, '');
  const note = title === table.title ? [] : ['The ± does not fit here, and is in the saved report.'];
  return { ...table, title, caption: [...note, ...table.caption], rows: table.rows.map((row) => row.map(plain)) };
}

/** The ranks are printed after the overview, so they do not repeat its caption and footnotes. */
function ranksAfter(ranks: Table, overview: Table): Table {
  const said = footnotes(overview);
  const columns = ranks.columns.map((column) => ({
    ...column,
    notes: column.notes?.filter((note) => !said.includes(note)),
  }));
  return { ...ranks, columns, caption: ranks.caption.filter((sentence) => sentence.includes('left out')) };
}

function briefTables({ tables }: Report, width: number): Table[] {
  const [overview, results] = ['overview', 'results'].map((wanted) => tables.find(({ name }) => name === wanted));
  const ranks = tables.find(({ name, subject }) => name === 'average-ranks' && subject === overview?.subject);
  if (!overview) return results ? [firstRows(withoutZeroCounts(results), MOST_ROWS.first)] : [];
  return [
    narrowed(
      firstRows(
        { ...overview, rows: overview.rows.slice(0, overview.rows.length - (overview.footRows ?? 0)) },
        MOST_ROWS.first,
      ),
      width,
    ),
    ...(ranks ? [firstRows(ranksAfter(ranks, overview), MOST_ROWS.ranks)] : []),
  ];
}

export function briefReport(
  result: Result,
  { report, analysis }: { report: Report; analysis?: Analysis },
  width: number,
  saved?: { json: string; markdown: string },
): Report {
  const failures = failureWarnings(result);
  const more = failures.length - MOST_FAILURES;
  const warnings = [
    ...failures.slice(0, MOST_FAILURES),
    ...(more > 0 ? [`The saved report names ${counted(more, 'more failure')}.`] : []),
  ];
  if (!analysis) return { ...report, warnings };
  return {
    ...report,
    facts: report.facts.length > MOST_STREAM_FACTS ? [] : report.facts,
    tables: briefTables(report, width),
    warnings: [...warnings, ...warningsOf(analysis, MOST_CLAUSES)],
    recipe: briefRecipe(result, saved),
  };
}
