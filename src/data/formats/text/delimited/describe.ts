import { sum } from '../../../../core/support/arrays.js';
import type { UserError } from '../../../../core/support/errors.js';
import { isBlank, isNumeric } from '../../../table/cells/cells.js';
import { type Fault, faultAt } from '../../../table/cells/fault.js';
import { nameFinder } from '../../../table/columns/names.js';
import type { SourceStart } from '../../../table/columns/row-source.js';
import { checkColumns } from '../../../table/limits.js';
import { quoted } from '../../../wording.js';
import type { Head } from '../head.js';
import { labelHasNoColumn, withoutLabelLines } from '../label-lines.js';
import type { DelimitedSyntax, TextOptions, TextStart } from '../parsing/syntax.js';
import { detectDelimiter, detectNumbers, namedDelimiter, rowsOf, usualLength } from './dialect.js';
import { addRowNamesHeading, findTop, firstMisfit, type Top } from './header.js';
import { HeaderFinder, namesIn } from './other-lines.js';
import { badQuotes, fits, isEmpty, ragged } from './records.js';

/** Columns at the end that have neither a name nor a value come from a delimiter after each row. */
function countColumns(rows: string[][]): number {
  const used = rows.filter((cells) => !isEmpty(cells));
  const uncommented = used.filter((cells) => !cells[0].startsWith('#'));
  const length = usualLength(uncommented.length > 0 ? uncommented : used);
  const ends = used.map((cells) => cells.findLastIndex((cell) => cell !== '') + 1);
  return ends.reduce((most, end, at) => (end <= length && used[at].length > 1 ? Math.max(most, end) : most), 1);
}

function skippedNotice(name: string, rows: string[][], { header, data }: Top): string[] {
  const skipped = rows
    .slice(0, data)
    .filter((cells, at) => at !== header && !isEmpty(cells) && !/^(#|sep=)/.test(cells[0]));
  if (skipped.length === 0) return [];
  const first = quoted(skipped[0].filter((cell) => cell !== '').join(' '));
  return [
    `Skipped ${skipped.length === 1 ? 'a line' : `${skipped.length} lines`} above the rows of ${name}: ${first}.`,
  ];
}

/** How far down a header is looked for. */
const TOP_ROWS = 25;

/** Where the first header with another number of columns is. Rows below it must not decide how many columns there are. */
function nextHeader(rows: string[][]): number | undefined {
  for (const [at, cells] of rows.slice(0, TOP_ROWS).entries()) {
    if (cells.length < 2 || cells.some(isNumeric)) continue;
    const finder = new HeaderFinder(cells);
    const next = rows.findIndex(
      (other, below) => below > at && other.length !== cells.length && finder.kindOf(other) === 'other',
    );
    if (next > at + 1) return next;
  }
  return undefined;
}

/** Where the rows of a live stream first get longer. */
function firstLongerRow(rows: string[][]): number | undefined {
  const at = rows.findIndex((cells, row) => {
    const width = rows[row - 1]?.length;
    const isSteady = width > 1 && rows[row - 2]?.length === width && rows[row - 1].some(isNumeric);
    return isSteady && cells.length > width && !fits(cells, width) && cells.some(isNumeric);
  });
  return at < 0 ? undefined : at;
}

/** Whether a line is `id,label`. That takes --id, and rows of more than two fields. */
function pairTest(rows: string[][], { id }: TextOptions): (cells: string[]) => boolean {
  const mayHavePairs = id !== undefined && rows.some((cells) => cells.length > 2 && !fits(cells, 2));
  return (cells) => mayHavePairs && cells.length === 2;
}

/** The rows that have the columns of a header, up to the first header with other columns. */
function sampleOf(rows: string[][], columns: number, header?: string[]): { sample: string[][]; headers: number } {
  const finder = header && new HeaderFinder(header);
  const kinds = rows.map((cells) => finder?.kindOf(cells));
  const isRow = (cells: string[], at: number): boolean =>
    !kinds[at] && fits(cells, columns) && !isEmpty(cells) && !/^#+\s/.test(cells[0]);
  const end = kinds.includes('other') ? kinds.indexOf('other') : rows.length;
  return { sample: rows.slice(0, end).filter(isRow), headers: kinds.filter(Boolean).length };
}

/** Labels that come only on lines of their own have no column. If they are expected, one is added, which no field fills. */
function withLabelColumn(text: TextStart, { target, known }: TextOptions): TextStart {
  const { source, syntax } = text;
  const label = target ?? known?.target;
  if (label === undefined || !source.header || source.names.length < 3) return text;
  if (/^(first|last|\d+)$/i.test(label) || nameFinder(source.names)(label) !== undefined) return text;
  const sample = source.sample.map((cells) => [...cells.slice(0, source.names.length), '']);
  const notice = `${source.name} has no column ${quoted(label)}, so its labels come only from lines with an id and a label.`;
  return {
    ...text,
    source: { ...source, names: [...source.names, label], sample, notices: [...source.notices, notice] },
    syntax: { ...(syntax as DelimitedSyntax), fields: [...source.names.keys()] },
  };
}

/** If every row has a value in every column, none of them can hold the labels that come on lines of their own. */
function checkLabelHasColumn({ name, sample }: SourceStart, { target, known, labelsFrom }: TextOptions): void {
  if ((target ?? known ?? labelsFrom) !== undefined || sample.length === 0) return;
  if (!sample.some((cells) => cells.some(isBlank))) throw labelHasNoColumn(name);
}

export function describeDelimited(name: string, head: Head, options: TextOptions): TextStart {
  const delimiter = options.delimiter === undefined ? detectDelimiter(head.text) : namedDelimiter(options.delimiter);
  const all = rowsOf(head.text, delimiter);
  const bad = all.findIndex(({ quotes }) => quotes);
  const records = (bad < 0 ? all : all.slice(0, bad)).map(({ cells }) => cells);
  const linesBefore = (row: number): number => sum(all.slice(0, row).map(({ lines }) => lines));
  const errorAt = (row: number, fault: Fault): UserError => faultAt(head.placeOf(linesBefore(row)), fault);

  const section = records.slice(0, nextHeader(records));
  const isPair = pairTest(section, options);
  const unpaired = section.map((cells) => (isPair(cells) ? [''] : cells));
  const rows = unpaired.slice(0, options.isWarmup ? firstLongerRow(unpaired) : undefined);
  const columns = countColumns(rows);
  checkColumns(name, columns);
  const hasRowNames = addRowNamesHeading(rows, columns, options);
  const top = findTop(rows, columns, options);
  const misfit = firstMisfit(rows, columns, top);
  if (misfit >= 0) throw errorAt(misfit, ragged(rows[misfit].length, columns));
  const header = top.header === undefined ? undefined : rows[top.header]?.slice(0, columns);
  const { sample, headers } = sampleOf(rows.slice(top.data), columns, header);
  if (sample.length === 0 && headers === 0) {
    const other = rows.findIndex((cells, at) => at >= top.data && !isEmpty(cells) && !cells[0].startsWith('#'));
    if (other >= 0) throw errorAt(other, ragged(rows[other].length, columns));
    if (bad >= 0) throw errorAt(bad, badQuotes(all[bad].quotes));
  }

  const source: SourceStart = {
    name,
    names: new Array(columns).fill(''),
    header: header !== undefined,
    declarations: hasRowNames ? ['index'] : undefined,
    sample,
    numbers: detectNumbers(sample, delimiter),
    notices: skippedNotice(name, rows, top),
  };
  Object.assign(source.names, namesIn(header ?? []));
  // Only the rows of an earlier run can have their labels above the first row.
  const firstPair = options.known || !header ? section.findIndex(isPair) : -1;
  const first = firstPair < 0 ? top.data : Math.min(firstPair, top.data);
  const pairs = section.slice(first).filter(isPair).length;
  const text: TextStart = {
    source,
    syntax: { format: 'delimited', delimiter, header },
    start: head.after(linesBefore(first)),
    otherLines: pairs + headers + (first < top.data && header ? 1 : 0),
    isAll: head.whole && pairs + headers === 0 && section.length === all.length,
  };
  if (pairs > 0) checkLabelHasColumn(source, options);
  const declaresClasses = [options.known, options.classes, options.positive, options.negative].some(Boolean);
  const expectsPairs = pairs > 0 || (options.id !== undefined && options.isWarmup && declaresClasses);
  return withoutLabelLines(expectsPairs ? withLabelColumn(text, options) : text, options);
}

/** The rows below a later header with other columns. `below` is their first lines. */
export function describeSection(
  earlier: TextStart,
  header: string[],
  below: string,
  options: TextOptions,
): Omit<TextStart, 'start'> {
  const { delimiter, fields } = earlier.syntax as DelimitedSyntax;
  const names = namesIn(header);
  const rows = rowsOf(below, delimiter).flatMap(({ cells, quotes }) => (quotes ? [] : [cells]));
  const { sample } = sampleOf(rows, names.length, names);
  const numbers = sample.length > 0 ? detectNumbers(sample, delimiter) : earlier.source.numbers;
  const text: TextStart = {
    start: earlier.start,
    source: { name: earlier.source.name, names, header: true, sample, numbers, notices: [] },
    syntax: { format: 'delimited', delimiter, header },
  };
  return withoutLabelLines(fields ? withLabelColumn(text, options) : text, options);
}
