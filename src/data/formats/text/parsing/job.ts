import type { Block, LabelLine, Layout, StoringPlan } from '../../../table/cells/block.js';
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

/** What is known of the text around a piece. */
export interface Surroundings {
  /** Whether the text ends with the piece. */
  isLast?: boolean;
  /** Whether an earlier row has no label. Until one has none, a row with empty features is no label line. */
  rowsWait?: boolean;
}

export interface PieceJob extends Surroundings {
  piece: Piece;
  syntax: Syntax;
  layout: Layout;
  mostRows: number;
  storing?: Storing;
}

export interface PlacedLabel extends LabelLine {
  /** Counted like the lines of the rows. */
  line: number;
}

export interface ParsedPiece {
  block: Block;
  labelLines: PlacedLabel[];
  /** How much of the piece the block covers. */
  lines: number;
  bytes: number;
  /**
   * Why that is not all: another row follows but the block has no room, the piece ends within a row, or its last line
   * was a header with other columns.
   */
  stop?: 'full' | 'inside quotes' | 'header';
  /** The fields of that header, or of a row that has the wrong number of them. */
  fields?: string[];
  /** What is wrong with the row that follows. */
  fault?: Fault;
}
