import { isUtf8 } from 'node:buffer';

export interface Pair {
  /** From 0. */
  line: number;
  cells: string[];
}

/**
 * Takes the lines of two fields out of delimited text, and leaves blanks in their place so that no line moves.
 * Undefined if the text needs the general parser, because of quotes, blanks as delimiters or invalid UTF-8.
 */
export function splitPairs(bytes: Buffer, delimiter: string): { rest: Buffer; pairs: Pair[] } | undefined {
  if (!/^[\t,;|]$/.test(delimiter) || bytes.includes('"') || !isUtf8(bytes)) return undefined;
  const text = bytes.toString('latin1');
  if (/\r(?!\n)/.test(text)) return undefined;
  const rest = Buffer.from(bytes);
  const pairs: Pair[] = [];
  for (let start = 0, line = 0, mark = -1; start < text.length; line++) {
    const end = (text.indexOf('\n', start) + 1 || text.length + 1) - 1;
    if (mark < start) mark = (text.indexOf(delimiter, start) + 1 || text.length + 1) - 1;
    if (mark < end && !text.slice(mark + 1, end).includes(delimiter)) {
      const cells = [bytes.toString('utf8', start, mark).trim(), bytes.toString('utf8', mark + 1, end).trim()];
      if (cells[0].startsWith('#')) return undefined;
      pairs.push({ line, cells });
      for (let at = start; at < end; at++) rest[at] = 32;
    }
    start = end + 1;
  }
  return { rest, pairs };
}
