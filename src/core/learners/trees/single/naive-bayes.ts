import { unpack } from '../../../support/snapshot.js';
import { defineLearner } from '../../definition.js';
import { Tree, type TreeState } from '../tree/tree.js';
import { bytesNeeded, type GrowthOptions, refuseIfTooLarge, shapeFor, Workspace } from '../tree/workspace.js';
import { SINGLE_TREE_VERSION, type SingleTree, singleTreeLearner } from './learner.js';

const NO_GROWTH: GrowthOptions = {
  leafPrediction: 'naive-bayes',
  gracePeriod: Number.POSITIVE_INFINITY,
  splitConfidence: 0,
  tieThreshold: 0,
  splitPoints: 0,
};

/** With this many rows, it is quicker to derive the densities once for all of them. The result is the same. */
const FEWEST_TO_ACCUMULATE = 16;

/** A tree that stays one leaf. */
class SingleLeaf extends Tree implements SingleTree {
  learnPiece(count: number): void {
    const { piece, nodes } = this.workspace;
    if (count < FEWEST_TO_ACCUMULATE) {
      for (let row = 0; row < count; row++) this.learnRow(row, piece.label(row), 1);
      return;
    }
    this.prepare(this.root);
    for (let row = 0; row < count; row++) nodes.kernels.accumulateRow(this.root, row, piece.label(row), 1);
    nodes.kernels.refresh(this.root);
  }
}

/**
 * Naive Bayes, with a normal distribution for each numeric feature and Laplace's correction for each nominal one.
 * John and Langley, "Estimating continuous distributions in Bayesian classifiers", 1995.
 *
 *     wescatter run sea --learner naive-bayes
 */
export const naiveBayes = defineLearner({
  name: 'naive-bayes',
  summary: 'Baseline: naive Bayes with normal and categorical distributions',
  options: {},
  defaultLabels: 1,
  memory: (schema) => bytesNeeded(shapeFor(schema), 1, 0),
  create(schema, _options, _seed, snapshot) {
    const shape = shapeFor(schema);
    refuseIfTooLarge(shape, 1);
    const workspace = new Workspace(shape, NO_GROWTH);
    const state = snapshot && unpack<TreeState>(SINGLE_TREE_VERSION, snapshot);
    return singleTreeLearner(workspace, new SingleLeaf(workspace, 0, undefined, state?.nodes), false);
  },
});
