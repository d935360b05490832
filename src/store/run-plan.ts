import type { RunResult } from '../core/result.js';
import type { OptionValues } from '../core/settings/options.js';
import type { Table } from '../data/table/table.js';

/** What runs on what, and how, with what reading the stream had to say. */
export type RunDescription = Pick<RunResult, 'stream' | 'learner' | 'protocol' | 'notices'>;

/** A run with nothing left open. Plain data, so it can travel to a worker, and identify what is stored of the run. */
export interface RunPlan extends RunDescription {
  table: Table;
  /** With `--tune`: the options to choose among, each on top of the learner's, and the metric that decides. */
  tuning?: { candidates: OptionValues[]; metric: string };
}
