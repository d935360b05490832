import { isUtf8 } from 'node:buffer';
import { RowFault } from '../../table/cells/fault.js';

const LINE_FEED = 10;
const RETURN = 13;

/** Just past the last line end, or 0. A return at the very end does not count, as a line feed may follow it. */
export function afterLastLine(bytes: Buffer): number {
  return bytes.lastIndexOf(LINE_FEED) + 1 || bytes.subarray(0, -1).lastIndexOf(RETURN) + 1;
}

/** Just past the end of the line that `from` is in, or the length. */
export function afterLine(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at] !== LINE_FEED && bytes[at] !== RETURN) at++;
  return Math.min(bytes.length, at + (bytes[at] === RETURN && bytes[at + 1] === LINE_FEED ? 2 : 1));
}

/** Just past the first `count` lines, or the length. */
export function afterLines(bytes: Buffer, count: number): number {
  let at = 0;
  for (let line = 0; line < count && at < bytes.length; line++) at = afterLine(bytes, at);
  return at;
}

/** The text with a line feed, and nothing else, at the end of every line. */
export function textOf(bytes: Buffer): string {
  const text = bytes.toString().replace(/\r\n?/g, '\n');
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

/** The lines of a text from `textOf`, without splitting more of it than is used. */
export function* linesOf(text: string): Generator<string> {
  for (let start = 0, end = text.indexOf('\n'); end >= 0; start = end + 1, end = text.indexOf('\n', start)) {
    yield text.slice(start, end);
  }
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export function notUtf8(): RowFault {
  return new RowFault(
    'the text is not UTF-8.',
    'name its encoding, as in --encoding windows-1252 or --encoding utf-16',
  );
}

/** The lines before the first that is not UTF-8. Bytes after a line's `comment` sign do not matter. */
export function validLines(bytes: Buffer, comment?: string): Buffer {
  if (isUtf8(bytes)) return bytes;
  const isValid = (line: Buffer): boolean =>
    isUtf8(line) || (comment !== undefined && !withoutComment(line.toString(), comment).includes('\ufffd'));
  let start = 0;
  while (start < bytes.length && isValid(bytes.subarray(start, afterLine(bytes, start))))
    start = afterLine(bytes, start);
  return bytes.subarray(0, start);
}

/** Nothing reads the name of an ARFF relation, so that line counts as a comment too. */
function withoutComment(line: string, sign: string): string {
  if (/^\s*@relation\b/i.test(line)) return '';
  const marks = line.matchAll(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[%#]/g);
  return line.slice(0, [...marks].find(([mark]) => mark === sign)?.index);
}
