import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import { quoted } from '../../../wording.js';
import { setOnce } from '../parsing/syntax.js';

/** The label and the index:value pairs of a LIBSVM line, without its comment. Empty when it has none. */
export function libsvmTokens(line: string): string[] {
  const text = line.split('#', 1)[0].trim();
  return text === '' ? [] : text.split(/\s+/).filter((token) => !token.startsWith('qid:'));
}

/**
 * Whether a line's first token is label:weight. It could also be the first feature of a row without a label, so it
 * counts only if it is no valid feature: it has a sign, or it breaks the rising order of the indices.
 */
export function showsWeight([first, ...pairs]: string[]): boolean {
  if (!first.includes(':')) return false;
  if (!/^\d+:/.test(first)) return true;
  const indices = pairs.map((pair) => Number.parseInt(pair, 10));
  const rises = indices.every((index, at) => at === 0 || index > indices[at - 1]);
  return rises && Number.parseInt(first, 10) >= indices[0];
}

/** Takes the label from a line's tokens. Unless the file is `weighted`, a line that starts with a pair has none. */
export function takeLabel(tokens: string[], weighted = false): string {
  return tokens[0].includes(':') && !weighted ? '' : (tokens.shift() as string).split(':')[0];
}

export function libsvmRow(
  line: string,
  columns: number,
  { firstIndex, weighted }: { firstIndex: number; weighted?: boolean },
): Cell[] | Map<number, Cell> {
  const tokens = libsvmTokens(line);
  if (tokens.length === 0) return [];
  const row = new Map<number, Cell>([[columns - 1, takeLabel(tokens, weighted)]]);
  for (const token of tokens) {
    const [, index, value] = /^(\d+):(.+)$/.exec(token) ?? [];
    if (!index)
      throw new RowFault(
        `${quoted(token)} is not an index:value pair.`,
        'complete or remove it; a line has one label, and then only pairs',
      );
    setOnce(row, Number(index) - firstIndex, value, index);
  }
  return row;
}
