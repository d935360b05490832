import type { Schema } from '../../../schema.js';
import { pack } from '../../../support/snapshot.js';
import type { PartitionedLearner } from '../../../task.js';
import { memoryNotices } from '../options.js';
import { BatchReader } from '../tree/batch-reader.js';
import type { Tree } from '../tree/tree.js';
import { type GrowthOptions, refuseIfTooLarge, scoresOf, shapeFor, Workspace } from '../tree/workspace.js';

export const SINGLE_TREE_VERSION = 1;

/** The workspace of one tree over all features. Throws if even its first leaf would not fit. */
export function singleWorkspace(schema: Schema, options: GrowthOptions): Workspace {
  const shape = shapeFor(schema);
  refuseIfTooLarge(shape, 1);
  return new Workspace(shape, options);
}

/** A tree that is a whole learner. Its snapshot is its `state()`. */
export interface SingleTree extends Tree {
  /** Learns the first `count` rows of the piece, and adds what happened to `events`. */
  learnPiece(count: number, events: Record<string, number>): void;
}

export function singleTreeLearner(workspace: Workspace, tree: SingleTree, canGrow = true): PartitionedLearner {
  const { classes, categories } = workspace.shape;
  const reader = new BatchReader(categories.length);
  const voters = [tree];
  return {
    predict: (batch) => scoresOf([workspace.votes(voters, reader.features(batch), batch.rows)], classes),
    learn(batch, oracle) {
      const { features, labels } = reader.labelled(batch, oracle);
      const events: Record<string, number> = {};
      workspace.eachPiece(features, labels, (count) => tree.learnPiece(count, events));
      return {
        rules: canGrow ? tree.leaves : undefined,
        events,
        notices: memoryNotices(canGrow && tree.isFull),
      };
    },
    snapshot: async () => pack(SINGLE_TREE_VERSION, tree.state()),
  };
}
