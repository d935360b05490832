import type { SnapshotMigration } from './stored-learner.js';

export const migrateTrees: SnapshotMigration = ({ snapshot }) => snapshot;
