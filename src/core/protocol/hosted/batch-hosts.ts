import type { LabelOracle, Revealed } from '../../learner.js';
import { SCORED_ON_HOSTS } from '../../passes.js';
import { andThen, type BatchHosts, type Task, type TestRequest } from '../../task.js';
import { BatchOracle } from '../labels/oracle.js';
import type { DrawTerms, PseudoCounts, ScoredSlice, ScoringTerms, SendOrder, TestReply } from './orders.js';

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

  /** `draw` is the whole allowance of the batch's oracle. `scoring` is undefined for a batch that only trains. */
  constructor(
    private readonly send: SendOrder,
    private readonly draw: DrawTerms,
    private scoring: ScoringTerms | undefined,
  ) {}

  /** Takes what `predict` returned, and gives what is to be recorded. No later test pass is scored. */
  outcome(scores: Float32Array | undefined): Float32Array | ScoredSlice[] | undefined {
    this.scoring = undefined;
    return scores === SCORED_ON_HOSTS ? this.replies.flatMap(({ slices }) => slices) : scores;
  }

  private test(task: Task<never, unknown>, { input, pseudoRows }: TestRequest<unknown>): unknown {
    const { scoring, draw } = this;
    if (!scoring) return undefined;
    this.scoring = undefined;
    const training = pseudoRows === undefined ? undefined : { draw, pseudoRows };
    return andThen(this.send(task, input, { pass: 'test', scoring, training }), (replies) => {
      this.replies = replies as TestReply[];
      return this.replies.flatMap(({ outputs }) => outputs);
    });
  }

  private buy(oracle: LabelOracle): number | undefined {
    const { count } = this.draw;
    if (!(oracle instanceof BatchOracle) || oracle.remaining !== count || this.isBought) return undefined;
    BatchOracle.sellAll(oracle);
    this.isBought = true;
    const total = (field: keyof PseudoCounts): number =>
      this.replies.reduce((sum, { pseudoCounts }) => sum + pseudoCounts[field], 0);
    this.pseudoCounts = { given: total('given'), checked: total('checked'), correct: total('correct') };
    return count;
  }

  private train(task: Task<never, unknown>, input: unknown): unknown {
    if (!this.isBought) throw new Error('A train pass needs labels that were bought.');
    const pseudoLabelled: Revealed[] = Object.assign([], ...this.replies.map((reply) => reply.pseudoLabelled));
    return andThen(this.send(task, input, { pass: 'train', draw: this.draw, pseudoLabelled }), (shares) =>
      shares.flat(),
    );
  }
}
