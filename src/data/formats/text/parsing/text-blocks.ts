import type { Engine } from '../../../../core/engine.js';
import type { Block, Layout, PlacedBlock } from '../../../table/cells/block.js';
import { CutOff, faultAt, RowFault } from '../../../table/cells/fault.js';
import type { BlockTaker, RowSource } from '../../../table/columns/row-source.js';
import { MAX_LINE_BYTES } from '../../../table/limits.js';
import type { Bytes } from '../../bytes/bytes.js';
import { badQuotes } from '../delimited/records.js';
import { Dispatcher } from './dispatcher.js';
import { loadPiece, parsePiece } from './parse-piece.js';
import { type Piece, piecesOf } from './pieces.js';
import type { ParsedPiece, PieceJob } from './routine.js';
import type { Body, TextStart } from './syntax.js';

/** More pieces under way than this would only hold memory. */
const MOST_IN_FLIGHT = 32;

interface Started {
  piece: Piece;
  /** The layout that it is being parsed with. */
  layout: Layout;
  parsed: Promise<ParsedPiece>;
}

/** Parses ahead by a growing number of pieces, up to `depth`. An error is thrown after the pieces before it. */
async function* ahead(
  pieces: AsyncIterable<Piece>,
  depth: number,
  start: (piece: Piece) => Started,
): AsyncGenerator<Started> {
  const queue: Started[] = [];
  let taken = 0;
  try {
    for await (const piece of pieces) {
      const started = start(piece);
      started.parsed.catch(() => {});
      queue.push(started);
      if (queue.length <= Math.min(depth, Math.floor(taken / 2))) continue;
      taken++;
      yield queue.shift() as Started;
    }
  } catch (error) {
    yield* queue;
    throw error;
  }
  yield* queue;
}

function restOf(piece: Piece, from: number): Piece {
  return 'bytes' in piece ? { bytes: piece.bytes.subarray(from) } : { ...piece, start: piece.start + from };
}

/** `line` is where the block's text starts. */
export function placed(block: Block, name: string, line: number): PlacedBlock {
  return { ...block, placeOf: (row) => `${name}, line ${line + block.rowLines[row]}` };
}

/**
 * Parses pieces side by side on the engine, and yields their blocks in order. Each piece is taken to begin with a
 * row. Where the one before turns out to end inside quotes, it is parsed again with that row's start in front.
 */
async function* textBlocks(
  bytes: Bytes,
  { syntax, start }: Body,
  taker: BlockTaker,
  limit: number,
  engine: Engine,
): AsyncGenerator<PlacedBlock, boolean> {
  let [left, line] = [limit, start.lines + 1];
  let unfinished: Buffer | undefined;
  const job = (piece: Piece): PieceJob => ({ piece, syntax, layout: taker.layout, mostRows: left });
  const dispatcher = new Dispatcher(engine);
  const begin = (piece: Piece): Started => ({
    piece,
    layout: taker.layout,
    parsed: dispatcher.parse(job(piece), taker.storingPlan?.()),
  });
  const depth = engine.workers === 1 ? 0 : Math.min(2 * engine.workers, MOST_IN_FLIGHT);
  try {
    for await (const started of ahead(piecesOf(bytes, start.bytes, depth + 1), depth, begin)) {
      let piece = unfinished ? { bytes: Buffer.concat([unfinished, loadPiece(started.piece)]) } : started.piece;
      let parsed = await started.parsed;
      const isStale = unfinished || started.layout !== taker.layout || parsed.block.labels.length >= left;
      if (isStale) parsed = await parsePiece(job(piece));
      for (;;) {
        const { block, fault } = parsed;
        yield placed(block, bytes.name, line);
        [left, line] = [left - block.labels.length, line + parsed.lines];
        if (left === 0 && (parsed.stop || fault)) return true;
        const error = fault && faultAt(`${bytes.name}, line ${line}`, fault);
        if (error && (!fault.strayText || !taker.acceptText?.(fault.strayText, error))) throw error;
        piece = restOf(piece, parsed.bytes);
        if (!fault && parsed.stop !== 'full') break;
        parsed = await parsePiece(job(piece));
      }
      unfinished = parsed.stop ? loadPiece(piece) : undefined;
      dispatcher.finishPiece(!unfinished && !parsed.block.stored && left > 0);
      if (unfinished && unfinished.length > MAX_LINE_BYTES) break;
    }
    if (unfinished) throw badQuotes('unclosed');
    return false;
  } catch (error) {
    if (left === 0 && (error instanceof RowFault || error instanceof CutOff)) return true;
    throw error instanceof RowFault ? faultAt(`${bytes.name}, line ${line}`, error) : error;
  } finally {
    dispatcher.stop();
  }
}

/** The source of a text whose start has been read. */
export function textSource(bytes: Bytes, text: TextStart, engine: Engine): RowSource {
  return { ...text.source, blocks: (taker, limit) => textBlocks(bytes, text, taker, limit, engine) };
}
