import type { ChunkOptions } from '../options.js';
import { count, type TrainingContext } from '../training-context.js';
import { type Chunk, joinChunks } from './chunk.js';
import { type ChunkDetectorState, chunkDetector, type Signal } from './drift-detector.js';

/** A run of warnings keeps this many of its last chunks. */
export const BUFFERED_CHUNKS = 4;

/** What drift handling remembers between chunks. */
export interface DriftState {
  detector: ChunkDetectorState;
  /** The chunks of the current run of warnings. */
  warnedChunks: Chunk[];
}

export function newDriftState(options: ChunkOptions): DriftState {
  return { detector: chunkDetector(options).start(), warnedChunks: [] };
}

/** What a system does with a chunk. After a warning it does nothing. */
export interface DriftResponses {
  /** Gets the chunk together with those that raised warnings just before it. */
  drift(rows: Chunk): void;
  stable(): void;
}

/** Tests a chunk for drift, updates `drift`, and calls the matching response. */
export function handleDrift(
  drift: DriftState,
  chunk: Chunk,
  signal: Signal,
  context: TrainingContext<ChunkOptions>,
  responses: DriftResponses,
): void {
  const { options, events } = context;
  const verdict = chunkDetector(options).update(drift.detector, signal);
  const held = [...drift.warnedChunks, chunk];
  drift.warnedChunks = verdict === 'warning' ? held.slice(-BUFFERED_CHUNKS) : [];
  if (verdict === 'stable') responses.stable();
  else count(events, `${verdict}s`);
  if (verdict === 'drift') responses.drift(joinChunks(held));
}

export function inputSignal({ inputs, labels }: Chunk): Signal {
  return { kind: 'inputs', values: inputs, columns: inputs.length / labels.length };
}

/** Applies `rewrite` to all the encoded rows that are held. */
export function rewriteHeldRows(
  drift: DriftState,
  watched: Signal['kind'],
  rewrite: (rows: Float32Array) => Float32Array,
): void {
  if (watched === 'inputs') drift.detector.previous = rewrite(drift.detector.previous);
  drift.warnedChunks = drift.warnedChunks.map(({ inputs, labels }) => ({ inputs: rewrite(inputs), labels }));
}
