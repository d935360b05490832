import type { RunResult } from './result.js';

export type { StreamRequest } from './settings/stream.js';

/** What a result says about the rows that a run saw. */
export type StreamRecord = RunResult['stream'];
