import type { RowView } from '../core/features/view.js';
import type { RunResult } from '../core/result.js';
import type { OptionValues } from '../core/settings/options.js';
import type { Table } from '../data/table/table.js';

/** What runs on what, and how, with what reading the stream had to say. */
export interface RunDescription extends Pick<RunResult, 'stream' | 'learner' | 'protocol' | 'notices'> {
  /** Absent if the learner gets the rows as they are. */
  rowView?: RowView;
  /** Nobody has chosen the positive class, and the rows that decide it are still to come. */
  findsPositive?: boolean;
}

/** A run with nothing left open. Plain data, so it can travel to a worker, and identify what is stored of the run. */
export interface RunPlan extends RunDescription {
  table: Table;
  /** With `--tune`: the options to choose among, each on top of the learner's, and the metric that decides. */
  tuning?: { candidates: OptionValues[]; metric: string };
}
