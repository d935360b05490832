import type { SnapshotMigration } from './stored-learner.js';

export const migrateScaledInputs: SnapshotMigration = ({ snapshot }) => snapshot;
