import type { StreamRecord, StreamRequest } from '../core/stream-record.js';
import type { Feedback } from '../core/support/feedback.js';
import type { Engine, Routine } from '../engines/engine.js';
import { parsePieceRoutine } from './formats/text/routine.js';
import type { Purpose } from './sources/source.js';
import type { Table } from './table/table.js';

/** A stream's rows for one seed. Plain data. */
export interface StreamTable {
  table: Table;
  record: StreamRecord;
  /** A dataset's or generator's own batch sizes. */
  batchSizes: { default?: number; large?: number; small?: number };
}

/** A source that is read at most once, however many seeds ask for it. */
export interface Stream {
  /** The seed decides a shuffle and a generator's rows. Asking again gives the same table. */
  table(seed: number): Promise<StreamTable>;
  /** Removes the temporary tables. */
  close(): Promise<void>;
}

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
