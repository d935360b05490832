import type { Routine } from '../../../../core/engine.js';
import type { Block, Layout, StoringPlan } from '../../../table/cells/block.js';
import type { Fault } from '../../../table/cells/fault.js';
import type { Piece } from './pieces.js';
import type { Syntax } from './syntax.js';

/** Lets whoever parses a piece store its features too. */
export interface Storing {
  plan: StoringPlan;
  /** One shared number: the piece that may be stored next. */
  turn: Int32Array;
  /** The number of this piece, from 0. */
  piece: number;
}

export interface PieceJob {
  piece: Piece;
  syntax: Syntax;
  layout: Layout;
  mostRows: number;
  storing?: Storing;
}

export interface ParsedPiece {
  block: Block;
  /** How much of the piece the block covers. */
  lines: number;
  bytes: number;
  /** Why that is not all: another row follows but the block has no room, or the piece ends within a row. */
  stop?: 'full' | 'inside quotes';
  /** What is wrong with the row that follows. */
  fault?: Fault;
}

/** Every worker imports this file, so the parsers are imported only on first use. */
export const parsePieceRoutine: Routine<PieceJob, ParsedPiece> = {
  name: 'parse-piece',
  run: async (job) => (await import('./parse-piece.js')).parsePiece(job),
};
