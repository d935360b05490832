import type { Routine } from '../../../../engines/engine.js';
import type { ParsedPiece, PieceJob } from './job.js';

/** Every worker lists this, so the parsers load only when it runs. */
export const parsePieceRoutine: Routine<PieceJob, ParsedPiece> = {
  name: 'parse-piece',
  run: async (job) => (await import('./parse-piece.js')).parsePiece(job),
};
