import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import { plainRows } from '../../../kernels/linear/encoded-rows.js';
import { nearestRows, type StoredRows } from '../../../kernels/neighbours/index.js';
import { inputCount } from '../../features/encoding.js';
import { newScaler, type Scaler } from '../../features/scaler.js';
import { StandardisedView, scalingOption } from '../../features/standardised.js';
import { appending, widenMatrix } from '../../features/widening.js';
import type { Diagnostics, LabelOracle, Learner } from '../../learner.js';
import type { Schema } from '../../schema.js';
import { booleanOption, integerOption, type ValuesOf } from '../../settings/options.js';
import { concatenate, gatherRows } from '../../support/arrays.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import { andThen, MemoryBatch, type PartitionedBatch, type Task } from '../../task.js';
import { defineLearner } from '../definition.js';
import {
  addLabels,
  addRows,
  type MicroClusters,
  moveCentres,
  newMicroClusters,
  releaseStragglers,
  widenClusters,
} from './micro-clusters.js';
import { propagateLabels } from './propagation.js';

const STATE_VERSION = 1;
/** Rows are assigned to clusters this many at a time, and then the centres move. */
const STEP_ROWS = 256;

const options = {
  clusters: integerOption(100, [1, 2000], 'The number of micro-clusters'),
  unlabelled: booleanOption(true, 'Cluster the unlabelled rows too'),
  scaling: scalingOption,
};
type Options = ValuesOf<typeof options>;

/** The layout of a snapshot. */
interface StoredClusters {
  scaler: Scaler;
  clusters: MicroClusters;
  /** Clusters x classes. */
  probabilities: Float32Array;
  /** The value of `clusters.rowsSeen` when `probabilities` was worked out. */
  propagatedAt: number;
}

const predictTask: Task<
  { encoding: Encoding; centres: StoredRows; probabilities: Float32Array; classes: number },
  Float32Array
> = {
  name: 'cluster-and-label.predict',
  run: ({ encoding, centres, probabilities, classes }, features) =>
    gatherRows(probabilities, classes, nearestRows(centres, plainRows(encoding, features)).rows),
};

class ClusterAndLabel implements Learner<PartitionedBatch> {
  private readonly state: StoredClusters;
  private readonly view: StandardisedView;

  constructor(
    schema: Schema,
    private readonly options: Options,
    snapshot?: Snapshot,
  ) {
    const clusters = newMicroClusters(options.clusters, inputCount(schema), schema.classes.length);
    this.state = snapshot
      ? unpack(STATE_VERSION, snapshot)
      : { scaler: newScaler(schema), clusters, probabilities: propagateLabels(clusters), propagatedAt: 0 };
    this.view = new StandardisedView(schema, options.scaling, this.state.scaler);
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    const { clusters, probabilities } = this.state;
    const classes = this.view.schema.classes.length;
    if (clusters.centres.rows === 0) return new Float32Array(batch.rows * classes).fill(1 / classes);
    const input = { encoding: this.view.encoding, centres: clusters.centres, probabilities, classes };
    return andThen(
      batch.map(predictTask, () => input),
      concatenate,
    );
  }

  async observe(batch: PartitionedBatch): Promise<undefined> {
    if (!this.options.unlabelled) return;
    await this.cluster(batch);
    if (this.state.clusters.rowsSeen - this.state.propagatedAt >= STEP_ROWS) this.propagate();
  }

  async learn(batch: PartitionedBatch, oracle: LabelOracle): Promise<Diagnostics> {
    const { clusters } = this.state;
    const { rows, labels } = oracle.draw();
    if (rows.length > 0) {
      const features = gatherRows(batch.features(), this.view.schema.features.length, rows);
      if (!this.options.unlabelled || clusters.centres.rows === 0)
        await this.cluster(new MemoryBatch(batch.index, rows.length, features));
      addLabels(clusters, this.view.rows(features), labels);
      this.propagate();
    }
    return { rules: clusters.centres.rows };
  }

  grow(schema: Schema): void {
    const { state } = this;
    const growth = this.view.grow(schema);
    widenClusters(state.clusters, growth);
    state.probabilities = widenMatrix(state.probabilities, appending(this.options.clusters), growth.classes);
  }

  async snapshot(): Promise<Snapshot> {
    return pack(STATE_VERSION, this.state);
  }

  private async cluster(batch: PartitionedBatch): Promise<void> {
    const before = this.view.encoding;
    const rescaling = await this.view.update(batch);
    if (this.view.encoding !== before) {
      const moves = this.view.movesSince(before).filter(({ input }) => !rescaling?.jumps.includes(input));
      moveCentres(this.state.clusters, moves);
      if (rescaling) releaseStragglers(this.state.clusters, rescaling.moves);
    }
    const features = batch.features();
    const step = STEP_ROWS * this.view.schema.features.length;
    for (let start = 0; start < features.length; start += step) {
      addRows(this.state.clusters, this.view.rows(features.subarray(start, start + step)));
    }
  }

  private propagate(): void {
    const { state } = this;
    state.probabilities = propagateLabels(state.clusters);
    state.propagatedAt = state.clusters.rowsSeen;
  }
}

/**
 * Cluster-and-label (Le Nguyen, Gomes and Bifet 2019): all rows shape a set of micro-clusters, which count the labels
 * that fall in them. A row is predicted by its nearest cluster.
 *
 *     wescatter run sea --learner cluster-and-label --labels 0.01
 */
export const clusterAndLabel = defineLearner({
  name: 'cluster-and-label',
  summary: 'Semi-supervised: micro-clusters of all rows, which count the labels that fall in them',
  caveat: "Its micro-clusters come from online k-means, where its paper uses CluStream's.",
  options,
  defaultLabels: 0.05,
  variants: {
    full: { help: 'The whole method' },
    'no-unlabelled': { help: 'Only labelled rows are clustered', options: { unlabelled: false } },
  },
  view: 'standardised',
  tasks: [predictTask],
  tuning: { clusters: [30, 100, 300] },
  memory: (schema, { clusters }, { batchSize, partitions }) =>
    4 * (inputCount(schema) + schema.classes.length) * (batchSize + STEP_ROWS + 2 * clusters * (partitions + 1)),
  create: (schema, given, _seed, snapshot) => new ClusterAndLabel(schema, given, snapshot),
});
