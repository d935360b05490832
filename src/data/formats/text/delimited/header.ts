import { isBlank, isNumeric } from '../../../table/cells/cells.js';
import { amountIn, isSign } from '../../../table/cells/units.js';
import { neededBy } from '../../../table/columns/known.js';
import { nameFinder } from '../../../table/columns/names.js';
import type { TextOptions } from '../parsing/syntax.js';
import { HeaderFinder, isSpreadsheetMark } from './other-lines.js';
import { fits, isEmpty } from './records.js';

const COMPARED_ROWS = 20;
/** In a shorter file, it is normal for a label to occur only once. */
const FEWEST_USUAL_ROWS = 10;
const LABEL_HEADING = /^(class|label|target|outcome|category|response)(es|s)?$/i;
const isCommented = (cell: string): boolean => /^(#|%|\/\/|```)/.test(cell) && !isSpreadsheetMark(cell);

/** Where the header is, and where the data begins. */
export interface Top {
  /** The index of the header among the rows, if there is one. */
  header: number | undefined;
  /** The index of the first row of data. */
  data: number;
}

const filled = (cells: string[]): number => cells.filter((cell) => cell !== '').length;

const isQuantity = (cell: string): boolean => isNumeric(cell) || isSign(amountIn(cell)?.unit ?? '');

/** How a row compares with those below it. */
function compare(row: string[], below: string[][], options: TextOptions) {
  const isAbsent = (cell: string): boolean =>
    isBlank(cell) || isSpreadsheetMark(cell) || /^#\d*$/.test(cell) || options.missing?.includes(cell) === true;
  const found = { numbers: 0, wordsOverNumbers: 0, newTexts: 0, repeatedTexts: 0 };
  const near = below.slice(0, COMPARED_ROWS);
  row.forEach((cell, column) => {
    if (isAbsent(cell)) return;
    const values = near.map((cells) => cells[column]).filter((value) => !isAbsent(value));
    if (isNumeric(cell) || (isQuantity(cell) && !values.every(isNumeric))) found.numbers++;
    else if (values.length > 0 && 2 * values.filter(isQuantity).length >= values.length) found.wordsOverNumbers++;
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
  if (below.length < 3) return false;
  if (below.some((other) => other[last] === row[last])) {
    const holdsFractions = (column: number): boolean =>
      below.slice(0, COMPARED_ROWS).every((other) => /\.\d*[1-9]/.test(other[column]));
    return cells[cells.length - 1] === String(cells.length - 1) && holdsFractions(last - 1) && holdsFractions(last - 2);
  }
  return cells.length > 3 || !isNumeric(row[last]);
}

/** Whether a flag names a column by a word of this row. */
function isNamedByFlags(row: string[], { target, time, labelTime, id }: TextOptions): boolean {
  const names = [target, time, labelTime, id].filter((name) => name !== undefined && !/^(first|last|\d+)$/i.test(name));
  return names.some((name) => row.includes(name as string));
}

/**
 * Detects a header of numbers, such as wavelengths or years. Its label occurs in no other row. That is also true of
 * a rare class, so the row must differ from the data in a second way too.
 */
function isNumericHeader(row: string[], below: string[][], { target = 'last' }: TextOptions): boolean {
  const column = target === 'first' ? 0 : /^\d+$/.test(target) ? Number(target) - 1 : row.length - 1;
  const labels = below.map((cells) => cells[column]);
  const label = row[column] ?? '';
  if (isBlank(label) || new Set(row).size < row.length || labels.includes(label)) return false;
  if (LABEL_HEADING.test(label) && below.length > 1) return true;
  if (below.length < FEWEST_USUAL_ROWS || new Set(labels).size > below.length / 4) return false;
  if (labels.some((other) => Number(other) === Number(label))) return false;
  if (label === 'y') return true;
  const others = [...row.keys()].filter((at) => at !== column && isNumeric(row[at]));
  const steps = (cells: string[]): number[] =>
    others.slice(1).map((at, before) => Number(cells[at]) - Number(cells[others[before]]));
  const isSeries = (cells: string[]): boolean => [1, -1].some((sign) => steps(cells).every((step) => sign * step > 0));
  const isEven = steps(row).every((step, _, [first]) => Math.abs(step - first) < 0.1 * Math.abs(first));
  const isOutside = (at: number): boolean =>
    [1, -1].some((sign) => below.every((cells) => !(sign * (Number(cells[at]) - Number(row[at])) >= 0)));
  if (others.length > 0 && others.every((at) => Number.isFinite(Number(row[at])) && isOutside(at))) return true;
  const isWholeAndRising = others.every((at) => /^\d+$/.test(row[at])) && steps(row).every((step) => step > 0);
  const otherLabelsRecur = labels.every((other) => labels.indexOf(other) !== labels.lastIndexOf(other));
  if (
    others.length >= 2 &&
    others.length === row.length - 1 &&
    !isNumeric(label) &&
    isWholeAndRising &&
    otherLabelsRecur
  ) {
    return !below.slice(0, COMPARED_ROWS).every(isSeries) || others.length === 2;
  }
  return (
    others.length >= 3 &&
    isSeries(row) &&
    (isEven || others.length >= 6) &&
    !below.slice(0, COMPARED_ROWS).every(isSeries)
  );
}

function looksLikeHeader(row: string[], below: string[][], options: TextOptions): boolean {
  if (options.headings && new HeaderFinder(options.headings).kindOf(row)) return true;
  const modelNames = options.known && neededBy(options.known);
  const find = nameFinder(modelNames ?? []);
  if (modelNames && row.some((cell) => !isNumeric(cell) && find(cell) !== undefined)) return true;
  if (modelNames?.every((name) => row.includes(name))) return true;
  if (countsColumns(row, below) || isNamedByFlags(row, options)) return true;
  const { numbers, wordsOverNumbers, newTexts, repeatedTexts } = compare(row, below, options);
  if (
    numbers > 0 &&
    !modelNames &&
    !options.headings &&
    options.labelsFrom === undefined &&
    isNumericHeader(row, below, options)
  )
    return true;
  if (wordsOverNumbers === 0) return !modelNames && !options.headings && numbers === 0 && newTexts > repeatedTexts;
  return numbers === 0 || (repeatedTexts === 0 && wordsOverNumbers + newTexts >= Math.min(2, numbers));
}

/**
 * R's write.table gives no heading to the row names, so its header is one field short. If `rows` have such a header,
 * this adds the heading and returns true.
 */
export function addRowNamesHeading(rows: string[][], columns: number, options: TextOptions): boolean {
  const first = rows.findIndex((cells) => fits(cells, columns) && !isEmpty(cells) && !isCommented(cells[0]));
  const above = rows[first - 1];
  if (options.header === false || columns < 3 || above?.length !== columns - 1 || isCommented(above[0])) return false;
  const below = rows.slice(first).filter((cells) => fits(cells, columns) && !isEmpty(cells));
  const names = new Set(below.map(([name]) => name));
  if (names.size < below.length || below.some(([name]) => isNumeric(name) && !/^\d+(\.\d)?$/.test(name))) return false;
  const values = below.map((cells) => cells.slice(1, columns));
  if (filled(above) < above.length || looksLikeHeader(values[0], values.slice(1), options)) return false;
  if (!(options.header ?? looksLikeHeader(above, values, options))) return false;
  above.unshift('row names');
  return true;
}

/** Finds the header and the first row of data below any titles, comments, group names and units. */
export function findTop(rows: string[][], columns: number, options: TextOptions): Top {
  const full = [...rows.keys()].filter((at) => fits(rows[at], columns) && !isEmpty(rows[at]));
  const cellsAt = (at: number): string[] => rows[at].slice(0, columns);
  const below = (at: number): string[][] => full.filter((other) => other > at).map(cellsAt);
  const isHeader = (at?: number): boolean => at !== undefined && looksLikeHeader(cellsAt(at), below(at), options);
  const isTitle = (cells: string[]): boolean =>
    isCommented(cells[0]) || (columns > 1 && filled(cells) === 1 && !isBlank(cells[0]) && !isNumeric(cells[0]));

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
    if (isEmpty(cells) || fits(cells, columns) || isCommented(cells[0]) || /^sep=/i.test(cells[0])) return false;
    if (header !== undefined) return at > header;
    return filled(cells) > 1 ? !cells[0].startsWith('|') : isNumeric(cells[0]);
  });
}
