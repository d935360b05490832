import type { StructureMonitor } from '../../../../kernels/wescatternet/structure-monitor.js';
import type { Options } from '../options.js';
import type { RuleBase } from './rule-base.js';

/** Contributions within this fraction of the smallest count as tied. */
const NEAR_TIE = 0.05;

/** Learns labelled rows while growing and pruning rules (section 4.5.1). */
export class StructureLearner {
  rulesGrown = 0;
  rulesPruned = 0;

  constructor(
    private readonly base: RuleBase,
    private readonly monitor: StructureMonitor,
    private readonly options: Options,
    /** False while small batches are still gathering labels. An alarm then waits. */
    private readonly mayChange: boolean,
  ) {}

  /** Takes the first `count` encoded rows in pieces. An alarm ends a piece early, so a change takes effect on the next row. */
  learn(count: number, forgetting: number): void {
    const { base, monitor } = this;
    const { grace } = this.options;
    const wait = this.mayChange ? grace : Number.POSITIVE_INFINITY;
    for (let from = 0; from < count; ) {
      const end = monitor.watch(from, Math.min(count, from + base.pieceRows()), grace, wait);
      base.learn(from, end - from);
      monitor.updateInputMean(from, end - from, forgetting);
      const alarm = monitor.takeAlarm();
      if (alarm === 'bias') this.grow();
      else if (alarm === 'variance') this.prune(end - 1);
      from = end;
    }
    base.settle();
  }

  private grow(): void {
    if (!this.options.growRules || this.base.histories.length >= this.options.maxRules) return;
    this.base.grow();
    this.rulesGrown++;
  }

  /** Equation 16, among the rules that have had time to learn. The last such rule stays. */
  private prune(row: number): void {
    const { histories, trainer } = this.base;
    const learningTime = this.options.grace + 2 * trainer.rows.encoding.inputs;
    const mature = [...histories.keys()].filter((rule) => histories[rule].age >= learningTime);
    if (!this.options.pruneRules || mature.length < 2) return;
    const contributions = this.monitor.contributions();
    const smallest = Math.min(...mature.map((rule) => contributions[rule]));
    const weakest = mature.filter((rule) => contributions[rule] <= smallest * (1 + NEAR_TIE));
    this.base.prune(weakest.sort((a, b) => histories[a].support - histories[b].support)[0], row);
    this.rulesPruned++;
  }
}
