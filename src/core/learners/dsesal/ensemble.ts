import type { Diagnostics, LabelOracle, Learner } from '../../learner.js';
import { NO_LABEL, type Schema } from '../../schema.js';
import { concatenate, sum } from '../../support/arrays.js';
import { Random } from '../../support/random.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { PartitionedBatch, Task } from '../../task.js';
import { type FeatureLayout, featureLayoutOf } from './c45/training-set.js';
import { type C45Tree, classify, countLeaves, withClasses } from './c45/tree.js';
import { BatchRows, type ChunkTraining } from './chunk.js';
import type { DsesalOptions } from './options.js';
import { query } from './querying.js';
import { selfTrain } from './self-training.js';
import type { WeightedTrees } from './voting.js';
import { byAccuracy, byValidatedVariance, byVariance } from './weights.js';

const STATE_VERSION = 1;

/** The layout of a snapshot. Renaming a field, here or in `C45Tree`, needs a migration. */
interface StoredEnsemble {
  /** Oldest first. */
  trees: C45Tree[];
  weights: number[];
  batchesLearned: number;
}

export const treeVoteTask: Task<Pick<StoredEnsemble, 'trees' | 'weights'>, Float32Array> = {
  name: 'dsesal/vote',
  run({ trees, weights }, features, { rows }) {
    const { classes } = trees[0];
    const votes = new Float64Array(rows * classes);
    trees.forEach((tree, member) => {
      const { at, probabilities } = classify(tree, features, rows);
      for (let row = 0, cell = 0; row < rows; row++) {
        for (let label = 0; label < classes; label++) votes[cell++] += weights[member] * probabilities[at[row] + label];
      }
    });
    return new Float32Array(votes);
  },
};

/** A weighted vote of C4.5 trees, one from each of the latest batches. */
export class ChunkEnsemble implements Learner<PartitionedBatch> {
  private layout: FeatureLayout;
  private readonly state: StoredEnsemble;

  constructor(
    schema: Schema,
    private readonly options: DsesalOptions,
    private readonly seed: number,
    snapshot?: Snapshot,
  ) {
    this.layout = featureLayoutOf(schema);
    this.state = snapshot
      ? unpack<StoredEnsemble>(STATE_VERSION, snapshot)
      : { trees: [], weights: [], batchesLearned: 0 };
  }

  async predict(batch: PartitionedBatch): Promise<Float32Array> {
    const { trees, weights } = this.state;
    const { classes } = this.layout;
    if (trees.length === 0) return new Float32Array(batch.rows * classes).fill(1 / classes);
    return concatenate(await batch.map(treeVoteTask, () => ({ trees, weights })));
  }

  /** The paper's Algorithm 3. A batch without a label to buy changes nothing. */
  async learn(batch: PartitionedBatch, oracle: LabelOracle): Promise<Diagnostics> {
    const { state, options } = this;
    const random = new Random(this.seed, 'ties', state.batchesLearned++);
    if (oracle.remaining === 0) return this.size();
    const earlierTrees = state.trees.slice(Math.max(0, state.trees.length + 1 - options.trees));
    const chunk = new BatchRows(batch, earlierTrees, random, this.layout, options);
    const seedRows = Math.min(oracle.remaining, Math.max(2, Math.round(options.seedShare * batch.rows)));
    const seeded = chunk.start(oracle.draw(seedRows));
    const { training: taught, rolledBack } = selfTrain(chunk, seeded, oracle, options);
    const training = query(chunk, taught, oracle, options);
    state.trees = [...earlierTrees, training.newest.tree];
    state.weights = this.weigh(chunk, training).weights;
    if (options.beta === 0) return this.size();
    const events = options.guard === 'none' ? undefined : { rollbacks: Number(rolledBack) };
    return { ...this.size(), pseudoLabels: pseudoLabelsOf(chunk, training), events };
  }

  /** The present trees give a new class no vote, and take a new category for a missing value. Their successors learn both. */
  grow(schema: Schema): void {
    this.layout = featureLayoutOf(schema);
    this.state.trees = this.state.trees.map((tree) => withClasses(tree, this.layout.classes));
  }

  async snapshot(): Promise<Snapshot> {
    return pack(STATE_VERSION, this.state);
  }

  /** The paper weighs trees by variance if it also queries by variance, and by accuracy in its two baselines. */
  private weigh(chunk: BatchRows, training: ChunkTraining): WeightedTrees {
    const { weights, selection } = this.options;
    if (weights === 'validated') return byValidatedVariance(chunk, training);
    const usesVariance = (weights === 'paper' ? selection : weights) === 'variance';
    return (usesVariance ? byVariance : byAccuracy)([...chunk.earlierTrees, training.newest], training.labelled);
  }

  private size(): Diagnostics {
    const { trees } = this.state;
    return { models: trees.length, rules: sum(trees.map(countLeaves)) };
  }
}

function pseudoLabelsOf(chunk: BatchRows, { pseudoLabelled }: ChunkTraining): Int16Array {
  const labels = new Int16Array(chunk.rows).fill(NO_LABEL);
  for (let at = 0; at < pseudoLabelled.rows.length; at++) labels[pseudoLabelled.rows[at]] = pseudoLabelled.labels[at];
  return labels;
}
