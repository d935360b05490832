import { booleanOption } from '../../../settings/options.js';
import { defineLearner } from '../../definition.js';
import { TREE_OPTIONS, TREE_TUNING } from '../options.js';
import { Tree } from '../tree/tree.js';
import { bytesNeeded, shapeFor } from '../tree/workspace.js';
import { type SingleTree, SingleTreeLearner } from './learner.js';

class PlainTree extends Tree implements SingleTree {
  learnPiece(count: number): void {
    this.workspace.piece.setUnitWeights(count);
    this.learnRows(0, count);
  }
}

/**
 * The Hoeffding tree, or very fast decision tree: a leaf splits once enough rows show which feature is best.
 * Domingos and Hulten, "Mining high-speed data streams", 2000.
 *
 *     wescatter run sea --learner hoeffding-tree
 */
export const hoeffdingTree = defineLearner({
  name: 'hoeffding-tree',
  summary: "Baseline: a Hoeffding tree with adaptive naive Bayes leaves and MOA's defaults",
  options: {
    ...TREE_OPTIONS,
    rankAllClasses: booleanOption(false, 'Naive Bayes rules no class out, so it also decides on a row that fits none'),
  },
  defaultLabels: 1,
  tuning: TREE_TUNING,
  memory: (schema, { megabytes }) => bytesNeeded(shapeFor(schema), 1, megabytes),
  create: (schema, options, _seed, snapshot) =>
    new SingleTreeLearner(
      schema,
      options,
      snapshot,
      (workspace, state) => new PlainTree(workspace, options.megabytes * 2 ** 20, state),
    ),
});
