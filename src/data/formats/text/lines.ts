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
