import { RowFault } from '../../../table/cells/fault.js';
import { quoted } from '../../../wording.js';
import { setOnce } from '../parsing/sparse-row.js';

/** The label and the index:value pairs of a LIBSVM line, without its comment. Empty when it has none. */
export function libsvmTokens(line: string): string[] {
  const text = line.split('#', 1)[0].trim();
  return text === '' ? [] : text.split(/\s+/).filter((token) => !token.startsWith('qid:'));
}

/** A line that starts with a pair has no label. */
export function libsvmRow(line: string, columns: number, firstIndex: number): string[] | Map<number, string> {
  const tokens = libsvmTokens(line);
  if (tokens.length === 0) return [];
  const row = new Map([[columns - 1, tokens[0].includes(':') ? '' : (tokens.shift() as string)]]);
  for (const token of tokens) {
    const [, index, value] = /^(\d+):(.+)$/.exec(token) ?? [];
    if (!index) throw new RowFault(`${quoted(token)} is not an index:value pair.`, 'complete or remove it');
    setOnce(row, Number(index) - firstIndex, value, index);
  }
  return row;
}
