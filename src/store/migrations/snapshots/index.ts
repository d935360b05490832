import { LEARNERS } from '../../../core/learners/registry.js';
import { packWithBase, unpackWithBase } from '../../../core/learners/wrappers/nested-snapshot.js';
import type { Snapshot } from '../../../core/support/snapshot.js';
import { migrateBoost } from './boost.js';
import { migrateScaledInputs } from './scaled-inputs.js';
import type { StoredLearner } from './stored-learner.js';
import { migrateTrees } from './trees.js';

const MIGRATIONS = [migrateTrees, migrateScaledInputs, migrateBoost];

/** The snapshot of a learner from release 0.1.0 or 0.2.0 as it is today, with that of any learner that it wraps. */
export function currentSnapshot(stored: StoredLearner): Snapshot {
  let { snapshot } = stored;
  if (LEARNERS.some(({ name, wrap }) => name === stored.name && wrap)) {
    const { state, base } = unpackWithBase(snapshot);
    snapshot = packWithBase(state, currentSnapshot({ ...stored, name: String(stored.options.base), snapshot: base }));
  }
  for (const migrate of MIGRATIONS) snapshot = migrate({ ...stored, snapshot });
  return snapshot;
}
