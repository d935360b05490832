// A learner's two passes over a batch, written once for both ways of running them. Where the batch has `hosts`, rows,
// scores and labels stay with each partition's host, and only sums come back. Otherwise they come to this thread.
import { copyCells } from '../kernels/memory/copy.js';
import type { LabelOracle, Revealed } from './learner.js';
import { NO_LABEL } from './schema.js';
import { concatenate } from './support/arrays.js';
import {
  andThen,
  type LabelledRows,
  type PartitionedBatch,
  type Predictions,
  type Range,
  type Rows,
  revealedIn,
  type Task,
  type TestPass,
  type TestRequest,
  type TrainPass,
} from './task.js';

/** 128 kB: a piece stays in the second-level cache, and still repays its system call. */
const PIECE_VALUES = 32_768;

/** How many rows a pass should read at once. It is a multiple of `multiple`. */
export function pieceRows(width: number, multiple = 1): number {
  return multiple * Math.max(1, Math.floor(PIECE_VALUES / width / multiple));
}

/** What `predict` returns in place of scores that the hosts have counted already. */
export const SCORED_ON_HOSTS: Float32Array = new Float32Array(0);

/** The outcome of a test pass. */
export interface Tested<O> {
  /** In partition order. */
  outputs: O[];
  /** For `predict` to return. */
  scores: Float32Array;
  /** One for each row, if the pass gave any and they did not stay on the hosts. */
  pseudoLabels?: Int16Array;
}

/** The labels bought for a batch. Without `revealed`, they are on the hosts. */
export interface Purchase {
  count: number;
  revealed?: Revealed;
  /** One for each row, -1 where the label was bought. For `Diagnostics`; the hosts report theirs themselves. */
  pseudoLabels?: Int16Array;
}

export interface TestTask<I, O> extends Task<TestRequest<I>, Tested<O>> {
  test: TestPass<I, O>;
}

export interface TrainTask<I, O> extends Task<{ input: I; labelled: Revealed; pseudoLabelled: Revealed }, O> {
  train: TrainPass<I, O>;
}

class ArrayRows implements Rows {
  constructor(
    private readonly features: Float32Array,
    readonly count: number,
    readonly width: number,
  ) {}

  read(target: Float32Array, start: number, count: number): void {
    copyCells(target, 0, this.features, start * this.width, count * this.width);
  }
}

class ChosenRows implements LabelledRows {
  readonly count: number;
  readonly labels: Uint16Array;

  constructor(
    private readonly features: Float32Array,
    readonly width: number,
    private readonly chosen: Revealed,
  ) {
    this.count = chosen.rows.length;
    this.labels = chosen.labels;
  }

  read(target: Float32Array, start: number, count: number): void {
    const { features, width } = this;
    const { rows } = this.chosen;
    for (let at = 0; at < count; at++) copyCells(target, at * width, features, rows[start + at] * width, width);
  }
}

class KeptPredictions implements Predictions {
  readonly scores: Float32Array;
  pseudoLabels: Int16Array | undefined = undefined;
  private added = 0;

  constructor(
    private readonly rows: number,
    private readonly classes: number,
  ) {
    this.scores = new Float32Array(rows * classes);
  }

  add(count: number, scores: Float32Array, pseudoLabels?: Int16Array): void {
    copyCells(this.scores, this.added * this.classes, scores, 0, count * this.classes);
    if (pseudoLabels) {
      this.pseudoLabels ??= new Int16Array(this.rows);
      copyCells(this.pseudoLabels, this.added, pseudoLabels, 0, count);
    }
    this.added += count;
  }
}

/** Makes a task of a test pass. List it in the learner's `tasks`. */
export function testTask<I, O>(name: string, test: TestPass<I, O>): TestTask<I, O> {
  return {
    name,
    test,
    run({ input, classes }, features, part) {
      const kept = new KeptPredictions(part.rows, classes);
      const output = test(input, new ArrayRows(features, part.rows, features.length / part.rows), kept, part);
      return { outputs: [output], scores: kept.scores, pseudoLabels: kept.pseudoLabels };
    },
  };
}

/** Makes a task of a train pass. List it in the learner's `tasks`. */
export function trainTask<I, O>(name: string, train: TrainPass<I, O>): TrainTask<I, O> {
  return {
    name,
    train,
    run({ input, labelled, pseudoLabelled }, features, part) {
      const chosen = (rows: Revealed): LabelledRows => new ChosenRows(features, features.length / part.rows, rows);
      return train(input, { labelled: chosen(labelled), pseudoLabelled: chosen(pseudoLabelled) }, part);
    },
  };
}

function joinTested<O>(parts: Tested<O>[]): Tested<O> {
  if (parts.length === 1) return parts[0];
  return {
    outputs: parts.flatMap(({ outputs }) => outputs),
    scores: concatenate(parts.map(({ scores }) => scores)),
    pseudoLabels: parts[0].pseudoLabels && concatenate(parts.map(({ pseudoLabels }) => pseudoLabels as Int16Array)),
  };
}

/** Runs a test pass over every partition. With `pseudoRows`, hosts may keep its scores in `learn` too. */
export function testBatch<I, O>(
  batch: PartitionedBatch,
  task: TestTask<I, O>,
  request: TestRequest<I>,
): Tested<O> | Promise<Tested<O>> {
  const hosted = batch.hosts?.test<I, O>(task, request);
  if (hosted) return andThen(hosted, (outputs) => ({ outputs, scores: SCORED_ON_HOSTS }));
  return andThen(
    batch.map(task, () => request),
    joinTested,
  );
}

/** Takes these rows' pseudo-labels away. */
export function clearLabels(pseudoLabels: Int16Array, rows: Uint32Array): void {
  for (let at = 0; at < rows.length; at++) pseudoLabels[rows[at]] = NO_LABEL;
}

/** Buys all the labels that the oracle allows. The bought rows lose their pseudo-labels in `tested`. */
export function buyLabels(batch: PartitionedBatch, oracle: LabelOracle, tested?: Tested<unknown>): Purchase {
  const count = tested?.pseudoLabels ? undefined : batch.hosts?.buy(oracle);
  if (count !== undefined) return { count };
  const revealed = oracle.draw();
  const { rows } = revealed;
  const pseudoLabels = tested?.pseudoLabels;
  if (pseudoLabels) clearLabels(pseudoLabels, rows);
  return { count: rows.length, revealed, pseudoLabels };
}

/**
 * Fills `rows` and `labels` from their ends with the last rows that have a pseudo-label, and returns where they begin. The
 * loop stands alone, as V8 would otherwise compile its callers with it, several times over.
 */
function listLast(pseudoLabels: Int16Array, rows: Uint32Array, labels: Uint16Array): number {
  let first = rows.length;
  for (let row = pseudoLabels.length - 1; row >= 0 && first > 0; row--) {
    const label = pseudoLabels[row];
    rows[first - 1] = row;
    labels[first - 1] = label;
    // Without a branch, which would be taken at random. The next row overwrites one that has no pseudo-label.
    first -= 1 + (label >> 15);
  }
  return first;
}

/** The last `most` rows of a partition that have a pseudo-label, counted from the partition's start. */
export function lastPseudoLabelled(pseudoLabels: Int16Array | undefined, part: Range, most: number): Revealed {
  const room = pseudoLabels ? Math.min(most, part.rows) : 0;
  const rows = new Uint32Array(room);
  const labels = new Uint16Array(room);
  const first = pseudoLabels ? listLast(pseudoLabels.subarray(part.start, part.start + part.rows), rows, labels) : 0;
  return first === 0 ? { rows, labels } : { rows: rows.slice(first), labels: labels.slice(first) };
}

/** Runs a train pass over every partition. `pseudoRows` is the figure that the test pass was given. */
export function trainBatch<I, O>(
  batch: PartitionedBatch,
  task: TrainTask<I, O>,
  { input, purchase, pseudoRows }: { input: I; purchase: Purchase; pseudoRows: number },
): O[] | Promise<O[]> {
  const { revealed, pseudoLabels } = purchase;
  if (!revealed) return (batch.hosts as NonNullable<typeof batch.hosts>).train<I, O>(task, input);
  return batch.map(task, (part) => ({
    input,
    labelled: revealedIn(revealed, part),
    pseudoLabelled: lastPseudoLabelled(pseudoLabels, part, pseudoRows),
  }));
}
