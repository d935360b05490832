import { sum } from '../../../../core/support/arrays.js';
import type { UserError } from '../../../../core/support/errors.js';
import { faultAt } from '../../../table/cells/fault.js';
import type { SourceStart } from '../../../table/columns/row-source.js';
import { checkColumns } from '../../../table/limits.js';
import type { ReadOptions } from '../../../table/reading.js';
import { quoted } from '../../../wording.js';
import type { Head } from '../head.js';
import type { TextStart } from '../parsing/syntax.js';
import { detectDelimiter, detectNumbers, namedDelimiter, rowsOf, usualLength } from './dialect.js';
import { addRowNamesHeading, findTop, firstMisfit, type Top } from './header.js';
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

export function describeDelimited(name: string, head: Head, options: ReadOptions): TextStart {
  const delimiter = options.delimiter === undefined ? detectDelimiter(head.text) : namedDelimiter(options.delimiter);
  const all = rowsOf(head.text, delimiter);
  const bad = all.findIndex(({ quotes }) => quotes);
  const records = bad < 0 ? all : all.slice(0, bad);
  const rows = records.map(({ cells }) => cells);
  const linesBefore = (row: number): number => sum(records.slice(0, row).map(({ lines }) => lines));
  const errorAt = (row: number, fault: Parameters<typeof faultAt>[1]): UserError =>
    faultAt(`${name}, line ${linesBefore(row) + 1}`, fault);

  const columns = countColumns(rows);
  checkColumns(name, columns);
  const hasRowNames = addRowNamesHeading(rows, columns, options);
  const top = findTop(rows, columns, options);
  const start = head.after(linesBefore(top.data));
  const misfit = firstMisfit(rows, columns, top);
  if (misfit >= 0) throw errorAt(misfit, ragged(rows[misfit].length, columns));
  const sample = rows.slice(top.data).filter((cells) => fits(cells, columns) && !isEmpty(cells));
  if (sample.length === 0) {
    const other = rows.findIndex((cells, at) => at >= top.data && !isEmpty(cells));
    if (other >= 0) throw errorAt(other, ragged(rows[other].length, columns));
    if (bad >= 0) throw errorAt(bad, badQuotes(all[bad].quotes));
  }

  const header = top.header === undefined ? undefined : rows[top.header]?.slice(0, columns);
  const names = header?.map((cell, column) => (column === 0 ? cell.replace(/^#\s*(?=\S)/, '') : cell));
  const source: SourceStart = {
    name,
    names: names ?? new Array(columns).fill(''),
    header: header !== undefined,
    declarations: hasRowNames ? ['index'] : undefined,
    sample,
    numbers: detectNumbers(sample, delimiter),
    notices: skippedNotice(name, rows, top),
  };
  return { source, syntax: { format: 'delimited', delimiter, header }, start };
}
