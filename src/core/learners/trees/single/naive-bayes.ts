import type { TreeShape } from '../../../../kernels/trees/shape.js';
import { restoreTree, type StoredTree } from '../../../../kernels/trees/stored.js';
import type { Diagnostics, LabelOracle } from '../../../learner.js';
import { testBatch, testTask } from '../../../passes.js';
import { andThen, type PartitionedBatch } from '../../../task.js';
import { defineLearner } from '../../definition.js';
import { Tree, type TreeState } from '../tree/tree.js';
import { bytesNeeded, type SplitOptions, scoresOf, shapeFor, Workspace } from '../tree/workspace.js';
import { type SingleTree, SingleTreeLearner } from './learner.js';

const NO_SPLITS: SplitOptions = {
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

/** A smaller batch is predicted on the calling thread, which is quicker than copying the model for each partition. */
const FEWEST_ROWS_FOR_TASKS = 2000;

/** This thread's workspace for tasks. It is kept for as long as the models have the same shape. */
let hosted: { key: string; workspace: Workspace } | undefined;

const predictTask = testTask<{ shape: TreeShape; classes: number; leaf: StoredTree }, void>(
  'naive-bayes.predict',
  ({ shape, classes, leaf }, rows, predictions) => {
    const key = `${shape.classes} ${shape.categories}`;
    if (hosted?.key !== key) hosted = { key, workspace: new Workspace(shape, NO_SPLITS) };
    const { workspace } = hosted;
    const { nodes, piece } = workspace;
    const voters = [{ root: restoreTree(nodes, leaf)[0], voteShare: 1 }];
    for (let start = 0; start < rows.count; start += piece.capacity) {
      const count = Math.min(piece.capacity, rows.count - start);
      rows.read(piece.features(), start, count);
      const votes = new Int32Array(count * shape.classes);
      workspace.voteOnPiece(voters, count, votes, 0);
      predictions.add(count, scoresOf([votes], count, classes));
    }
    nodes.freeTree(voters[0].root);
  },
);

class NaiveBayes extends SingleTreeLearner<TreeState> {
  readonly scoresOnHosts = true;

  override predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    if (batch.rows < FEWEST_ROWS_FOR_TASKS) return super.predict(batch);
    const { classes } = this;
    const input = { shape: this.workspace.shape, classes, leaf: this.tree.state().nodes };
    return andThen(testBatch(batch, predictTask, { input, classes }), ({ scores }) => scores);
  }

  /** It has no leaves to count, and no limit to reach. */
  override learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics {
    return { events: super.learn(batch, oracle).events };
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
  tasks: [predictTask],
  memory: (schema) => bytesNeeded(shapeFor(schema), 1, 0),
  create: (schema, _options, _seed, snapshot) =>
    new NaiveBayes(schema, NO_SPLITS, snapshot, (workspace, state) => new SingleLeaf(workspace, 0, state)),
});
