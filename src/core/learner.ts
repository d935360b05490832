import type { Schema } from './schema.js';
import type { OptionValues } from './settings/options.js';
import type { Snapshot } from './support/snapshot.js';
import type { Tokens } from './tokens.js';

/** Consecutive rows of a stream. It holds no labels and no paths. */
export interface Batch {
  /** Counts batches from 0. */
  readonly index: number;
  readonly rows: number;
  /**
   * `wescatter live` predicts a batch in pieces, as its rows arrive. Each piece has the batch's `index`, and this field
   * says how many rows of the batch came before it. It is absent or 0 for a whole batch and for a first piece.
   */
  readonly offset?: number;
  /** Rows x features, row by row. Read on first use; not to be changed. */
  features(): Float32Array;
  /** For a learner that asks for them: the rows' categories, words and sparse cells. Absent if the stream has none. */
  tokens?(): Tokens;
}

/** Labels that were bought: `labels[i]` is the class of row `rows[i]` of the batch. */
export interface Revealed {
  rows: Uint32Array;
  labels: Uint16Array;
}

/** Sells the labels of one batch. What is left of the allowance carries over to the next batch. */
export interface LabelOracle {
  /** How many labels can still be bought. */
  readonly remaining: number;
  /** The rows that have a label and have not been bought, in ascending order. */
  available(): Uint32Array;
  /** Buys `count` more rows (default: all that remain), at random or in `--query` order. Rows come ascending. */
  draw(count?: number): Revealed;
  /** Buys the given rows, and answers in their order. Repeats are free; overspending throws. */
  ask(rows: Uint32Array): Revealed;
  /** How many of the guesses are right. Present only for a learner that declares that it reads hidden labels. */
  countCorrect?(rows: Uint32Array, guesses: ArrayLike<number>): number;
}

/** What a learner reports about one batch that it has learned. */
export interface Diagnostics {
  /** Ensemble members after the batch. Default 1. */
  models?: number;
  /** Rules or leaves over all members after the batch. */
  rules?: number;
  /** The model's size after the batch. Without it, the size of a final snapshot is recorded. */
  modelBytes?: number;
  /** Noisy copies of labelled rows that were learned. */
  augmented?: number;
  /** One per row: the class that the learner gave the row itself, or -1. The protocol scores them. */
  pseudoLabels?: Int16Array;
  /** How many of the pseudo-labelled rows it trained on. Default: all of them. */
  pseudoLabelsLearned?: number;
  /** Named counts of what happened in this batch. Charts mark `drifts`. */
  events?: Record<string, number>;
  /** With a drift alarm: the names of the features that have moved. */
  movedColumns?: string[];
  /** Named measurements of the learner's own, such as a loss. Each batch's record keeps the latest. */
  figures?: Record<string, number>;
  /** What the user should know about the data or the model. Each text is shown once, and stored with the run. */
  notices?: string[];
}

/** What a learner reports if it gives pseudo-labels, or raises an alarm, when it observes a batch. */
export type PseudoLabelling = Pick<Diagnostics, 'pseudoLabels' | 'pseudoLabelsLearned' | 'events' | 'movedColumns'>;

/** The hash of each local file, by its relative path, and the version of each package. */
export interface LoadedCode {
  files?: Record<string, string>;
  packages?: Record<string, string>;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most learners return nothing from `observe`
type Observation = PseudoLabelling | void;

/** An answer that is ready need not be wrapped in a promise, which costs more than the work on a single row. */
export interface Learner<B extends Batch = Batch> {
  /** Rows x classes finite scores; the largest of a row is the prediction. Changes nothing observable. */
  predict(batch: B): Float32Array | Promise<Float32Array>;
  /**
   * Called when a batch arrives, after `predict` and before any of its labels can be bought. It lets a learner use
   * unlabelled rows while their labels are delayed.
   */
  observe?(batch: B): Observation | Promise<Observation>;
  /** Called between batches with the rows whose labels have just become due. Without a delay, that is the last batch. */
  learn(batch: B, oracle: LabelOracle): Diagnostics | Promise<Diagnostics>;
  /**
   * Takes a schema with further categories or classes, each after those that it had. It is called between two other
   * calls, before the learner meets any of them. A later snapshot is restored with this schema.
   */
  grow?(schema: Schema): void | Promise<void>;
  /** Everything needed to continue exactly as an uninterrupted run would. */
  snapshot?(): Promise<Snapshot>;
  /** Called when the stream has ended, before anything of the run is kept. It throws if the learner never worked. */
  finish?(): Promise<void>;
  /** Of a learner in a process of its own: the most memory that its processes have held. */
  peakBytes?(): Promise<number | undefined>;
  /** Of a user's learner: the code that it has loaded so far. */
  loaded?(): Promise<LoadedCode>;
  close?(): Promise<void>;
}

/** What a user's module exports as `create`. With a snapshot, the learner continues from it. */
export type CreateLearner = (
  schema: Schema,
  options: OptionValues,
  seed: number,
  snapshot?: Snapshot,
) => Learner | Promise<Learner>;
