import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import { quoted } from '../../../wording.js';
import { setOnce } from '../parsing/syntax.js';

const ARFF_TOKEN = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([,{}])|(%.*)|([^\s,{}%]+)/g;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** A word or quoted string, or one of the marks , { and }. A bare ? is NaN, since '?' in quotes is a value. */
export type ArffToken = Cell | { mark: string };

/** Blanks at the ends of quoted strings are dropped unless `padded`. */
export function arffTokens(line: string, padded = false): ArffToken[] {
  const tokens: ArffToken[] = [];
  for (const [, single, double, mark, comment, word] of line.matchAll(ARFF_TOKEN)) {
    if (mark) tokens.push({ mark });
    else if (word && /^['"]/.test(word)) throw new RowFault('a quote is never closed.', 'close it on the same line');
    else if (word) tokens.push(word === '?' ? Number.NaN : word);
    else if (!comment) {
      const text = (single ?? double).replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter);
      tokens.push(padded ? text : text.trim());
    }
  }
  return tokens;
}

/** A token as it was written, where it cannot mean a missing value. */
export const wordOf = (cell: Cell): string => (typeof cell === 'string' ? cell : '?');

/** The words between two commas as one value. Weka needs quotes for that, but other programs leave them out. */
export const joined = (group: Cell[]): Cell => (group.length === 1 ? group[0] : group.map(wordOf).join(' '));

export const isMark = (token: ArffToken | undefined, mark: string): boolean =>
  typeof token === 'object' && token.mark === mark;

/** The words between commas, up to the first brace. */
export function arffGroups(tokens: ArffToken[]): Cell[][] {
  const groups: Cell[][] = [[]];
  for (const token of tokens) {
    if (typeof token !== 'object') groups[groups.length - 1].push(token);
    else if (token.mark === ',') groups.push([]);
    else break;
  }
  return groups;
}

const isIndex = (cell: Cell): boolean => /^\d+$/.test(String(cell));

/** Weka makes no difference between commas and blanks, so indices and values may simply alternate. */
function sparsePairs(groups: Cell[][]): Cell[][] {
  const words = groups.flat();
  if (words.length % 2 === 1 || !words.every((word, at) => at % 2 === 1 || isIndex(word))) return groups;
  return Array.from({ length: words.length / 2 }, (_, at) => words.slice(2 * at, 2 * at + 2));
}

function sparseArffRow(tokens: ArffToken[], columns: number): Map<number, Cell> {
  if (!tokens.some((token) => isMark(token, '}')))
    throw new RowFault('the row has no closing brace.', 'check whether the file is cut off');
  const row = new Map<number, Cell>();
  for (const [index, ...value] of sparsePairs(arffGroups(tokens.slice(1)).filter((group) => group.length > 0))) {
    if (!isIndex(index) || Number(index) >= columns || value.length === 0) {
      const pair = [index, ...value].map(wordOf).join(' ');
      throw new RowFault(`${quoted(pair)} is not an index from 0 to ${columns - 1} and a value.`);
    }
    setOnce(row, Number(index), joined(value), wordOf(index));
  }
  return row;
}

/** A line of ARFF data. An instance's weight, in braces at its end, is dropped. */
export function arffRow(line: string, columns: number, padded?: boolean): Cell[] | Map<number, Cell> {
  const tokens = arffTokens(line, padded);
  if (isMark(tokens[0], '{')) return sparseArffRow(tokens, columns);
  const groups = arffGroups(tokens);
  if (groups.length === columns && groups[columns - 1].length > 0) return groups.map(joined);
  const words = groups.flat();
  return groups.length === 1 || words.length === columns ? words : groups.map(joined);
}
