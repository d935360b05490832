import { call, type Engine } from '../../../../engines/engine.js';
import type { Block, Layout } from '../../../table/cells/block.js';
import { CutOff, faultAt, RowFault } from '../../../table/cells/fault.js';
import { MAX_LINE_BYTES } from '../../../table/limits.js';
import type { Bytes } from '../../bytes/bytes.js';
import { badQuotes } from '../delimited/records.js';
import type { ParsedPiece, PieceJob } from './job.js';
import { loadPiece, parsePiece } from './parse-piece.js';
import { FIRST_PIECE_BYTES, type Piece, piecesOf, sizeOf } from './pieces.js';
import { parsePieceRoutine } from './routine.js';
import type { Syntax } from './syntax.js';

/** More than this would only hold memory: one thread stores all that the workers parse. */
const MOST_IN_FLIGHT = 24;

/** The rows of a text: all that comes after its header. */
export interface Body {
  bytes: Bytes;
  syntax: Syntax;
  /** How much comes before it. */
  start: { bytes: number; lines: number };
}

interface Started {
  piece: Piece;
  parsed: Promise<ParsedPiece>;
}

/** Starts on later pieces before the earlier ones are taken, gradually more. An error waits for its turn. */
async function* ahead(
  pieces: AsyncIterable<Piece>,
  depth: number,
  parse: (piece: Piece) => Promise<ParsedPiece>,
): AsyncGenerator<Started> {
  const queue: Started[] = [];
  let taken = 0;
  try {
    for await (const piece of pieces) {
      const parsed = parse(piece);
      parsed.catch(() => {});
      queue.push({ piece, parsed });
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

/**
 * Parses pieces side by side on the engine, and yields their blocks in order. Each piece is taken to begin with a
 * row. Where the one before turns out to end inside quotes, it is parsed again with that row's start in front.
 */
export async function* textBlocks(
  { bytes, syntax, start }: Body,
  layout: Layout,
  limit: number,
  engine: Engine,
): AsyncGenerator<Block, boolean> {
  let [left, line] = [limit, start.lines + 1];
  let unfinished: Buffer | undefined;
  const job = (piece: Piece): PieceJob => ({ piece, syntax, layout, mostRows: left });
  const parse = (piece: Piece): Promise<ParsedPiece> =>
    sizeOf(piece) <= FIRST_PIECE_BYTES ? parsePiece(job(piece)) : call(engine, parsePieceRoutine, job(piece));
  const depth = engine.workers === 1 ? 0 : Math.min(2 * engine.workers, MOST_IN_FLIGHT);
  try {
    for await (const started of ahead(piecesOf(bytes, start.bytes, depth + 1), depth, parse)) {
      let piece = unfinished ? { bytes: Buffer.concat([unfinished, loadPiece(started.piece)]) } : started.piece;
      let parsed = await (unfinished ? parsePiece(job(piece)) : started.parsed);
      if (parsed.block.labels.length >= left) parsed = await parsePiece(job(piece));
      for (;;) {
        if (parsed.fault && parsed.block.labels.length < left)
          throw faultAt(`${bytes.name}, line ${line + parsed.lines}`, parsed.fault);
        [left, line] = [left - parsed.block.labels.length, line + parsed.lines];
        yield parsed.block;
        if (left === 0 && (parsed.stop || parsed.fault)) return true;
        piece = restOf(piece, parsed.bytes);
        if (parsed.stop !== 'full') break;
        parsed = await parsePiece(job(piece));
      }
      unfinished = parsed.stop ? loadPiece(piece) : undefined;
      if (unfinished && unfinished.length > MAX_LINE_BYTES) break;
    }
    if (unfinished) throw badQuotes('unclosed');
    return false;
  } catch (error) {
    if (left === 0 && (error instanceof RowFault || error instanceof CutOff)) return true;
    throw error instanceof RowFault ? faultAt(`${bytes.name}, line ${line}`, error) : error;
  }
}
