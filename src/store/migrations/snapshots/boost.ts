import type { SnapshotMigration } from './stored-learner.js';

export const migrateBoost: SnapshotMigration = ({ snapshot }) => snapshot;
