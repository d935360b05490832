/**
 * What the protocol asks of the host of some partitions, and what it gets back. Orders and answers are plain data. The
 * hosts themselves are in `engines/host`.
 */
import type { LabelOracle, Revealed } from '../learner.js';
import type { ScoringRules } from '../metrics/metric.js';
import type { MetricSums } from '../metrics/registry.js';
import { SCORED_ON_HOSTS } from '../passes.js';
import { concatenate } from '../support/arrays.js';
import { andThen, type BatchHosts, type Task, type TestRequest } from '../task.js';
import { BatchOracle } from './labels/oracle.js';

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
  /** Absent if the rows have been scored before, or are not to be. */
  scoring?: ScoringTerms;
  /** Whether the reply has each row's scores, with `scoring`, and whether it is drawn, with `training`. */
  returnsRows: boolean;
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
  /** With `returnsRows`: its rows' scores, and a 1 for each that is drawn. */
  scores?: Float32Array;
  drawn?: Uint8Array;
  /** With `training`: the rows that each partition will learn by their pseudo-labels, and the counts over all rows. */
  pseudoLabelled: Revealed[];
  pseudoCounts: PseudoCounts;
}

/** The protocol's side of a batch whose rows stay on their hosts. The learner gets only `hosts`. */
export class HostedBatch {
  /** Set once the learner has bought labels that go with the pseudo-labels of its test pass. */
  pseudoCounts?: PseudoCounts;
  readonly hosts: BatchHosts = {
    test: (task, request) => this.test(task, request) as never,
    buy: (oracle) => this.buy(oracle),
    train: (task, input) => this.train(task, input) as never,
  };
  private replies: TestReply[] = [];
  private isBought = false;

  /**
   * `draw` is the whole allowance of the batch's oracle, if the batch is learned now. `scoring` is given if it is scored
   * now. With `needsRows`, the protocol also learns each row's scores and whether its label was bought.
   */
  constructor(
    private readonly send: SendOrder,
    private readonly draw: DrawTerms | undefined,
    private scoring: ScoringTerms | undefined,
    private readonly needsRows = false,
  ) {}

  /** Takes what `predict` returned, and gives what is to be recorded. No later test pass is scored. */
  outcome(scores: Float32Array | undefined): Float32Array | ScoredSlice[] | undefined {
    this.scoring = undefined;
    return scores === SCORED_ON_HOSTS ? this.replies.flatMap(({ slices }) => slices) : scores;
  }

  /** Takes what `predict` returned, and gives the scores of the rows, as far as they are needed. */
  rowScores(scores: Float32Array | undefined): Float32Array | undefined {
    if (scores !== SCORED_ON_HOSTS) return scores;
    const shares = this.replies.flatMap((reply) => reply.scores ?? []);
    return shares.length > 0 ? concatenate(shares) : undefined;
  }

  private test(task: Task<never, unknown>, { input, pseudoRows }: TestRequest<unknown>): unknown {
    const { scoring, draw } = this;
    const training = draw && pseudoRows !== undefined && !this.isBought ? { draw, pseudoRows } : undefined;
    if (!scoring && !training) return undefined;
    this.scoring = undefined;
    const order: TestOrder = { pass: 'test', scoring, returnsRows: this.needsRows, training };
    return andThen(this.send(task, input, order), (replies) => {
      this.replies = replies as TestReply[];
      return this.replies.flatMap(({ outputs }) => outputs);
    });
  }

  private buy(oracle: LabelOracle): number | undefined {
    const count = this.draw?.count;
    if (!(oracle instanceof BatchOracle) || oracle.remaining !== count || this.isBought) return undefined;
    const drawn = this.replies.flatMap((reply) => reply.drawn ?? []);
    if (drawn.length > 0) BatchOracle.revealed(oracle).set(concatenate(drawn));
    if (this.needsRows && drawn.length === 0) oracle.draw();
    else BatchOracle.sellAll(oracle);
    this.isBought = true;
    const total = (field: keyof PseudoCounts): number =>
      this.replies.reduce((sum, { pseudoCounts }) => sum + pseudoCounts[field], 0);
    this.pseudoCounts = { given: total('given'), checked: total('checked'), correct: total('correct') };
    return count;
  }

  private train(task: Task<never, unknown>, input: unknown): unknown {
    const { draw } = this;
    if (!draw || !this.isBought) throw new Error('A train pass needs labels that were bought.');
    const pseudoLabelled: Revealed[] = Object.assign([], ...this.replies.map((reply) => reply.pseudoLabelled));
    return andThen(this.send(task, input, { pass: 'train', draw, pseudoLabelled }), (shares) => shares.flat());
  }
}
