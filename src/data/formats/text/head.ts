import { faultAt } from '../../table/cells/fault.js';
import { SAMPLE_ROWS } from '../../table/columns/row-source.js';
import { MAX_LINE_BYTES } from '../../table/limits.js';
import type { Bytes } from '../bytes/bytes.js';
import { afterLastLine, afterLines, textOf } from './lines.js';
import { notUtf8, validLines } from './parsing/general-parser.js';
import { lineTooLong } from './parsing/pieces.js';
import type { Body } from './parsing/text-blocks.js';

const SAMPLE_BYTES = 2 ** 18;
/** Enough to get past a title and to compare some rows, however long they are. */
const FEWEST_LINES = 50;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

function checkIsText(name: string, start: Buffer): void {
  if (!start.includes(0)) return;
  const line = start.subarray(0, start.indexOf(0)).toString().split('\n').length;
  throw faultAt(`${name}, line ${line}`, {
    message: 'there is a NUL byte, so the file is UTF-16, binary or damaged.',
    remedy: '--encoding utf-16, or save it as UTF-8 text',
  });
}

/** The first lines of a text. They depend on its bytes alone, not on how those arrive. */
export class Head {
  readonly text: string;

  private constructor(
    private readonly name: string,
    private readonly bytes: Buffer,
    /** Whether nothing follows. */
    readonly whole: boolean,
  ) {
    this.text = textOf(bytes).replace(/^\ufeff/, '');
  }

  /** A sample's worth of lines, or more until `suffices`. */
  static async of(source: Bytes, suffices?: (text: string) => boolean): Promise<Head> {
    for (let size = SAMPLE_BYTES; ; size *= 4) {
      const peeked = await source.peek(size);
      checkIsText(source.name, peeked.subarray(0, 1024));
      const ended = peeked.length < size;
      const lines = ended && !source.failed ? peeked : peeked.subarray(0, afterLastLine(peeked));
      if (lines.length === 0 && size >= MAX_LINE_BYTES && !ended)
        throw faultAt(`${source.name}, line 1`, lineTooLong());
      const kept = suffices ? lines : lines.subarray(0, afterLines(lines, SAMPLE_ROWS));
      const isEnough = suffices ? suffices(textOf(kept)) : afterLines(kept, FEWEST_LINES) < kept.length;
      if (!isEnough) source.checkWhole();
      if (isEnough || ended || size >= MAX_LINE_BYTES)
        return new Head(source.name, kept, ended && kept.length === peeked.length);
    }
  }

  /** Where the rows start, given the number of lines before them. */
  after(lines: number): Body['start'] {
    const skipped = this.bytes.subarray(0, afterLines(this.bytes, lines));
    const valid = validLines(skipped);
    if (valid.length < skipped.length)
      throw faultAt(`${this.name}, line ${textOf(valid).split('\n').length}`, notUtf8());
    const mark = this.bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    return { bytes: Math.max(mark, skipped.length), lines };
  }
}
