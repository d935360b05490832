import { UserError } from '../../../core/support/errors.js';
import { faultAt } from '../../table/cells/fault.js';
import { SAMPLE_ROWS } from '../../table/columns/row-source.js';
import { MAX_LINE_BYTES } from '../../table/limits.js';
import type { Bytes } from '../bytes/bytes.js';
import { afterLastLine, afterLine, afterLines, countLines, notUtf8, textOf, validLines } from './lines.js';
import { lineTooLong } from './parsing/pieces.js';
import type { Body } from './parsing/syntax.js';

const SAMPLE_BYTES = 2 ** 18;
/** Enough to get past a title and to compare some rows, however long they are. */
const FEWEST_LINES = 50;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const NOTHING_SKIPPED = { bytes: 0, lines: 0 };

function checkIsText(name: string, start: Buffer): void {
  if (!start.includes(0)) return;
  const line = start.subarray(0, start.indexOf(0)).toString().split('\n').length;
  throw faultAt(`${name}, line ${line}`, {
    message: 'there is a NUL byte, so the file is UTF-16, binary or damaged.',
    remedy: '--encoding utf-16, or save it as UTF-8 text',
  });
}

function checkLineLengths(name: string, bytes: Buffer): void {
  if (bytes.length <= MAX_LINE_BYTES) return;
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = afterLine(bytes, start);
    if (end - start > MAX_LINE_BYTES) throw faultAt(`${name}, line ${line}`, lineTooLong());
    start = end;
  }
}

/** The start of the first line that is neither a comment nor empty, in bytes read as Latin-1. */
const FIRST_OTHER_LINE = /^(?!(?:\xef\xbb\xbf)?[ \t]*(?:%|#\s|##[^#]|#+ |#[^\s,;|]*[\r\n]|[\r\n]))/m;

/** The comments and empty lines at the start, if they would crowd out the sample. The last may be a header, so it stays. */
function leadingComments(bytes: Buffer): Body['start'] {
  const found = bytes.toString('latin1').search(FIRST_OTHER_LINE);
  const end = found < 0 ? bytes.length : found;
  let start = 0;
  let lines = 0;
  for (let next = afterLine(bytes, 0); next < end; next = afterLine(bytes, next)) {
    start = next;
    lines++;
  }
  return lines > SAMPLE_ROWS / 2 || start > SAMPLE_BYTES / 2 ? { bytes: start, lines } : NOTHING_SKIPPED;
}

function onlyComments(name: string): UserError {
  return new UserError(
    `${name} starts with more comments and empty lines than the limit of ${MAX_LINE_BYTES / 2 ** 20} MB.`,
    'remove them',
  );
}

/** The first lines of a text. They depend on its bytes alone, not on how those arrive. */
export class Head {
  readonly text: string;

  constructor(
    private readonly name: string,
    private readonly bytes: Buffer,
    /** Whether nothing follows. */
    readonly whole: boolean,
    /** What comes before `text`. */
    private readonly skipped: Body['start'],
  ) {
    this.text = textOf(bytes.subarray(skipped.bytes)).replace(/^\ufeff/, '');
  }

  /** A sample's worth of lines after any long run of comments, or more until `suffices`. */
  static async of(source: Bytes, suffices?: (text: string) => boolean): Promise<Head> {
    for (let size = SAMPLE_BYTES; ; size = size < MAX_LINE_BYTES ? 4 * size : size + MAX_LINE_BYTES) {
      const peeked = await source.peek(size);
      checkIsText(source.name, peeked.subarray(0, 1024));
      const ended = peeked.length < size;
      const lines = ended && !source.failed ? peeked : peeked.subarray(0, afterLastLine(peeked));
      const skipped = leadingComments(lines);
      const comments = skipped.bytes;
      const rest = lines.subarray(comments);
      const kept = suffices ? lines : lines.subarray(0, comments + afterLines(rest, SAMPLE_ROWS));
      const isEnough = suffices ? suffices(textOf(rest)) : comments + afterLines(rest, FEWEST_LINES) < kept.length;
      if (!isEnough) {
        source.checkWhole();
        checkLineLengths(source.name, peeked);
      }
      const isCutShort = size === MAX_LINE_BYTES && lines.length < size / 2;
      if (isEnough || ended) return new Head(source.name, kept, ended && kept.length === peeked.length, skipped);
      if (size < MAX_LINE_BYTES || isCutShort) continue;
      if (comments > 0 && afterLine(rest, 0) === rest.length) throw onlyComments(source.name);
      return new Head(source.name, kept, false, skipped);
    }
  }

  get hasOnlyComments(): boolean {
    return this.text.trim() === '' || this.text.search(FIRST_OTHER_LINE) === this.text.length;
  }

  /** Such as "sales.csv, line 7", for a line of `text` counted from 0. */
  placeOf(line: number): string {
    return `${this.name}, line ${this.skipped.lines + line + 1}`;
  }

  /** Where the rows start, given the number of lines of `text` before them. In those lines, `comment` starts a comment. */
  after(textLines: number, comment?: string): Body['start'] {
    const lines = this.skipped.lines + textLines;
    const skipped = this.bytes.subarray(0, afterLines(this.bytes, lines));
    const valid = validLines(skipped, comment);
    if (valid.length < skipped.length) throw faultAt(`${this.name}, line ${countLines(textOf(valid)) + 1}`, notUtf8());
    const mark = this.bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    return { bytes: Math.max(mark, skipped.length), lines };
  }
}
