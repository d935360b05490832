import { type Fault, faultAt } from '../../table/cells/fault.js';
import type { BlockTaker } from '../../table/columns/row-source.js';
import { badQuotes } from '../text/delimited/records.js';
import { hasUnlabelled } from '../text/label-lines.js';
import { afterLine, afterLines, textOf } from '../text/lines.js';
import { parseGenerally } from '../text/parsing/general-parser.js';
import type { ParsedPiece } from '../text/parsing/job.js';
import { scanPiece } from '../text/parsing/parse-piece.js';
import { lineTooLong } from '../text/parsing/pieces.js';
import { detached } from '../text/parsing/plain-parser.js';
import type { Body, DelimitedSyntax } from '../text/parsing/syntax.js';
import { afterHeader, afterRaggedRow, afterRestart, type Change, type Dialect, syntaxOf } from './dialect.js';
import { type Lines, TOO_LONG } from './line-input.js';

/** Pieces start small again after a bad line, so that many bad lines cost no more than linear time. */
const SMALLEST_PIECE_BYTES = 2 ** 8;
const PIECE_BYTES = 2 ** 18;
/** A quote that stays open over more lines is taken for a stray one, as the stream cannot wait for it. */
const MOST_QUOTED_LINES = 20;
const NOTHING = Buffer.alloc(0);

export interface ParsedLines extends ParsedPiece {
  /** The line at which the block's text starts. */
  line: number;
  /** For the lines that follow. */
  dialect: Dialect;
  /** A bad line that follows the block. */
  bad?: { line: number; fault: Fault };
}

export interface LineSource {
  name: string;
  dialect: Dialect;
  /** Absent when the lines continue those of an earlier process. */
  start?: Body['start'];
  rowsWait?: boolean;
  /** Whether a label is among the classes so far. */
  isClass(name: string): boolean;
}

/** Parses the lines of a pipe with the parsers that files have, but goes on after a bad line and with other columns. */
export class LineParser {
  private line: number;
  private toSkip: number;
  private isRestart: boolean;
  private rowsWait: boolean;
  private dialect: Dialect;
  /** Replaces `dialect` for one row. */
  private trial?: Dialect;
  private notices: string[] = [];
  private pieceBytes = PIECE_BYTES;
  /** The start of a row that is still inside quotes. */
  private rest: Buffer = NOTHING;

  constructor(
    private readonly source: LineSource,
    private readonly taker: BlockTaker,
    private rowsLeft = Number.POSITIVE_INFINITY,
  ) {
    this.line = (source.start?.lines ?? 0) + 1;
    this.toSkip = source.start?.bytes ?? 0;
    this.isRestart = source.start === undefined;
    this.dialect = source.dialect;
    this.rowsWait = source.rowsWait ?? false;
  }

  async *parseAll(input: AsyncIterable<Lines>): AsyncGenerator<ParsedLines> {
    for await (const lines of input) {
      if (lines === TOO_LONG) {
        yield* this.parseRest(true);
        yield this.badLine(lineTooLong());
      } else {
        const rows = lines.subarray(this.toSkip);
        this.toSkip -= lines.length - rows.length;
        this.rest = this.rest.length > 0 ? Buffer.concat([this.rest, rows]) : rows;
        if (this.isRestart) this.restart();
        yield* this.parseRest(false);
      }
      if (this.rowsLeft === 0) return;
    }
    yield* this.parseRest(true);
  }

  private restart(): void {
    const line = textOf(this.rest.subarray(0, afterLine(this.rest, 0)));
    this.isRestart = false;
    this.apply(afterRestart(line, this.dialect, this.taker.layout));
  }

  /** Unless the input has `ended`, a row that is inside quotes waits for more. */
  private *parseRest(ended: boolean): Generator<ParsedLines> {
    while (this.rest.length > 0 && this.rowsLeft > 0) {
      const piece = this.rest.subarray(0, afterLine(this.rest, this.pieceBytes));
      const isAll = piece.length === this.rest.length;
      const parsed = this.parsePiece(piece, ended && isAll);
      const { stop, fields, block } = parsed;
      this.line += parsed.lines;
      this.rowsLeft -= block.labels.length;
      this.rowsWait ||= hasUnlabelled(block);
      this.rest = this.rest.subarray(parsed.bytes);
      this.pieceBytes = Math.min(
        Math.max(PIECE_BYTES, piece.length + 1),
        Math.max(2 * this.pieceBytes, piece.length + 1),
      );
      if (parsed.bytes > 0) this.trial = undefined;
      if (stop === 'header' && fields) {
        this.apply(afterHeader(fields, (this.dialect.syntax as DelimitedSyntax).delimiter, this.taker.layout));
      }
      block.notices.push(...this.notices.splice(0));
      yield { ...parsed, dialect: this.dialect };
      const isOpen = stop === 'inside quotes';
      const isStray =
        isOpen && ((ended && isAll) || afterLines(this.rest, MOST_QUOTED_LINES) < piece.length - parsed.bytes);
      const fault = isStray ? badQuotes('unclosed') : parsed.fault;
      if (fault && this.rowsLeft > 0 && !this.mends(fault, fields)) yield this.skipLine(fault);
      else if (isOpen && isAll) return;
    }
  }

  /** Whether the row can be read after all, since its columns or their kinds have changed. */
  private mends(fault: Fault, cells: string[] | undefined): boolean {
    const { name, isClass } = this.source;
    if (cells) return this.apply(afterRaggedRow(cells, this.dialect, this.taker.layout, isClass));
    if (!fault.strayText || !this.taker.acceptText) return false;
    return this.taker.acceptText(fault.strayText, faultAt(`${name}, line ${this.line}`, fault));
  }

  private apply(change: Change | undefined): boolean {
    if (!change) return false;
    this.trial = change.trial;
    this.dialect = change.dialect;
    this.notices.push(...change.notices);
    this.pieceBytes = change.trial ? 0 : SMALLEST_PIECE_BYTES;
    return true;
  }

  private skipLine(fault: Fault): ParsedLines {
    this.rest = this.rest.subarray(afterLine(this.rest, 0));
    this.pieceBytes = SMALLEST_PIECE_BYTES;
    this.trial = undefined;
    return this.badLine(fault);
  }

  private badLine(fault: Fault): ParsedLines {
    return { ...this.parsePiece(NOTHING, false), dialect: this.dialect, bad: { line: this.line++, fault } };
  }

  private parsePiece(bytes: Buffer, isLast: boolean): ParsedPiece & { line: number } {
    const { line, trial } = this;
    const { layout } = this.taker;
    const syntax = syntaxOf(trial ?? this.dialect);
    const mostRows = trial ? 1 : this.rowsLeft;
    const scanned = trial ? undefined : scanPiece({ piece: { bytes }, syntax, layout, mostRows });
    if (scanned) return { ...scanned, block: detached(scanned.block), line };
    return { ...parseGenerally(bytes, syntax, layout, mostRows, { isLast, rowsWait: this.rowsWait }), line };
  }
}
