/** What models and checkpoints hold today. A change here needs a new format in `saved-file.ts`, and a migration. */
import type { RowView } from '../core/features/view.js';
import type { LoadedCode } from '../core/learner.js';
import type { NestedSnapshot } from '../core/learners/wrappers/nested-snapshot.js';
import type { AskerState } from '../core/protocol/labels/asker.js';
import type { AwaitedState } from '../core/protocol/live/awaited.js';
import type { LabelDeadline } from '../core/protocol/live/feed.js';
import type { KeptRows } from '../core/protocol/live/source.js';
import type { ProtocolState } from '../core/protocol/state.js';
import type { LearnerRecord, ProtocolRecord } from '../core/result.js';
import type { Schema, SchemaSize } from '../core/schema.js';
import type { OptionValue, OptionValues } from '../core/settings/options.js';
import type { StreamOptions } from '../core/settings/stream.js';
import type { Snapshot } from '../core/support/snapshot.js';
import type { LiveReaderState } from '../data/formats/live/parts.js';
import type { RunDescription } from './run-plan.js';

/** All that an execution remembers between two batches. Plain data. */
export interface ExecutionState {
  state: ProtocolState;
  snapshot: Snapshot;
  /** The time that it has worked. */
  seconds: number;
  /** Of a user's query. */
  query?: NestedSnapshot;
  loaded?: LoadedCode;
}

/** Hashes of the latest lines of a live stream, in two generations. A time is the stream's clock when one began. */
export interface SeenLines {
  older: Float64Array;
  olderTime: number;
  newer: Float64Array;
  newerCount: number;
  newerTime: number;
  latestTime: number;
  /** The hash of the stream's first line, and how many lines from that one on are no longer remembered. */
  first: number;
  forgotten: number;
}

/** What `live` remembers of the lines that it has taken. */
export interface SessionState {
  counts: Record<'skippedLines' | 'labelsDelivered' | 'labelsUnmatched' | 'rowsRepeated', number>;
  checksums: Record<'features' | 'labels' | 'words', Uint8Array>;
  awaited?: AwaitedState;
  asker?: AskerState;
  seen?: SeenLines;
}

/** All that `live --resume` needs to go on as if it had never stopped. */
export interface LiveState extends Omit<ExecutionState, 'snapshot'> {
  /** Absent if it is the model's own. */
  snapshot?: NestedSnapshot;
  plan: RunDescription;
  /** The flags that were given when the stream began. */
  asked: Identity;
  /** The rows that the learner had seen before this stream. */
  rowsBefore?: number;
  deadline?: LabelDeadline;
  rows: KeptRows;
  session: SessionState;
  reader: LiveReaderState;
}

/** A live stream that stopped before its warm-up was whole. It resumes by reading these lines again. */
export interface UnfinishedWarmup {
  lines: Uint8Array;
  printedRows: number;
}

export interface StoredModel {
  learner: LearnerRecord;
  /** Its seed is the one that the learner was first made with. */
  protocol: ProtocolRecord;
  /** By which further rows are read. The learner sees them through `rowView`, and has so much of that view's schema. */
  schema: Schema;
  rowView?: RowView;
  learnerSchema: SchemaSize;
  /** A description of the label column, for messages. */
  target: string;
  /** The class that `--threshold` and the two-class metrics are about. */
  positiveClass: string | null;
  /** The options of its stream that hold for further rows too. */
  reading: StreamOptions;
  /** The rows of all streams that it has seen. Absent if one of them was not counted. */
  rowsSeen?: number;
  snapshot: Snapshot;
  /** A model that `live` saved has one of these. */
  live?: LiveState;
  warmup?: UnfinishedWarmup;
}

/** All that decides a run's result, under the names that the user knows. */
export type Identity = Record<string, OptionValue | null>;

export interface StoredCheckpoint extends ExecutionState {
  source: string;
  /** Of the command that resumes it. */
  settings: Identity;
  /** What the run goes on with. If an earlier release began it, these are that release's defaults. */
  decided: {
    options: OptionValues;
    labels: number;
    positiveClass: string | null;
    rowView?: RowView;
    reading: StreamOptions;
  };
  /** How much of `--predictions` had been written. */
  predictionBytes: number;
}
