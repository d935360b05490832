import type { Learner } from '../../../learner.js';
import { pack } from '../../../support/snapshot.js';
import { memoryNotices } from '../options.js';
import type { Tree } from '../tree/tree.js';
import { labelledRows, scoresOf, type Workspace } from '../tree/workspace.js';

export const SINGLE_TREE_VERSION = 1;

/** A tree that is a whole learner. Its snapshot is its `state()`. */
export interface SingleTree extends Tree {
  /** Learns the first `count` rows of the piece, and adds what happened to `events`. */
  learnPiece(count: number, events: Record<string, number>): void;
}

export function singleTreeLearner(workspace: Workspace, tree: SingleTree, canGrow = true): Learner {
  const { classes, categories } = workspace.shape;
  const voters = [tree];
  return {
    predict: (batch) => scoresOf([workspace.votes(voters, batch.features(), batch.rows)], classes),
    learn(batch, oracle) {
      const { features, labels } = labelledRows(batch, oracle, categories.length);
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
