import type { Routine } from '../../../../core/engine.js';
import type { Block, LabelLine, Layout, StoringPlan, Word } from '../../../table/cells/block.js';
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

/** A piece on its way between threads. A column of ids has many words, and objects are slow to send. */
export interface SentPiece extends ParsedPiece {
  /** Of all the block's words. Its own list has only those with more to say. */
  words: { columns: Int32Array; names: (string | null)[]; places: number[] };
}

function packed(parsed: ParsedPiece): SentPiece {
  const all = parsed.block.words;
  const words: SentPiece['words'] = { columns: new Int32Array(all.length), names: [], places: [] };
  for (const [at, { column, name, missingAs, writtenAs }] of all.entries()) {
    words.columns[at] = column;
    words.names.push(name);
    if ((missingAs ?? writtenAs) !== undefined) words.places.push(at);
  }
  return { ...parsed, words, block: { ...parsed.block, words: words.places.map((at) => all[at]) } };
}

export function unpacked({ words: { columns, names, places }, ...parsed }: SentPiece): ParsedPiece {
  const words: Word[] = names.map((name, at) => ({ column: columns[at], name }));
  for (const [at, place] of places.entries()) words[place] = parsed.block.words[at];
  return { ...parsed, block: { ...parsed.block, words } };
}

/** Every worker imports this file, so the parsers are imported only on first use. */
export const parsePieceRoutine: Routine<PieceJob, SentPiece> = {
  name: 'parse-piece',
  run: async (job) => packed(await (await import('./parse-piece.js')).parsePiece(job)),
};
