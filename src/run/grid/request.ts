import type { View } from '../../core/result.js';
import type { OptionValue, OptionValues } from '../../core/settings/options.js';
import type { StreamRequest } from '../../core/stream-record.js';
import type { ChosenLearner, LearnerRequest, ProtocolRequest } from '../plan.js';

export const MOST_SEEDS = 1000;

/** Rows per batch, or a setting. */
export type BatchChoice = number | 'large' | 'small';

/**
 * Streams x batch sizes x swept settings x learners x seeds. A setting is a learner's option, or `labels`, `delay`,
 * `query` or `partitions`. The key `ALIAS.key` addresses one learner, and a bare key every learner that has it.
 */
export interface GridRequest {
  /** Recorded in the result. Default: compare. */
  command?: string;
  streams: StreamRequest[];
  /** A learner's own `options` may hold any setting, and come before `set` and `sweep`. */
  learners: LearnerRequest[];
  set?: OptionValues;
  sweep?: Record<string, OptionValue[]>;
  /** Default: each stream's own. */
  batches?: BatchChoice[];
  /** Stands in for each learner's own default budget. A partly labelled stream still gets 1. */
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
  protocol: ProtocolRequest;
  /** The swept settings that it follows, as "key value". */
  swept: string[];
  /** The swept settings that it does not follow. */
  pinned: string[];
}
