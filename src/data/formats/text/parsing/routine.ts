import type { Routine } from '../../../../core/engine.js';
import type { Word } from '../../../table/cells/block.js';
import type { ParsedPiece, PieceJob } from './job.js';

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
