/** What models and checkpoints hold today. A change here needs a new format in `saved-file.ts`, and a migration. */
import type { LoadedCode } from '../core/learner.js';
import type { ProtocolState } from '../core/protocol/state.js';
import type { LearnerRecord, ProtocolRecord } from '../core/result.js';
import type { Schema } from '../core/schema.js';
import type { OptionValue, OptionValues } from '../core/settings/options.js';
import type { StreamOptions } from '../core/settings/stream.js';
import type { Snapshot } from '../core/support/snapshot.js';

/** All that an execution remembers between two batches. Plain data. */
export interface ExecutionState {
  state: ProtocolState;
  snapshot: Snapshot;
  /** The time that it has worked. */
  seconds: number;
  loaded?: LoadedCode;
}

export interface StoredModel {
  learner: LearnerRecord;
  /** Its seed is the one that the learner was first made with. */
  protocol: ProtocolRecord;
  schema: Schema;
  /** A description of the label column, for messages. */
  target: string;
  /** The class that `--threshold` and the two-class metrics are about. */
  positiveClass: string | null;
  /** The options of its stream that hold for further rows too. */
  reading: StreamOptions;
  /** The rows of all streams that it has seen. Absent if one of them was not counted. */
  rowsSeen?: number;
  snapshot: Snapshot;
}

/** All that decides a run's result, under the names that the user knows. */
export type Identity = Record<string, OptionValue | null>;

export interface StoredCheckpoint extends ExecutionState {
  source: string;
  /** Of the command that resumes it. */
  settings: Identity;
  /** What the run goes on with. If an earlier release began it, these are that release's defaults. */
  decided: { options: OptionValues; labels: number; positiveClass: string | null };
  /** How much of `--predictions` had been written. */
  predictionBytes: number;
}
