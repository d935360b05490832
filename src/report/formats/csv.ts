import { distinct } from '../../core/support/collections.js';
import { csvCell } from '../../core/support/csv-cell.js';
import { type Cell, type Table, WORSE, withoutDirectionControls } from '../model.js';

/** Twelve digits are more than any figure has, and hide the rounding error of percentages. */
function figure(value: number | null = null): string {
  return value === null ? '' : String(Number(value.toPrecision(12)));
}

/**
 * Every row has the same columns. A ± gets its own column, and `Notes` holds the row's footnotes and the caption. The
 * first row's also holds the runs' `notices`.
 */
export function renderCsv({ columns, rows, caption }: Table, notices: string[] = []): string {
  const hasSpread = columns.map((_, at) => rows.some((row) => row[at].spread !== undefined));
  const line = (fields: string[][], notes: string): string => {
    const part = (appended: boolean): string[] => fields.filter((_, at) => !columns[at].appended !== appended).flat();
    return `${[...part(false), notes, ...part(true)].map(withoutDirectionControls).map(csvCell).join(',')}\n`;
  };
  const headings = columns.map(({ text, csv = text }, at) => (hasSpread[at] ? [csv, `${csv} +/-`] : [csv]));
  const fields = (cell: Cell, at: number): string[] => [
    cell.value === undefined ? cell.text : figure(cell.value),
    ...(hasSpread[at] ? [figure(cell.spread)] : []),
  ];
  const columnNotes = columns.flatMap(({ text, notes = [] }) => notes.map((note) => `${text}: ${note}`));
  const worse = (row: Cell[]): string[] =>
    row.flatMap(({ isWorse }, at) => (isWorse ? `${columns[at].text} ${WORSE}.` : []));
  const notes = (row: Cell[], at: number): string =>
    distinct([
      ...row.flatMap((cell) => cell.notes ?? []),
      ...worse(row),
      ...columnNotes,
      ...caption,
      ...(at === 0 ? notices : []),
    ]).join(' ');
  return line(headings, 'Notes') + rows.map((row, at) => line(row.map(fields), notes(row, at))).join('');
}
