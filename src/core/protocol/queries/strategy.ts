import type { RecentLabels } from '../../distances/recent-labels.js';
import type { Revealed } from '../../learner.js';
import type { Schema } from '../../schema.js';
import type { Random } from '../../support/random.js';
import type { PartitionedBatch } from '../../task.js';

/** What the learner makes of a row: its best class, and the margin by which that leads. */
export interface Guess {
  label: number;
  margin: number;
}

/** A pool of rows that have passed, with the labels known when it was filled and the rows bought since. */
export interface EarlierRows {
  features: Float32Array;
  labelled: RecentLabels;
  bought: Float32Array[];
  /** One for each row, where labels are only asked for. The classes in `labelled` then mean nothing. */
  guesses?: Guess[];
}

/** What `coverage` remembers. */
export interface CoverageMemory {
  /** The latest rows that were bought. */
  labelled: RecentLabels;
  /** For small batches: the last full pool of rows, and the rows that will form the next. */
  pool?: EarlierRows;
  nextPool: Float32Array[];
  nextGuesses?: Guess[];
}

/** Kept from batch to batch and in checkpoints. Plain data that starts empty. */
export interface QueryMemory {
  /** A ring of the latest margins (for `coverage`, negated gains), and how many have passed through it. */
  recent?: { margins: Float32Array; seen: number };
  /** Variable uncertainty buys a row whose margin is at most this. */
  threshold?: number;
  coverage?: CoverageMemory;
}

/** What a strategy knows when it spends one batch's allowance. It sees no label that was not bought. */
export interface QueryContext {
  schema: Schema;
  batch: PartitionedBatch;
  /** Rows x classes, as the learner predicted them when the batch arrived. */
  scores: Float32Array;
  classes: number;
  /** The rows that have a label to buy, ascending. The strategy may reorder them. */
  candidates: Uint32Array;
  allowance: number;
  /** All labels earned and not yet spent. More than the allowance when the batch is too small to use them. */
  credit: number;
  /** The part of the credit that earlier batches left. */
  saved: number;
  /** The most credit that this batch may leave. */
  reserve: number;
  /** The run's `--labels`. */
  budget: number;
  random: Random;
  memory: QueryMemory;
}

/** A batch whose sale has ended. */
export interface SoldBatch extends Pick<QueryContext, 'schema' | 'batch' | 'memory'> {
  bought: Revealed;
  /** One for each row, if the labels were only asked for and are not known. */
  guesses?: Guess[];
}

/** Returns distinct candidates, most wanted first. Returning fewer than the allowance saves the rest for later. */
export type QueryStrategy = ((context: QueryContext) => Uint32Array) & {
  /** Called after every batch that is learned, the first and the warm-up included. */
  remember?(sold: SoldBatch): void;
};
