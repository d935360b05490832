import { RowFault } from '../../../table/cells/fault.js';
import { quoted } from '../../../wording.js';
import { setOnce } from '../parsing/sparse-row.js';

const ARFF_TOKEN = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([,{}])|(%.*)|([^\s,{}%]+)/g;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** A word or quoted string, or one of the marks , { and }. */
export type ArffToken = string | { mark: string };

export function arffTokens(line: string): ArffToken[] {
  const tokens: ArffToken[] = [];
  for (const [, single, double, mark, comment, word] of line.matchAll(ARFF_TOKEN)) {
    if (mark) tokens.push({ mark });
    else if (word && /^['"]/.test(word)) throw new RowFault('a quote is never closed.', 'close it on the same line');
    else if (!comment)
      tokens.push(word ?? (single ?? double).replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter).trim());
  }
  return tokens;
}

export const isMark = (token: ArffToken | undefined, mark: string): boolean =>
  typeof token === 'object' && token.mark === mark;

/** The words between commas, up to the first brace. */
export function arffGroups(tokens: ArffToken[]): string[][] {
  const groups: string[][] = [[]];
  for (const token of tokens) {
    if (typeof token === 'string') groups[groups.length - 1].push(token);
    else if (token.mark === ',') groups.push([]);
    else break;
  }
  return groups;
}

function sparseArffRow(tokens: ArffToken[], columns: number): Map<number, string> {
  if (!tokens.some((token) => isMark(token, '}')))
    throw new RowFault('the row has no closing brace.', 'check whether the file is cut off');
  const row = new Map<number, string>();
  for (const [index, ...value] of arffGroups(tokens.slice(1)).filter((group) => group.length > 0)) {
    if (!/^\d+$/.test(index) || Number(index) >= columns || value.length === 0) {
      throw new RowFault(
        `${quoted([index, ...value].join(' '))} is not an index from 0 to ${columns - 1} and a value.`,
      );
    }
    setOnce(row, Number(index), value.join(' '), index);
  }
  return row;
}

/** A line of ARFF data. An instance's weight, in braces at its end, is dropped. */
export function arffRow(line: string, columns: number): string[] | Map<number, string> {
  const tokens = arffTokens(line);
  if (isMark(tokens[0], '{')) return sparseArffRow(tokens, columns);
  const groups = arffGroups(tokens);
  return groups.length === 1 ? groups[0] : groups.map((group) => group.join(' '));
}
