import type { Schema } from '../../../core/schema.js';
import type { OptionValues } from '../../../core/settings/options.js';
import type { Snapshot } from '../../../core/support/snapshot.js';

/** A learner as a model or a checkpoint holds it. `options` has those that its file implies, too. */
export interface StoredLearner {
  name: string;
  options: OptionValues;
  schema: Schema;
  seed: number;
  snapshot: Snapshot;
}

/** Gives a learner of release 0.1.0 or 0.2.0 the snapshot that it has today. Others' snapshots pass unchanged. */
export type SnapshotMigration = (stored: StoredLearner) => Snapshot;
