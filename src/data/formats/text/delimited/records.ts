import Papa from 'papaparse';
import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';

/** One row of delimited text, as papaparse splits it. */
export interface Fields {
  cells: string[];
  lines: number;
  quotes?: 'unclosed' | 'misplaced';
}

/** When blanks are the delimiter, empty fields are dropped. A quoted empty field gets a blank, so that it is kept. */
function keepingEmptyQuotes(text: string): string {
  if (!text.includes('""')) return text;
  return text.replace(/(?<![^ \n])"[^"]*(?:""[^"]*)*"/g, (field) => (field === '""' ? '" "' : field));
}

/** Removes blanks before an opening quote, since papaparse recognises one only directly after the delimiter. */
function withoutPadding(text: string, delimiter: string): string {
  if (delimiter === ' ') return keepingEmptyQuotes(text.replaceAll('\t', ' '));
  if (!text.includes(' "')) return text;
  return text.replace(/(?<! ) +"/g, (padded, at: number) =>
    at === 0 || text[at - 1] === '\n' || text.endsWith(delimiter, at) ? '"' : padded,
  );
}

function countLines(cells: string[]): number {
  return cells.reduce((lines, cell) => (cell.includes('\n') ? lines + cell.split('\n').length - 1 : lines), 1);
}

/** How many fields a row has, and whether the text is the last that there is. */
export interface RowShape {
  fields: number;
  isLast?: boolean;
}

const OPEN_FIELD = /^ *"[^"]*(?:""[^"]*)*$/;
const QUOTED_FIELD = /^ *"[^"]*(?:""[^"]*)*" *$/;
const hasStrayQuote = (field: string): boolean => /^ *"/.test(field) && !QUOTED_FIELD.test(field);

/**
 * Many programs write tab-separated text without any quoting, so a field may simply start with a quote. That is taken
 * to be so where its line is a whole row as it stands and, if the quote stays open, the next line is one too.
 * Such fields are put in proper quotes here.
 */
function quotingStrayQuotes(text: string, { fields, isLast = false }: RowShape): string {
  const lines = text.split('\n');
  function isFollowedByRow(at: number): boolean {
    let next = at + 1;
    while (lines[next]?.trim() === '') next++;
    return next < lines.length ? fits(lines[next].split('\t'), fields) : isLast;
  }
  let isInside = false;
  for (const [at, line] of lines.entries()) {
    if (!line.includes('"')) continue;
    const cells = line.split('\t');
    if (!isInside && !cells.some(hasStrayQuote)) continue;
    if (!isInside && fits(cells, fields) && (!cells.some((cell) => OPEN_FIELD.test(cell)) || isFollowedByRow(at))) {
      lines[at] = cells.map((cell) => (hasStrayQuote(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join('\t');
    } else if (line.split('"').length % 2 === 0) isInside = !isInside;
  }
  return lines.join('\n');
}

/** Calls `visit` with each row of a text from `textOf`, empty ones too, until it returns false. */
export function splitRows(text: string, delimiter: string, shape: RowShape, visit: (fields: Fields) => boolean): void {
  const hasQuotes = text.includes('"');
  const lines = hasQuotes && delimiter === '\t' ? quotingStrayQuotes(text.slice(0, -1), shape) : text.slice(0, -1);
  Papa.parse<string[]>(withoutPadding(lines, delimiter) || ' ', {
    delimiter,
    newline: '\n',
    step({ data, errors }, parser) {
      const cells = (delimiter === ' ' ? data.filter((cell) => cell !== '') : data).map((cell) => cell.trim());
      const fields: Fields = { cells, lines: hasQuotes ? countLines(data) : 1 };
      if (errors.length > 0) fields.quotes = errors[0].code === 'MissingQuotes' ? 'unclosed' : 'misplaced';
      if (!visit(fields)) parser.abort();
    },
  });
}

export const isEmpty = (cells: Cell[]): boolean => cells.every((cell) => cell === '');

/** Empty fields after the last column are allowed. */
export function fits(cells: Cell[], columns: number): boolean {
  return cells.length === columns || (cells.length > columns && isEmpty(cells.slice(columns)));
}

export function ragged(fields: number, columns: number): RowFault {
  return new RowFault(
    `the row has ${fields} ${fields === 1 ? 'field' : 'fields'} where ${columns} are expected.`,
    fields < columns
      ? 'complete or remove the row; if it is the last, the file may be cut off'
      : 'put quotes around fields that contain the delimiter, or name it with --delimiter; a column that is added needs a header line above its first row',
  );
}

export function badQuotes(kind: Fields['quotes']): RowFault {
  const problem =
    kind === 'unclosed' ? 'a quote opens here and is never closed.' : 'a quoted field goes on after its closing quote.';
  return new RowFault(problem, 'close the field with a quote, and write a quote inside it twice');
}
