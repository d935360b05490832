import type { View } from '../../core/result.js';
import type { OptionValue, OptionValues } from '../../core/settings/options.js';
import type { ProtocolRequest } from '../../core/settings/protocol.js';
import type { StreamRequest } from '../../core/stream-record.js';
import type { RunPlan } from '../../store/run-plan.js';
import type { ChosenLearner, LearnerRequest } from '../execution/learner.js';

export const MOST_SEEDS = 1000;

/** Rows per batch, a period such as "1d", or the setting "large" or "small". */
export type BatchChoice = number | string;

/** Streams x batch sizes x swept keys x learners x seeds. `routing.ts` says what a key of `set` or `sweep` means. */
export interface GridRequest {
  /** Recorded in the result. Default: compare. */
  command?: string;
  /** The config that it comes from. */
  config?: string;
  streams: StreamRequest[];
  /** A learner's own `options` may hold any key, and override `set` and `sweep` unless those name the learner. */
  learners: LearnerRequest[];
  set?: OptionValues;
  sweep?: Record<string, OptionValue[]>;
  /** Default: each stream's own. */
  batches?: BatchChoice[];
  /** Replaces each learner's own default budget. A partly labelled stream still gets 1. */
  defaultLabels?: number;
  /** What all runs share. Its seed is the first of `seeds` consecutive ones. */
  protocol: ProtocolRequest;
  seeds?: number;
  /** One run at a time, each on all workers, so that times can be trusted. */
  timed?: boolean;
  view?: View;
}

/** One run of a grid, before its stream is read. */
export interface Cell {
  stream: StreamRequest;
  learner: ChosenLearner;
  protocol: ProtocolRequest & { seed: number };
  tuning?: RunPlan['tuning'];
  /** Its stream must not be downloaded. */
  offline?: boolean;
  /** The swept keys that it follows, as "key value". */
  swept: string[];
  /** The swept keys that it does not follow. */
  pinned: string[];
}
