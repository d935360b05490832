import type { Examples } from '../../../core/learners/boost/forests/store.js';
import { type BoostState, newState, restoreState, saveState } from '../../../core/learners/boost/state.js';
import type { Schema } from '../../../core/schema.js';
import { type Snapshot, unpack } from '../../../core/support/snapshot.js';
import type { SnapshotMigration } from './stored-learner.js';

interface Version1 {
  state: Pick<BoostState, 'seen' | 'batches' | 'fits'> & {
    members: BoostState['forests'];
    lines: BoostState['linear'];
    watch: BoostState['drift'];
  };
  rows: Examples;
}

/** Version 1 had no distance members, class weights or error runs. Its options keep those off, so their state is unused. */
function fromVersion1(snapshot: Snapshot, schema: Schema): Snapshot {
  const { state, rows } = unpack<Version1>(1, snapshot);
  const { members, lines, watch, ...counters } = state;
  return saveState({
    state: { ...newState(schema), ...counters, forests: members, linear: lines, drift: watch },
    rows,
  });
}

/** Release 0.2.0 took a numeric feature for an indicator only if its two values were 0 and 1. Its last metric stays so. */
function withItsMetric(snapshot: Snapshot, { features }: Schema): Snapshot {
  const saved = restoreState(snapshot);
  const { recent } = saved.state;
  const rows = recent.rows.slice(0, recent.fitted);
  const isOther = (value: number): boolean => Number.isFinite(value) && value !== 0 && value !== 1;
  recent.continuous = [...features.keys()].filter(
    (at) => features[at].kind === 'numeric' && rows.some((row) => isOther(row[at])),
  );
  return saveState(saved);
}

export const migrateBoost: SnapshotMigration = ({ name, schema, snapshot }) => {
  if (name !== 'boost') return snapshot;
  return snapshot.version === 1 ? fromVersion1(snapshot, schema) : withItsMetric(snapshot, schema);
};
