import type { Batch, LabelOracle, Learner, Revealed } from './learner.js';
import { countBelow } from './support/arrays.js';
import type { Tokens } from './tokens.js';

/** One partition of a batch. `start` counts from the batch's first row. */
export interface Range {
  index: number;
  start: number;
  rows: number;
}

/**
 * A pure function of its input and one partition's features, which may run in another thread or on another machine.
 * Input and output are plain data. The task changes neither its input nor `features`, and keeps no reference to
 * `features` or to its output: the first is reused and the second is moved to the caller.
 */
export interface Task<I, O> {
  name: string;
  run(input: I, features: Float32Array, part: Range): O;
}

/** Rows that a task copies into its own memory, piece by piece. They are valid until the task returns. */
export interface Rows {
  readonly count: number;
  /** Features in a row. */
  readonly width: number;
  /** Copies `count` rows, from row `start` on, to the beginning of `target`, which may be a view of kernel memory. */
  read(target: Float32Array, start: number, count: number): void;
}

/** Rows in stream order, with a class for each. */
export interface LabelledRows extends Rows {
  readonly labels: Uint16Array;
}

/** Takes a partition's predictions, in row order. */
export interface Predictions {
  /**
   * Takes the next `count` rows from the beginning of the arrays, which the task may then reuse. `scores` is rows x
   * classes. `pseudoLabels` has the class that the learner would give each row itself, or -1.
   */
  add(count: number, scores: Float32Array, pseudoLabels?: Int16Array): void;
}

/** What one partition has to learn from. */
export interface TrainingRows {
  /** The rows whose labels were bought. */
  labelled: LabelledRows;
  /** The last of the other rows that the test pass gave a pseudo-label. */
  pseudoLabelled: LabelledRows;
}

/** Predicts one partition. It reads the rows once, in order, and adds a prediction for each. See `passes.ts`. */
export type TestPass<I, O> = (input: I, rows: Rows, predictions: Predictions, part: Range) => O;

/** Learns one partition. See `passes.ts`. */
export type TrainPass<I, O> = (input: I, rows: TrainingRows, part: Range) => O;

/** What a test pass is asked to do. It is the same for every partition. */
export interface TestRequest<I> {
  input: I;
  classes: number;
  /**
   * Given by a learner that will go on with `buyLabels` and `trainBatch`: the most pseudo-labelled rows that one
   * partition learns from. It may be 0 or infinite.
   */
  pseudoRows?: number;
}

/**
 * The protocol's way to keep a batch's rows, scores and labels on the hosts of its partitions. Learners reach it
 * through the functions of `passes.ts`, which work without it too.
 */
export interface BatchHosts {
  /** Runs a test pass whose predictions the hosts score. Undefined if the batch has been scored already. */
  test<I, O>(task: Task<never, unknown>, request: TestRequest<I>): O[] | Promise<O[]> | undefined;
  /** Buys the oracle's whole allowance, and tells how many labels that is. Undefined if the hosts cannot deliver them. */
  buy(oracle: LabelOracle): number | undefined;
  /** Runs a train pass over what `buy` bought. */
  train<I, O>(task: Task<never, unknown>, input: I): O[] | Promise<O[]>;
}

/** A built-in learner. */
export interface PartitionedLearner extends Learner<PartitionedBatch> {
  /**
   * True if, for the next batch, the learner needs neither its own scores nor single labels on the calling thread:
   * `predict` returns the scores of `testBatch` unread, and labels from `buyLabels` go only to `trainBatch`.
   */
  readonly scoresOnHosts?: boolean;
}

/** A batch whose partitions can be worked on in parallel. Built-in learners get these. */
export interface PartitionedBatch extends Batch {
  /** The outputs come in partition order, and may come at once if the tasks ran on this thread. */
  map<I, O>(task: Task<I, O>, input: (part: Range) => I): O[] | Promise<O[]>;
  /** The first row's place in the stream if the rows are consecutive, and else the place of each. Held-out rows have none. */
  places?: number | number[];
  /** Present only for a learner with `scoresOnHosts`, when nothing else needs the scores of single rows. */
  readonly hosts?: BatchHosts;
  /** Of a batch on disk: reads its features into the caller's array, which takes a fifth of the time of a new one. */
  readFeatures?(target: Float32Array): void;
  /** Of a batch on disk: reads `rows` of its rows from row `start` on, and no others. */
  readRows?(start: number, rows: number): Float32Array;
  /** Of a large batch on disk: the tokens of some of its rows from row `start` on. They are valid until the next call. */
  readTokens?(start: number): Tokens;
}

/** Continues with a value or a promise of it. Unlike `await`, it stays synchronous when the value is ready. */
export function andThen<T, U>(value: T | Promise<T>, next: (value: T) => U | Promise<U>): U | Promise<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Cuts rows into nearly equal partitions, none of them empty. */
export function partitionRanges(rows: number, partitions: number): Range[] {
  const count = Math.min(rows, partitions);
  const ranges: Range[] = [];
  for (let index = 0; index < count; index++) {
    const start = Math.floor((index * rows) / count);
    ranges.push({ index, start, rows: Math.floor(((index + 1) * rows) / count) - start });
  }
  return ranges;
}

/** The labels that fall in one partition, with rows counted from the partition's start. */
export function revealedIn({ rows, labels }: Revealed, part: Range): Revealed {
  const from = countBelow(rows, part.start);
  const to = countBelow(rows, part.start + part.rows);
  const own = rows.slice(from, to);
  for (let at = 0; at < own.length; at++) own[at] -= part.start;
  return { rows: own, labels: labels.slice(from, to) };
}

/** A batch over rows in memory, whose tasks run on the calling thread. */
export class MemoryBatch implements PartitionedBatch {
  readonly tokens?: () => Tokens;
  places?: number | number[];

  constructor(
    readonly index: number,
    readonly rows: number,
    private readonly values: Float32Array,
    private readonly partitions = 1,
    tokens?: Tokens,
  ) {
    this.tokens = tokens && (() => tokens);
  }

  features(): Float32Array {
    return this.values;
  }

  map<I, O>(task: Task<I, O>, input: (part: Range) => I): O[] {
    const { rows, values } = this;
    const whole = { index: 0, start: 0, rows };
    if (this.partitions === 1) return [task.run(input(whole), values, whole)];
    const width = values.length / rows;
    return partitionRanges(rows, this.partitions).map((part) =>
      task.run(input(part), values.subarray(part.start * width, (part.start + part.rows) * width), part),
    );
  }
}
