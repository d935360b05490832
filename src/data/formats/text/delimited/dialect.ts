import { UserError } from '../../../../core/support/errors.js';
import { isNumeric, type NumberStyle, numberIn, PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { amountIn, isSign } from '../../../table/cells/units.js';
import { type Fields, isEmpty, splitRows } from './records.js';

/** In order of preference. */
const DELIMITERS = ['\t', ';', '|', ',', ' '];
const DELIMITER_NAMES = new Map(
  Object.entries({ tab: '\t', '\\t': '\t', space: ' ', comma: ',', semicolon: ';', pipe: '|' }),
);
const COMPARED_LINES = 100;
const COMPARED_COLUMNS = 50;

export function namedDelimiter(text: string): string {
  const delimiter = DELIMITER_NAMES.get(text.toLowerCase()) ?? text;
  if (/^[^"\r\n]+$/.test(delimiter)) return delimiter;
  throw new UserError(`--delimiter cannot be ${JSON.stringify(text)}.`, "a character such as ';', or tab, or space");
}

export function rowsOf(text: string, delimiter: string): Fields[] {
  const rows: Fields[] = [];
  const width = delimiter === '\t' ? usualLength(text.split('\n').map((line) => line.split('\t'))) : 0;
  splitRows(text, delimiter, { fields: width, isLast: true }, (fields) => rows.push(fields) > 0);
  return rows;
}

/** The commonest number of fields. The earlier wins a tie, but a single field never does. */
export function usualLength(rows: string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + (length > 1 ? 1 : 0.25));
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [0, 0])[0];
}

/** High when the rows have one number of fields, and many of those are numbers. */
function plausibility(text: string, delimiter: string): number {
  const rows = rowsOf(text, delimiter)
    .filter(({ cells }) => !isEmpty(cells) && !cells[0].startsWith('#'))
    .map(({ cells, quotes }) => (quotes ? [] : cells));
  const length = usualLength(rows);
  if (length < 2) return 0;
  const usual = rows.filter((cells) => cells.length === length);
  const cells = usual.flatMap((row) => row.slice(0, COMPARED_COLUMNS));
  return (
    usual.length / rows.length +
    cells.filter((cell) => isNumeric(cell) || isSign(amountIn(cell)?.unit ?? '')).length / cells.length
  );
}

/** Whether a field between tabs is a run of numbers, which shows that blanks separate columns too. */
function hasNumbersBetweenBlanks(text: string): boolean {
  const wordsOfFields = text.split(/[\t\n]/).map((field) => field.trim().split(/ +/));
  return wordsOfFields.some((words) => words.filter(isNumeric).length > 1);
}

export function detectDelimiter(text: string): string {
  const hint = /^"?sep=(.)"?\n/i.exec(text);
  if (hint) return hint[1];
  const lines = text.split('\n');
  const first = Math.max(
    0,
    lines.findIndex((line) => !/^(#[\s#]|%|$)/.test(line)),
  );
  const compared = `${lines.slice(first, first + COMPARED_LINES).join('\n')}\n`;
  const scores = DELIMITERS.map((delimiter) => (compared.includes(delimiter) ? plausibility(compared, delimiter) : 0));
  const best = DELIMITERS[scores.indexOf(Math.max(...scores))];
  const splitsAll = (delimiter: string, at: number): boolean =>
    scores[at] >= 1 &&
    new Set(rowsOf(compared, delimiter).flatMap(({ cells }) => (isEmpty(cells) ? [] : cells.length))).size === 1;
  if (best === ' ' && scores[0] >= 0.9 && !hasNumbersBetweenBlanks(compared)) return '\t';
  // Blanks within the values must not win over a delimiter that also splits the header.
  if (best === ' ' && !/\s/.test(lines[first].trim())) return DELIMITERS.find(splitsAll) ?? best;
  return Math.max(...scores) > 0 ? best : ',';
}

/**
 * Takes the decimal mark from the numbers that can be read only one way. If there are none, "1,234" has a decimal
 * comma between semicolons, and is left to be an error elsewhere.
 */
export function detectNumbers(rows: string[][], delimiter: string): NumberStyle {
  const hasMark = (cell: string): boolean => /[.,]/.test(cell) && isNumeric(amountIn(cell)?.number ?? cell);
  if (delimiter !== ',' && !rows.some((cells) => cells.some(hasMark))) return { ...PLAIN_NUMBERS, undecided: true };
  if (!rows.some((cells) => cells.some((cell) => cell.includes(',')))) return PLAIN_NUMBERS;
  const votes = { point: 0, comma: 0, either: 0 };
  for (const text of rows.flat()) {
    const cell = isNumeric(text) ? text : (amountIn(text)?.number ?? '');
    const point = !Number.isNaN(numberIn(cell, { decimalMark: '.', grouped: true }));
    const comma = !Number.isNaN(numberIn(cell, { decimalMark: ',', grouped: true }));
    if (point !== comma) votes[point ? 'point' : 'comma']++;
    else if (point && cell.includes(',')) votes.either++;
  }
  if (votes.point === 0 && votes.comma === 0)
    return { decimalMark: delimiter === ';' && votes.either > 0 ? ',' : '.', grouped: false };
  return { decimalMark: votes.comma > votes.point ? ',' : '.', grouped: Math.min(votes.point, votes.comma) === 0 };
}
