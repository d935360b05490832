import type { Diagnostics, LabelOracle, Learner } from '../../learner.js';
import { NO_LABEL, type Schema } from '../../schema.js';
import { concatenate, sum } from '../../support/arrays.js';
import { Random } from '../../support/random.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { PartitionedBatch, Task } from '../../task.js';
import { type Layout, layoutOf } from './c45/training-set.js';
import { countLeaves, forecast, type Tree } from './c45/tree.js';
import { Chunk, type Draft } from './chunk.js';
import type { Committee } from './opinion.js';
import type { Settings } from './options.js';
import { query } from './querying.js';
import { selfTrain } from './self-training.js';
import { byAccuracy, byValidatedVariance, byVariance } from './weights.js';

const STATE_VERSION = 1;

interface State {
  /** Oldest first. */
  trees: Tree[];
  weights: number[];
  batchesLearned: number;
}

export const voteTask: Task<Pick<State, 'trees' | 'weights'>, Float32Array> = {
  name: 'dsesal/vote',
  run({ trees, weights }, features, { rows }) {
    const { classes } = trees[0];
    const votes = new Float64Array(rows * classes);
    trees.forEach((tree, member) => {
      const { at, probabilities } = forecast(tree, features, rows);
      for (let row = 0, cell = 0; row < rows; row++) {
        for (let label = 0; label < classes; label++) votes[cell++] += weights[member] * probabilities[at[row] + label];
      }
    });
    return new Float32Array(votes);
  },
};

/** The trees of the latest batches, one from each, in a weighted vote. */
export class ChunkEnsemble implements Learner<PartitionedBatch> {
  private readonly layout: Layout;
  private readonly state: State;

  constructor(
    schema: Schema,
    private readonly settings: Settings,
    private readonly seed: number,
    snapshot?: Snapshot,
  ) {
    this.layout = layoutOf(schema);
    this.state = snapshot ? unpack<State>(STATE_VERSION, snapshot) : { trees: [], weights: [], batchesLearned: 0 };
  }

  async predict(batch: PartitionedBatch): Promise<Float32Array> {
    const { trees, weights } = this.state;
    const { classes } = this.layout;
    if (trees.length === 0) return new Float32Array(batch.rows * classes).fill(1 / classes);
    return concatenate(await batch.map(voteTask, () => ({ trees, weights })));
  }

  /** The paper's Algorithm 3. A batch without a label to buy changes nothing. */
  async learn(batch: PartitionedBatch, oracle: LabelOracle): Promise<Diagnostics> {
    const { state, settings } = this;
    const random = new Random(this.seed, 'ties', state.batchesLearned++);
    if (oracle.remaining === 0) return this.size();
    const elders = state.trees.slice(Math.max(0, state.trees.length + 1 - settings.trees));
    const chunk = new Chunk(batch, elders, random, this.layout, settings);
    const seedRows = Math.min(oracle.remaining, Math.max(2, Math.round(settings.seedShare * batch.rows)));
    const seeded = chunk.start(oracle.draw(seedRows));
    const { draft: taught, rolledBack } = selfTrain(chunk, seeded, oracle, settings);
    const draft = query(chunk, taught, oracle, settings);
    state.trees = [...elders, draft.newest.tree];
    state.weights = this.weigh(chunk, draft).weights;
    if (settings.beta === 0) return this.size();
    const events = settings.guard === 'none' ? undefined : { rollbacks: Number(rolledBack) };
    return { ...this.size(), pseudoLabels: pseudoLabelsOf(chunk, draft), events };
  }

  async snapshot(): Promise<Snapshot> {
    return pack(STATE_VERSION, this.state);
  }

  /** The published weights go by variance where the queries do, and by accuracy in the two baselines. */
  private weigh(chunk: Chunk, draft: Draft): Committee {
    const { weights, selection } = this.settings;
    if (weights === 'validated') return byValidatedVariance(chunk, draft);
    const usesVariance = (weights === 'paper' ? selection : weights) === 'variance';
    return (usesVariance ? byVariance : byAccuracy)([...chunk.elders, draft.newest], draft.labelled);
  }

  private size(): Diagnostics {
    const { trees } = this.state;
    return { models: trees.length, rules: sum(trees.map(countLeaves)) };
  }
}

function pseudoLabelsOf(chunk: Chunk, { guessed }: Draft): Int16Array {
  const labels = new Int16Array(chunk.rows).fill(NO_LABEL);
  for (let at = 0; at < guessed.rows.length; at++) labels[guessed.rows[at]] = guessed.labels[at];
  return labels;
}
