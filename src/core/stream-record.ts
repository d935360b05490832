import type { RunResult } from './result.js';

export type { StreamRequest } from './settings/stream.js';

/** A result's description of the stream that a run read. */
export type StreamRecord = RunResult['stream'];
