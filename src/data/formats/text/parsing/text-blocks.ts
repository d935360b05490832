import type { Engine } from '../../../../core/engine.js';
import type { PlacedBlock } from '../../../table/cells/block.js';
import { CutOff, faultAt, RowFault } from '../../../table/cells/fault.js';
import { type BlockTaker, type RowSource, SAMPLE_ROWS } from '../../../table/columns/row-source.js';
import { MAX_LINE_BYTES } from '../../../table/limits.js';
import type { Bytes } from '../../bytes/bytes.js';
import { describeSection } from '../delimited/describe.js';
import { badQuotes } from '../delimited/records.js';
import { hasUnlabelled } from '../label-lines.js';
import { afterLines, textOf } from '../lines.js';
import { Dispatcher } from './dispatcher.js';
import type { ParsedPiece, PieceJob } from './job.js';
import { loadPiece, parsePiece } from './parse-piece.js';
import { type Piece, PieceSizes, piecesOf, sizeOf } from './pieces.js';
import type { Syntax, TextOptions, TextStart } from './syntax.js';

/** More pieces under way than this would only hold memory. */
const MOST_IN_FLIGHT = 32;

interface Started {
  job: PieceJob;
  parsed: Promise<ParsedPiece>;
}

function restOf(piece: Piece, from: number): Piece {
  return 'bytes' in piece ? { bytes: piece.bytes.subarray(from) } : { ...piece, start: piece.start + from };
}

/** `line` is where the block's text starts. */
export function placed({ block, labelLines }: ParsedPiece, name: string, line: number): PlacedBlock {
  return { ...block, labelLines, placeOf: (row) => `${name}, line ${line + block.rowLines[row]}` };
}

/** Reads one text, from each of its headers to the next that has other columns. */
class TextReader {
  /** Set where the rows have ended at such a header. */
  header?: string[];
  /** The pieces that have been cut and are not done with, in order. */
  readonly pieces: Piece[] = [];
  private readonly sizes = new PieceSizes();
  private readonly uncut: AsyncGenerator<Piece>;
  /** Why no more pieces could be cut. It is thrown after those before it. */
  private failure?: unknown;
  private readonly depth: number;
  private line: number;
  private rowsLeft = 0;

  constructor(
    private readonly bytes: Bytes,
    start: TextStart['start'],
    private readonly engine: Engine,
    private rowsWait: boolean,
  ) {
    this.depth = engine.workers === 1 ? 0 : Math.min(2 * engine.workers, MOST_IN_FLIGHT);
    this.uncut = piecesOf(bytes, start.bytes, this.depth + 1, this.sizes);
    this.line = start.lines + 1;
  }

  /**
   * Parses pieces side by side on the engine, and yields their blocks in order. Each piece is taken to begin with a
   * row. Where the one before turns out to end inside quotes, it is parsed again with that row's start in front.
   */
  async *blocks(syntax: Syntax, taker: BlockTaker, limit: number): AsyncGenerator<PlacedBlock, boolean> {
    const job = (piece: Piece): PieceJob => ({
      piece,
      syntax,
      layout: taker.layout,
      mostRows: this.rowsLeft,
      rowsWait: this.rowsWait,
    });
    const dispatcher = new Dispatcher(this.engine);
    const started: Started[] = [];
    let unfinished: Buffer | undefined;
    this.rowsLeft = limit;
    this.header = undefined;
    try {
      for (let done = 0; await this.cutAhead(Math.min(this.depth, Math.floor(done / 2))); done++) {
        for (const piece of this.pieces.slice(started.length)) {
          const next = job(piece);
          const parsed = dispatcher.parse(next, taker.storingPlan?.());
          parsed.catch(() => {});
          started.push({ job: next, parsed });
        }
        const first = started.shift() as Started;
        const cut = this.pieces.shift() as Piece;
        const piece = unfinished ? { bytes: Buffer.concat([unfinished, loadPiece(cut)]) } : cut;
        const early = await first.parsed;
        this.sizes.note(early.bytes, early.block.words.length + (early.block.ids?.length ?? 0));
        const hasChanged =
          first.job.layout !== taker.layout || (first.job.rowsWait !== this.rowsWait && !early.block.stored);
        const isStale = unfinished || hasChanged || early.block.labels.length >= this.rowsLeft;
        const { parsed, rest } = yield* this.blocksOf(piece, job, taker, isStale ? undefined : early);
        if (this.rowsLeft === 0 && (parsed.stop || parsed.fault)) return true;
        if (parsed.stop === 'header') return this.endAtHeader(parsed, rest);
        unfinished = parsed.stop ? loadPiece(rest) : undefined;
        dispatcher.finishPiece(!unfinished && !parsed.block.stored && this.rowsLeft > 0);
        if (unfinished && unfinished.length > MAX_LINE_BYTES) throw badQuotes('unclosed');
      }
      if (!unfinished) return false;
      const { parsed } = yield* this.blocksOf(
        { bytes: unfinished },
        (piece) => ({ ...job(piece), isLast: true }),
        taker,
      );
      if (parsed.stop) throw badQuotes('unclosed');
      return false;
    } catch (error) {
      if (this.rowsLeft === 0 && (error instanceof RowFault || error instanceof CutOff)) return true;
      throw error instanceof RowFault ? faultAt(`${this.bytes.name}, line ${this.line}`, error) : error;
    } finally {
      dispatcher.stop();
    }
  }

  /** Does not wait, since a read from an idle pipe may never return. */
  close(): void {
    this.uncut.return(undefined).catch(() => {});
  }

  /** Cuts the next piece and up to `more` after it. False at the end. */
  private async cutAhead(more: number): Promise<boolean> {
    try {
      while (this.pieces.length <= more) {
        const next = await this.uncut.next();
        if (next.done) break;
        this.pieces.push(next.value);
      }
    } catch (error) {
      this.failure = error;
    }
    if (this.pieces.length === 0 && this.failure) throw this.failure;
    return this.pieces.length > 0;
  }

  /** The blocks of one piece, as far as they go. It ends with the last of them, and what is left of the piece. */
  private async *blocksOf(
    piece: Piece,
    job: (piece: Piece) => PieceJob,
    taker: BlockTaker,
    first?: ParsedPiece,
  ): AsyncGenerator<PlacedBlock, { parsed: ParsedPiece; rest: Piece }> {
    const { name } = this.bytes;
    let rest = piece;
    for (let parsed = first ?? (await parsePiece(job(rest))); ; parsed = await parsePiece(job(rest))) {
      const { fault } = parsed;
      this.rowsWait ||= hasUnlabelled(parsed.block);
      yield placed(parsed, name, this.line);
      this.rowsLeft -= parsed.block.labels.length;
      this.line += parsed.lines;
      rest = restOf(rest, parsed.bytes);
      if (this.rowsLeft === 0 || (!fault && parsed.stop !== 'full')) return { parsed, rest };
      const error = fault && faultAt(`${name}, line ${this.line}`, fault);
      if (error && (!fault.strayText || !taker.acceptText?.(fault.strayText, error))) throw error;
    }
  }

  private endAtHeader({ fields }: ParsedPiece, rest: Piece): false {
    this.header = fields;
    if (sizeOf(rest) > 0) this.pieces.unshift(rest);
    return false;
  }
}

/** The sources of a text whose start has been read: one, and another for each later header with other columns. */
export function* textSources(
  bytes: Bytes,
  first: TextStart,
  options: TextOptions,
  engine: Engine,
): Generator<RowSource> {
  const reader = new TextReader(bytes, first.start, engine, options.headings !== undefined);
  try {
    for (let text: Omit<TextStart, 'start'> = first; ; ) {
      const { source, syntax } = text;
      // A source without a sample counts as having no rows, and the text after it would not be read.
      const sample = source.sample.length > 0 || text.isAll ? source.sample : [source.names.map(() => '')];
      yield { ...source, sample, blocks: (taker, limit) => reader.blocks(syntax, taker, limit) };
      const { header, pieces } = reader;
      if (!header) return;
      const below = loadPiece(pieces[0] ?? { bytes: Buffer.alloc(0) });
      text = describeSection(first, header, textOf(below.subarray(0, afterLines(below, SAMPLE_ROWS))), options);
      reader.header = undefined;
    }
  } finally {
    reader.close();
  }
}
