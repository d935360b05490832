import type { Block, Layout } from '../../../table/cells/block.js';
import type { Fault } from '../../../table/cells/fault.js';
import type { Piece } from './pieces.js';
import type { Syntax } from './syntax.js';

export interface PieceJob {
  piece: Piece;
  syntax: Syntax;
  layout: Layout;
  mostRows: number;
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
