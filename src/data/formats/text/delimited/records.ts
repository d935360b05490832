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

/** Calls `visit` with each row of a text from `textOf`, empty ones too, until it returns false. */
export function splitRows(text: string, delimiter: string, visit: (fields: Fields) => boolean): void {
  const hasQuotes = text.includes('"');
  Papa.parse<string[]>(withoutPadding(text.slice(0, -1), delimiter) || ' ', {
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
      : 'put quotes around fields that contain the delimiter, or name it with --delimiter; a last column that starts empty needs a header',
  );
}

export function badQuotes(kind: Fields['quotes']): RowFault {
  const problem =
    kind === 'unclosed' ? 'a quote opens here and is never closed.' : 'a quoted field goes on after its closing quote.';
  return new RowFault(problem, 'close the field with a quote, and write a quote inside it twice');
}
