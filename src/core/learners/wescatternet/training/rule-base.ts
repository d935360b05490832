import type { Trainer } from '../../../../kernels/wescatternet/trainer.js';
import { newRule, type Rule, type RuleHistory } from '../model.js';
import type { Options } from '../options.js';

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

  constructor(
    readonly trainer: Trainer,
    rules: readonly Rule[],
    private readonly options: Options,
  ) {
    trainer.reset();
    for (const rule of rules) this.add(rule);
  }

  rules(): Rule[] {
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
    this.trainer.remove(rule);
    const heir = this.histories[this.trainer.strongestRule(row)];
    heir.support += support;
    heir.gained += gained;
  }

  /** How many rows may share one update: a quarter of what the youngest rule has seen, as its weights move fast. */
  blockRows(): number {
    const { histories } = this;
    let youngest = histories[0].age;
    for (let rule = 1; rule < histories.length; rule++) youngest = Math.min(youngest, histories[rule].age);
    return Math.min(this.options.block, Math.max(8, Math.floor(youngest / 4)));
  }

  /** Equations 19 to 22 for a block of rows with real labels. */
  learn(from: number, count: number): void {
    const { trainer, histories } = this;
    trainer.learnBlock(from, count, this.options.decay);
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
    const { regulariser, decay } = this.options;
    if (regulariser === 'none') {
      const size = this.blockRows();
      for (let from = 0; from < count; from += size) trainer.learnBlock(from, Math.min(size, count - from), decay);
    } else trainer.learnWithPull(count, this.pullRates(), regulariser === 'printed');
  }

  /** In proportion to a rule's importance, its mean firing strength since birth. One that has seen nothing is held fully. */
  private pullRates(): number[] {
    const { regulariser, decay, strength } = this.options;
    const scale = regulariser === 'printed' ? decay : strength;
    return this.histories.map(({ firing, age }) => scale * (age > 0 ? Math.min(1, firing / age) : 1));
  }

  private add(rule: Rule): void {
    const { support, gained, age, firing } = rule;
    this.trainer.add(rule);
    this.histories.push({ support, gained, age, firing });
  }
}
