import { isBlank, isNumeric } from '../../../table/cells/cells.js';
import { nameFinder } from '../../../table/columns/names.js';
import type { ReadOptions } from '../../../table/reading.js';
import { fits, isEmpty } from './records.js';

const COMPARED_ROWS = 20;
const COMMENT = /^(#|%|\/\/|```)/;

/** What stands above the rows. */
export interface Top {
  /** The index of the header among the rows, if there is one. */
  header: number | undefined;
  /** The index of the first row of data. */
  data: number;
}

const filled = (cells: string[]): number => cells.filter((cell) => cell !== '').length;

/** How a row compares with those below it. */
function compare(row: string[], below: string[][], options: ReadOptions) {
  const isAbsent = (cell: string): boolean => isBlank(cell) || options.missing?.includes(cell) === true;
  const found = { numbers: 0, wordsOverNumbers: 0, newTexts: 0, repeatedTexts: 0 };
  const near = below.slice(0, COMPARED_ROWS);
  row.forEach((cell, column) => {
    if (isAbsent(cell)) return;
    const values = near.map((cells) => cells[column]).filter((value) => !isAbsent(value));
    if (isNumeric(cell)) found.numbers++;
    else if (values.length > 0 && 2 * values.filter(isNumeric).length >= values.length) found.wordsOverNumbers++;
    else if (below.some((cells) => cells[column] === cell)) found.repeatedTexts++;
    else found.newTexts++;
  });
  return found;
}

/** pandas numbers the columns that have no name: 0,1,2,label. */
function countsColumns(row: string[], below: string[][]): boolean {
  const cells = row.slice(row[0] === '' ? 1 : 0);
  const last = row.length - 1;
  if (cells.length < 3 || !cells.slice(0, -1).every((cell, at) => cell === String(at))) return false;
  if (below.length < 3 || below.some((other) => other[last] === row[last])) return false;
  return cells.length > 3 || !isNumeric(row[last]);
}

function looksLikeHeader(row: string[], below: string[][], options: ReadOptions): boolean {
  const modelNames = options.known?.schema.features.map(({ name }) => name);
  const find = nameFinder(modelNames ?? []);
  if (modelNames && row.some((cell) => !isNumeric(cell) && find(cell) !== undefined)) return true;
  if (countsColumns(row, below)) return true;
  const { numbers, wordsOverNumbers, newTexts, repeatedTexts } = compare(row, below, options);
  if (wordsOverNumbers === 0) return !modelNames && numbers === 0 && newTexts > repeatedTexts;
  return numbers === 0 || (repeatedTexts === 0 && wordsOverNumbers + newTexts >= Math.min(2, numbers));
}

/** Finds the header and the first row of data below any titles, comments, group names and units. */
export function findTop(rows: string[][], columns: number, options: ReadOptions): Top {
  const full = [...rows.keys()].filter((at) => fits(rows[at], columns) && !isEmpty(rows[at]));
  const cellsAt = (at: number): string[] => rows[at].slice(0, columns);
  const below = (at: number): string[][] => full.filter((other) => other > at).map(cellsAt);
  const isHeader = (at?: number): boolean => at !== undefined && looksLikeHeader(cellsAt(at), below(at), options);
  const isTitle = (cells: string[]): boolean =>
    COMMENT.test(cells[0]) || (columns > 1 && filled(cells) === 1 && !isBlank(cells[0]) && !isNumeric(cells[0]));

  let first = 0;
  while (first < full.length - 1 && first < COMPARED_ROWS && isTitle(rows[full[first]])) first++;
  // Rows that only look like titles are data, unless a header follows them or the last of them is one.
  if (first > 0 && !isHeader(full[first])) first = isHeader(full[first - 1]) ? first - 1 : 0;
  const start = full[first] ?? rows.length;
  if (!(options.header ?? isHeader(full[first]))) return { header: undefined, data: start };

  const next = full[first + 1];
  const second = next === undefined ? undefined : compare(cellsAt(next), below(next), options);
  if (!second || second.wordsOverNumbers === 0 || second.numbers + second.repeatedTexts > 0) {
    return { header: start, data: start + 1 };
  }
  return { header: filled(rows[next]) > filled(rows[start]) ? next : start, data: next + 1 };
}

/** The first row above the data that is neither a title nor a comment, but data or a header of the wrong length. */
export function firstMisfit(rows: string[][], columns: number, { header, data }: Top): number {
  return rows.slice(0, data).findIndex((cells, at) => {
    if (isEmpty(cells) || fits(cells, columns) || COMMENT.test(cells[0]) || /^sep=/i.test(cells[0])) return false;
    if (header !== undefined) return at > header;
    return filled(cells) > 1 ? !cells[0].startsWith('|') : isNumeric(cells[0]);
  });
}
