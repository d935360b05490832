import type { Examples } from '../../../core/learners/boost/forests/store.js';
import { type BoostState, newState, saveState } from '../../../core/learners/boost/state.js';
import { unpack } from '../../../core/support/snapshot.js';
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
export const migrateBoost: SnapshotMigration = ({ name, schema, snapshot }) => {
  if (name !== 'boost' || snapshot.version !== 1) return snapshot;
  const { state, rows } = unpack<Version1>(1, snapshot);
  const { members, lines, watch, ...counters } = state;
  return saveState({
    state: { ...newState(schema), ...counters, forests: members, linear: lines, drift: watch },
    rows,
  });
};
