import type { Trainer } from '../../../../kernels/wescatternet/trainer.js';
import { newRule, type Rule, type RuleHistory } from '../model.js';
import type { Options } from '../options.js';

/** Rows are added at most this many at a time, which stay in the second-level cache. */
export const PIECE_ROWS = 512;
/** A change smaller than this fraction of a weight is lost when the weight is rounded to float32 for prediction. */
const FLOAT32_ROUNDING = 2 ** -24;

/** How many of the last pseudo-labelled rows can still show in the weights after the pulls that follow them. */
function rowsThatCount(pullRate: number, { regulariser }: Options): number {
  if (regulariser !== 'pull' || pullRate === 0) return Number.POSITIVE_INFINITY;
  return Math.max(1, Math.ceil(Math.log(FLOAT32_ROUNDING) / Math.log1p(-pullRate)));
}

/** The most pseudo-labelled rows that a partition can learn from. The weakest pull sets it: no rule fires below exp(-gamma). */
export function mostPseudoRows(options: Options): number {
  return options.pseudo ? rowsThatCount(options.strength * Math.exp(-options.gamma), options) : 0;
}

/** The rules of one base learner while it trains on a trainer's encoded rows, for real labels and for pseudo-labels. */
export class RuleBase {
  readonly histories: RuleHistory[] = [];
  /** For each rule, the rows that it has taken since its last step. */
  private readonly waiting: number[] = [];

  constructor(
    readonly trainer: Trainer,
    rules: readonly Rule[],
    private readonly options: Options,
  ) {
    trainer.reset();
    for (const rule of rules) this.add(rule);
  }

  rules(): Rule[] {
    this.settle();
    return this.trainer.solvers.map((solver, at) => {
      const { weights, information } = solver.read();
      const { support, gained, age, firing } = this.histories[at];
      return { weights, information, support, gained, age, firing };
    });
  }

  grow(): void {
    const { rows, size } = this.trainer;
    this.add(newRule(rows.encoding.inputs, size.classes, this.options));
  }

  /** The rule's support goes to the one that fires most on encoded row `row`. */
  prune(rule: number, row: number): void {
    const [{ support, gained }] = this.histories.splice(rule, 1);
    this.waiting.splice(rule, 1);
    this.trainer.remove(rule);
    const heir = this.histories[this.trainer.strongestRule(row)];
    heir.support += support;
    heir.gained += gained;
  }

  /** How many rows may be added at once: a block of the youngest rule. */
  pieceRows(): number {
    const { histories } = this;
    let youngest = histories[0].age;
    for (let rule = 1; rule < histories.length; rule++) youngest = Math.min(youngest, histories[rule].age);
    return Math.min(PIECE_ROWS, this.blockRows(youngest));
  }

  /** Every rule takes its step for the rows that are waiting. */
  settle(): void {
    for (let rule = 0; rule < this.waiting.length; rule++) this.step(rule);
  }

  /** Equations 19 to 22 for some rows with real labels. A rule's step for them may wait. */
  learn(from: number, count: number): void {
    const { trainer, histories } = this;
    this.addRows(from, count);
    const tallies = trainer.tallies();
    for (let rule = 0; rule < histories.length; rule++) {
      const history = histories[rule];
      history.firing += tallies[2 * rule];
      history.support += tallies[2 * rule + 1];
      history.gained += tallies[2 * rule + 1];
      history.age += count;
    }
  }

  pseudoRowsThatCount(): number {
    return rowsThatCount(Math.min(...this.pullRates()), this.options);
  }

  /**
   * Learns the first `count` encoded rows, which leave the rules' histories alone. With a regulariser (equations 23 and
   * 24), each step is followed by a pull back to W*, the weights that the real labels left.
   */
  learnPseudoLabels(count: number): void {
    const { trainer } = this;
    const { regulariser } = this.options;
    this.settle();
    if (regulariser === 'none') {
      const size = this.pieceRows();
      for (let from = 0; from < count; from += size) this.addRows(from, Math.min(size, count - from));
    } else trainer.learnWithPull(count, this.pullRates(), regulariser === 'printed');
  }

  /** In proportion to a rule's importance, its mean firing strength since birth. One that has seen nothing is held fully. */
  private pullRates(): number[] {
    const { regulariser, decay, strength } = this.options;
    const scale = regulariser === 'printed' ? decay : strength;
    return this.histories.map(({ firing, age }) => scale * (age > 0 ? Math.min(1, firing / age) : 1));
  }

  /** How many rows may share one step of a rule: a quarter of what it has seen, as a young rule's weights move fast. */
  private blockRows(age: number): number {
    return Math.min(this.options.block, Math.max(8, Math.floor(age / 4)));
  }

  /** A rule takes a step unless its block has room for another piece. */
  private addRows(from: number, count: number): void {
    const { waiting, histories } = this;
    const next = this.pieceRows();
    this.trainer.addRows(from, count);
    for (let rule = 0; rule < waiting.length; rule++) {
      const room = this.blockRows(histories[rule].age - waiting[rule]);
      waiting[rule] += count;
      if (waiting[rule] + next > room) this.step(rule);
    }
  }

  private step(rule: number): void {
    if (this.waiting[rule] > 0) this.trainer.solvers[rule].step(this.options.decay * this.waiting[rule]);
    this.waiting[rule] = 0;
  }

  private add(rule: Rule): void {
    const { support, gained, age, firing } = rule;
    this.trainer.add(rule);
    this.waiting.push(0);
    this.histories.push({ support, gained, age, firing });
  }
}
