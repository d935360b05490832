import { ROLE } from '../../../kernels/reading/scanner.js';
import type { Block, Layout } from '../../table/cells/block.js';
import { CellReader } from '../../table/cells/cell-reader.js';
import { type Cell, isBlank } from '../../table/cells/cells.js';
import { type Fault, faultAt } from '../../table/cells/fault.js';
import type { BlockTaker } from '../../table/columns/row-source.js';
import { MAX_CLASSES } from '../../table/limits.js';
import { badQuotes, fits } from '../text/delimited/records.js';
import { afterLine, afterLines } from '../text/lines.js';
import { parseGenerally } from '../text/parsing/general-parser.js';
import { scanPiece } from '../text/parsing/parse-piece.js';
import { lineTooLong } from '../text/parsing/pieces.js';
import { detached } from '../text/parsing/plain-parser.js';
import type { ParsedPiece } from '../text/parsing/routine.js';
import type { TextStart } from '../text/parsing/syntax.js';
import { type Lines, TOO_LONG } from './line-input.js';
import { splitPairs } from './pairs.js';

/** Pieces start small again after a bad line, so that many bad lines cost no more than linear time. */
const SMALLEST_PIECE_BYTES = 2 ** 10;
const PIECE_BYTES = 2 ** 18;
/** A quote that stays open over more lines is taken for a stray one, as the stream cannot wait for it. */
const MOST_QUOTED_LINES = 20;
const NOTHING = Buffer.alloc(0);

/** A line with only an id and a label. */
export interface LabelLine {
  line: number;
  id: string;
  name: string;
}

export interface ParsedLines {
  block: Block;
  /** The line at which the block's text starts. */
  line: number;
  labelLines: LabelLine[];
  /** A bad line that follows the block. */
  bad?: { line: number; fault: Fault };
}

/** Such a row may be a label line that is as wide as a row. */
function hasRowWithoutFeatures({ features, words }: Block, { roles, slots, width }: Layout): boolean {
  const isWord = new Uint8Array(width);
  for (const [column, role] of roles.entries()) if (role === ROLE.word) isWord[slots[column]] = 1;
  for (let start = 0; start < features.length; start += width) {
    let slot = 0;
    while (
      slot < width &&
      (isWord[slot] ? words[features[start + slot]].name === null : Number.isNaN(features[start + slot]))
    )
      slot++;
    if (slot === width) return true;
  }
  return false;
}

/** Parses the lines of a pipe with the parsers that files have, but goes on after a bad line. */
export class LineParser {
  private line: number;
  private toSkip: number;
  private pieceBytes = PIECE_BYTES;
  /** The start of a row that is still inside quotes. */
  private rest: Buffer = NOTHING;
  private readonly labelReader: CellReader;
  private readonly labelNames = new Map<Cell, string | null>();

  constructor(
    private readonly text: TextStart,
    private readonly taker: BlockTaker,
    private rowsLeft = Number.POSITIVE_INFINITY,
  ) {
    this.line = text.start.lines + 1;
    this.toSkip = text.start.bytes;
    this.labelReader = new CellReader({ ...taker.layout, roles: Uint8Array.of(ROLE.label) });
  }

  async *parseAll(input: AsyncIterable<Lines>): AsyncGenerator<ParsedLines> {
    for await (const lines of input) {
      if (lines === TOO_LONG) {
        yield* this.parseRest(true);
        yield { ...this.parsePiece(NOTHING), bad: { line: this.line++, fault: lineTooLong() } };
      } else {
        const rows = lines.subarray(this.toSkip);
        this.toSkip -= lines.length - rows.length;
        this.rest = this.rest.length > 0 ? Buffer.concat([this.rest, rows]) : rows;
        yield* this.parseRest(false);
      }
      if (this.rowsLeft === 0) return;
    }
    yield* this.parseRest(true);
  }

  /** Unless the input has `ended`, a row that is inside quotes waits for more. */
  private *parseRest(ended: boolean): Generator<ParsedLines> {
    while (this.rest.length > 0 && this.rowsLeft > 0) {
      const piece = this.rest.subarray(0, afterLine(this.rest, this.pieceBytes));
      const isAll = piece.length === this.rest.length;
      const parsed = this.parsePiece(piece);
      this.line += parsed.lines;
      this.rowsLeft -= parsed.block.labels.length;
      this.rest = this.rest.subarray(parsed.bytes);
      this.pieceBytes = Math.min(Math.max(PIECE_BYTES, piece.length + 1), 2 * this.pieceBytes);
      yield parsed;
      const isOpen = parsed.stop === 'inside quotes';
      const isStray =
        isOpen && ((ended && isAll) || afterLines(this.rest, MOST_QUOTED_LINES) < piece.length - parsed.bytes);
      const fault = isStray ? badQuotes('unclosed') : parsed.fault;
      if (fault && this.rowsLeft > 0 && !this.isLateText(fault)) yield this.skipLine(fault);
      else if (isOpen && isAll) return;
    }
  }

  private isLateText(fault: Fault): boolean {
    if (!fault.strayText || !this.taker.acceptText) return false;
    return this.taker.acceptText(fault.strayText, faultAt(`${this.text.source.name}, line ${this.line}`, fault));
  }

  private skipLine(fault: Fault): ParsedLines {
    this.rest = this.rest.subarray(afterLine(this.rest, 0));
    this.pieceBytes = SMALLEST_PIECE_BYTES;
    return { ...this.parsePiece(NOTHING), bad: { line: this.line++, fault } };
  }

  private parsePiece(bytes: Buffer): ParsedLines & ParsedPiece {
    const [{ line, rowsLeft }, { syntax }, { layout }] = [this, this.text, this.taker];
    const labelLines: LabelLine[] = [];
    const hasIds = layout.extras.id !== undefined;
    const scanned = this.scan(bytes, layout);
    if (scanned) return scanned;
    const divert = (cells: Cell[], at: number): boolean => {
      const found = this.labelLineIn(cells, layout);
      if (found) labelLines.push({ ...found, line: line + at });
      return found !== undefined;
    };
    return { ...parseGenerally(bytes, syntax, layout, rowsLeft, hasIds ? divert : undefined), line, labelLines };
  }

  /** Tries the scanner kernel, with the label lines of two fields taken out first. */
  private scan(bytes: Buffer, layout: Layout): (ParsedLines & ParsedPiece) | undefined {
    const [{ line }, { syntax }] = [this, this.text];
    const hasIds = layout.extras.id !== undefined;
    const split =
      hasIds && syntax.format === 'delimited' && layout.roles.length > 2 && splitPairs(bytes, syntax.delimiter);
    const { rest, pairs } = split || { rest: bytes, pairs: [] };
    const plain = scanPiece({ bytes: rest }, syntax, layout);
    if (!plain || plain.block.labels.length >= this.rowsLeft) return undefined;
    if (hasIds && hasRowWithoutFeatures(plain.block, layout)) return undefined;
    const labelLines: LabelLine[] = [];
    for (const pair of pairs) {
      const found = this.labelLineIn(pair.cells, layout);
      if (!found) return undefined;
      labelLines.push({ id: found.id, name: found.name, line: line + pair.line });
    }
    return { ...plain, block: detached(plain.block), line, labelLines };
  }

  private labelName(cell: Cell): string | null {
    const known = this.labelNames.get(cell);
    if (known !== undefined) return known;
    const { name } = this.labelReader.word(cell, 0);
    if (this.labelNames.size < MAX_CLASSES) this.labelNames.set(cell, name);
    return name;
  }

  /** Either two fields, or a whole row in which no feature has a value. */
  private labelLineIn(cells: Cell[], { roles, extras }: Layout): Omit<LabelLine, 'line'> | undefined {
    const isPair = cells.length === 2 && roles.length > 2;
    const isEmpty = (role: number, column: number): boolean =>
      (role !== ROLE.number && role !== ROLE.word) || cells[column] === '' || Number.isNaN(cells[column]);
    if (!isPair && !(roles.every(isEmpty) && fits(cells, roles.length))) return undefined;
    const [id, label] = isPair ? cells : [cells[extras.id as number], cells[roles.indexOf(ROLE.label)]];
    if (label === undefined || isBlank(id)) return undefined;
    const name = this.labelName(label);
    return name === null ? undefined : { id: String(id), name };
  }
}
