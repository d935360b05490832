import type { Routine } from '../../../../core/engine.js';
import type { ParsedPiece, PieceJob } from './job.js';

/** Every worker imports this file, so the parsers are imported only on first use. */
export const parsePieceRoutine: Routine<PieceJob, ParsedPiece> = {
  name: 'parse-piece',
  run: async (job) => (await import('./parse-piece.js')).parsePiece(job),
};
