/**
 * What SCARGC and AMANDA share. Both classify by the nearest training rows, and replace those by a pool of later rows
 * that they have labelled themselves.
 */
import {
  FEATURE_KINDS,
  neighbourVotes,
  newStoredRows,
  type StoredRows,
  storeRow,
} from '../../../../kernels/neighbours/index.js';
import type { Diagnostics, LabelOracle } from '../../../learner.js';
import { NO_LABEL, numericColumns, type Schema } from '../../../schema.js';
import { integerOption } from '../../../settings/options.js';
import { argmax, gatherRows } from '../../../support/arrays.js';
import { pack, type Snapshot, unpack } from '../../../support/snapshot.js';
import type { PartitionedBatch, PartitionedLearner } from '../../../task.js';
import { chooseInputs, type Inputs, readInputs } from '../inputs.js';
import {
  countBatch,
  joinRows,
  type LabelledRows,
  labelLatestRows,
  newRowCount,
  noRows,
  type RowCount,
  rowNumbers,
  sliceRows,
  withBatch,
} from '../recent-rows.js';

const STATE_VERSION = 1;

export const windowOption = integerOption(2000, [1, 100_000], 'The most training rows that are kept while labels come');

/** Standardised inputs, `size` in a row, with a class for each row. */
export interface Points {
  values: Float32Array;
  size: number;
  labels: Int16Array;
}

/** `Memory` is what a method carries from one pool to the next. It is plain data. */
export interface PoolMethod<Memory> {
  neighbours: number;
  poolRows: number;
  /** If given, a pool takes all the rows that wait, up to this many. */
  mostPoolRows?: number;
  window: number;
  /** The pool comes with its predicted classes. */
  adapt(pool: Points, training: Points, memory?: Memory): Adapted<Memory>;
}

export interface Adapted<Memory> {
  /** The rows of the pool that are the training rows from now on, or none to keep the present ones. */
  rows: number[];
  /** The class of every row of the pool. */
  labels: Int16Array;
  memory?: Memory;
}

interface Model<Memory> {
  training: LabelledRows;
  /** The rows since the last pool, with the labels that were bought for them. */
  waiting: LabelledRows;
  /** Fixed by the first pool. */
  inputs?: Inputs;
  memory?: Memory;
}

/** Classifies by the nearest of some points. */
class Neighbours {
  private readonly stored: StoredRows;
  private readonly labels: Uint16Array;

  constructor({ values, size, labels }: Points) {
    this.stored = {
      ...newStoredRows(new Uint8Array(size).fill(FEATURE_KINDS.unscaled), labels.length),
      rows: labels.length,
    };
    for (let row = 0; row < labels.length; row++) storeRow(this.stored, row, values, row * size);
    this.labels = Uint16Array.from(labels);
  }

  votes(values: Float32Array, classes: number, count: number): Float32Array {
    return neighbourVotes(this.stored, this.labels, classes, count, values);
  }
}

export class PoolLearner<Memory> implements PartitionedLearner {
  private readonly state: { count: RowCount; model: Model<Memory> };
  private readonly width: number;
  /** The model once its waiting rows are used. That has to wait for their labels, if any come, so `predict` works it out. */
  private next?: { model: Model<Memory>; inputs?: Inputs; neighbours?: Neighbours };

  constructor(
    private schema: Schema,
    private readonly method: PoolMethod<Memory>,
    snapshot?: Snapshot,
  ) {
    this.width = schema.features.length;
    this.state = snapshot
      ? unpack(STATE_VERSION, snapshot)
      : { count: newRowCount(), model: { training: noRows(), waiting: noRows() } };
  }

  predict(batch: PartitionedBatch): Float32Array {
    const classes = this.schema.classes.length;
    this.next ??= { model: this.caughtUp() };
    const { next } = this;
    const { training, inputs } = next.model;
    next.inputs ??= inputs ?? this.inputsOf(training);
    if (next.inputs.columns.length === 0) return new Float32Array(batch.rows * classes).fill(1 / classes);
    next.neighbours ??= new Neighbours(this.pointsOf(training, next.inputs));
    return next.neighbours.votes(
      readInputs(next.inputs, batch.features(), this.width, 0),
      classes,
      this.method.neighbours,
    );
  }

  observe(batch: PartitionedBatch): void {
    const { state } = this;
    const model = this.next?.model ?? this.caughtUp();
    state.model = { ...model, waiting: withBatch(model.waiting, batch) };
    countBatch(state.count, batch);
    if (state.model.waiting.labels.length >= this.method.poolRows) this.next = undefined;
    else if (this.next) this.next.model = state.model;
  }

  /** A label joins the training rows. Where every waiting row has one, as in a warm-up, the method starts anew from them. */
  learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics {
    const revealed = oracle.draw();
    if (revealed.rows.length === 0) return {};
    const { count, model } = this.state;
    labelLatestRows(model.waiting, count, rowNumbers(count, batch, revealed), revealed);
    const bought = {
      features: gatherRows(batch.features(), this.width, revealed.rows),
      labels: Int16Array.from(revealed.labels),
    };
    const all = joinRows([model.training, bought]);
    const training = sliceRows(all, all.labels.length - this.method.window);
    this.state.model = model.waiting.labels.includes(NO_LABEL)
      ? { ...model, training }
      : { training, waiting: noRows() };
    this.next = undefined;
    return {};
  }

  grow(schema: Schema): void {
    this.schema = schema;
  }

  async snapshot(): Promise<Snapshot> {
    return pack(STATE_VERSION, this.state);
  }

  private inputsOf({ features }: LabelledRows): Inputs {
    return chooseInputs(features, this.width, numericColumns(this.schema));
  }

  private pointsOf({ features, labels }: LabelledRows, inputs: Inputs): Points {
    return { values: readInputs(inputs, features, this.width, 0), size: inputs.columns.length, labels };
  }

  private caughtUp(): Model<Memory> {
    const { poolRows, mostPoolRows = poolRows, neighbours } = this.method;
    const classes = this.schema.classes.length;
    let { training, waiting, memory } = this.state.model;
    if (waiting.labels.length < poolRows) return this.state.model;
    const inputs = this.state.model.inputs ?? this.inputsOf(training);
    if (inputs.columns.length === 0) return { training, waiting: noRows() };
    let start = 0;
    while (start + poolRows <= waiting.labels.length) {
      const rows = sliceRows(waiting, start, start + mostPoolRows);
      start += rows.labels.length;
      const [known, pool] = [this.pointsOf(training, inputs), this.pointsOf(rows, inputs)];
      const votes = new Neighbours(known).votes(pool.values, classes, neighbours);
      const labels = rows.labels.map((label, row) =>
        label === NO_LABEL ? argmax(votes, row * classes, classes) : label,
      );
      const adapted = this.method.adapt({ ...pool, labels }, known, memory);
      memory = adapted.memory;
      if (adapted.rows.length === 0) continue;
      const isBought = (row: number): boolean => rows.labels[row] !== NO_LABEL;
      training = {
        features: gatherRows(rows.features, this.width, adapted.rows),
        labels: Int16Array.from(adapted.rows, (row) => (isBought(row) ? rows.labels : adapted.labels)[row]),
      };
    }
    return { training, waiting: sliceRows(waiting, start), inputs, memory };
  }
}
