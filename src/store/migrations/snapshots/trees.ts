import { fromFloat64Tree } from './float64-tree.js';
import type { SnapshotMigration } from './stored-learner.js';

export const migrateTrees: SnapshotMigration = ({ name, schema, snapshot }) =>
  name === 'hoeffding-tree' ? fromFloat64Tree(snapshot, schema) : snapshot;
