/** What the protocol asks of the host of some partitions, and what it gets back. Orders and answers are plain data. */
import type { Revealed } from '../../learner.js';
import type { ScoringRules } from '../../metrics/metric.js';
import type { MetricSums } from '../../metrics/registry.js';
import type { Task } from '../../task.js';

/** The random draw of a batch's labels. Every host makes it for itself, so no row of it has to travel. */
export interface DrawTerms {
  seed: number;
  batch: number;
  count: number;
}

/** Where the scoring of a run stands when a batch arrives. */
export interface ScoringTerms {
  rules: ScoringRules;
  /** What the majority baseline predicts. */
  commonest: number;
  /** The last true label before the batch, or -1. */
  previousLabel: number;
  windowSize: number;
  /** The scored rows that the open window has already. */
  rowsInWindow: number;
}

export interface TestOrder {
  pass: 'test';
  scoring: ScoringTerms;
  /** Present if a train pass will follow. */
  training?: { draw: DrawTerms; pseudoRows: number };
}

export interface TrainOrder {
  pass: 'train';
  draw: DrawTerms;
  /** For each partition of the batch, as the test pass found them. A host may be new to the batch. */
  pseudoLabelled: Revealed[];
}

export type PassOrder = TestOrder | TrainOrder;

/** Gives an order to the hosts of one batch. Their answers come in the order of their rows. */
export type SendOrder = (
  task: Task<never, unknown>,
  input: unknown,
  order: PassOrder,
) => unknown[] | Promise<unknown[]>;

/** The sums over consecutive scored rows of one window. */
export interface ScoredSlice {
  /** The batch row of the first. */
  start: number;
  rows: number;
  sums: MetricSums;
}

/** How many rows have a pseudo-label, how many of those have a true label, and on how many the two agree. */
export interface PseudoCounts {
  given: number;
  checked: number;
  correct: number;
}

/** A host's answer to a test order. */
export interface TestReply<O = unknown> {
  /** The task's, one for each partition. */
  outputs: O[];
  slices: ScoredSlice[];
  /** With `training`: the rows that each partition will learn by their pseudo-labels, and the counts over all rows. */
  pseudoLabelled: Revealed[];
  pseudoCounts: PseudoCounts;
}
