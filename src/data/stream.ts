import type { Engine, Routine } from '../core/engine.js';
import type { StreamRequest } from '../core/stream-record.js';
import type { Feedback } from '../core/support/feedback.js';
import { parsePieceRoutine } from './formats/text/parsing/routine.js';
import type { Purpose, Stream } from './sources/source.js';

export type { Stream, StreamTable } from './sources/source.js';

/** What readers run on the engine's workers. */
export const READER_ROUTINES: readonly Routine<never, unknown>[] = [parsePieceRoutine];

/** `engine` runs on this machine. */
export async function openStream(
  request: StreamRequest,
  engine: Engine,
  feedback: Feedback,
  purpose: Purpose = {},
): Promise<Stream> {
  const { SourceStream } = await import('./sources/source-stream.js');
  return new SourceStream(request, { engine, feedback, ...purpose });
}
