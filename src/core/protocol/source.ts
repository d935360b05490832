import type { Schema } from '../schema.js';
import type { PartitionedBatch } from '../task.js';
import type { SendOrder } from './hosted.js';

/** A stream with its labels. Learners never get this object, so only the protocol can read a label. */
export interface LabelledSource {
  /** For a stream that is still arriving, the rows so far. */
  readonly rows: number;
  /** As the learner sees the rows. If that is through a view, `rawSchema` is how they were read. */
  readonly schema: Schema;
  readonly rawSchema?: Schema;
  /**
   * For each feature and each of its categories, the first row with that category or a later one. Without it, all
   * categories are known from the start.
   */
  readonly categoryRows?: number[][];
  /** Its length is not known. */
  readonly isEndless?: boolean;
  /** How long its batches' tasks have been running on workers. */
  readonly parallelSeconds?: number;
  labels(start: number, rows: number): Int16Array;
  /** Where only some labels may be learned: the labels with -1 for the others. All that are on offer are bought. */
  labelsOnOffer?(start: number, rows: number): Int16Array;
  batch(index: number, start: number, rows: number, partitions: number): PartitionedBatch;
  /** For a stream that hosts can read for themselves: the way to the hosts of one batch. */
  hostsOf?(start: number, rows: number, partitions: number): SendOrder;
  /** When each row happened, in milliseconds since 1970. Times never fall from one row to the next. */
  times?(start: number, rows: number): Float64Array;
  /** When each row's label came, or Infinity if it never did. Without `times`, that is a number of rows read. */
  labelTimes?(start: number, rows: number): Float64Array;
}
