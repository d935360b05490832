import { logProduct, newRuleBase, type Premise, type Rule, type RuleBase, type RuleShape } from './rule-base.js';
import { RuleSystem } from './rule-system.js';

/** A class's mix at first. */
export const EVEN_MIX = 0.5;
/** The mix stays this far from 0 and 1, as the lower memberships alone may all vanish. */
const MIX_MARGIN = 0.01;
/** Keeps a volume finite when all of a rule's rows are the same. */
const MIN_SPREAD = 1e-12;

/** Interval type-2 rules: a rule's centre is known only to within `uncertainty` along every input. */
export interface IntervalBase extends RuleBase {
  uncertainty: number;
  /** Per class, the weight of the upper membership in a firing strength (q). */
  mix: Float64Array;
}

export function newIntervalBase(shape: RuleShape, uncertainty: number): IntervalBase {
  return { ...newRuleBase(shape), uncertainty, mix: new Float64Array(shape.classes).fill(EVEN_MIX) };
}

/**
 * The rules of eSCN. A precision is drawn at random and never tuned, so it says nothing of how far a rule's rows lie.
 * `spread` follows those rows, and `distances` and volumes are scaled by it.
 */
export class IntervalSystem extends RuleSystem<IntervalBase> {
  private readonly mix = this.base.mix.slice();
  /** Per rule, the memberships by the nearest and the farthest point of its interval, up to a common factor. */
  private readonly upper = new Float64Array(this.strengths.length);
  private readonly lower = new Float64Array(this.strengths.length);
  /** Per class, the sum of all rules' firing. */
  private readonly totals = new Float64Array(this.base.classes);

  /** `configure` gives the precision of a new rule at the current row. */
  constructor(
    base: IntervalBase,
    capacity?: number,
    private readonly configure = (): Float64Array => new Float64Array(base.inputs).fill(1),
  ) {
    super(base, capacity);
  }

  /** One step of gradient descent on the current row's squared error. */
  tuneMix(label: number, rate: number): void {
    const { mix, outputs, upper, lower, ruleOutputs } = this;
    for (let at = 0; at < mix.length; at++) {
      let slope = 0;
      for (let rule = 0; rule < this.rules.length; rule++) {
        slope += (upper[rule] - lower[rule]) * (ruleOutputs[rule][at] - outputs[at]);
      }
      const step = (rate * ((at === label ? 1 : 0) - outputs[at]) * slope) / this.totals[at];
      mix[at] = Math.min(1 - MIX_MARGIN, Math.max(MIX_MARGIN, mix[at] + step));
    }
  }

  override save(): IntervalBase {
    return { ...super.save(), mix: this.mix };
  }

  protected fire(): void {
    const { rules, upper, lower, strengths, totals } = this;
    let strongest = Number.NEGATIVE_INFINITY;
    for (let at = 0; at < rules.length; at++) {
      this.measure(at);
      strongest = Math.max(strongest, upper[at]);
    }
    totals.fill(0);
    for (let at = 0; at < rules.length; at++) {
      upper[at] = Math.exp(upper[at] - strongest);
      lower[at] = Math.exp(lower[at] - strongest);
      for (let label = 0; label < totals.length; label++) totals[label] += this.firing(at, label);
    }
    for (let at = 0; at < rules.length; at++) {
      let total = 0;
      for (let label = 0; label < totals.length; label++) total += this.firing(at, label) / totals[label];
      strengths[at] = total / totals.length;
    }
  }

  protected override blend(): void {
    const { outputs, ruleOutputs, totals } = this;
    for (let label = 0; label < outputs.length; label++) {
      let total = 0;
      for (let at = 0; at < this.rules.length; at++) total += this.firing(at, label) * ruleOutputs[at][label];
      outputs[label] = this.rules.length > 0 ? total / totals[label] : 0;
    }
  }

  protected premise(widths: Float64Array): Premise {
    const precision = this.configure();
    const logVolume = logProduct(widths);
    const spread = Math.exp((2 * logVolume + logProduct(precision)) / widths.length);
    return { centre: this.point, precision, spread, logVolume };
  }

  protected move(rule: Rule): void {
    const { point } = this;
    const { centre } = rule;
    const share = 1 / rule.support;
    for (let at = 0; at < point.length; at++) centre[at] += share * (point[at] - centre[at]);
    const distance = this.distances[this.rules.indexOf(rule)] / point.length;
    const growth = Math.max(1 + share * (distance - 1), MIN_SPREAD / rule.spread);
    rule.spread *= growth;
    rule.logVolume += (point.length / 2) * Math.log(growth);
  }

  /** Type reduction. */
  private firing(rule: number, label: number): number {
    return this.mix[label] * this.upper[rule] + (1 - this.mix[label]) * this.lower[rule];
  }

  /** Sets a rule's distance, and the logarithms of its two memberships. */
  private measure(rule: number): void {
    const { point } = this;
    const { centre, precision, spread } = this.rules[rule];
    const { uncertainty } = this.base;
    let [near, middle, far] = [0, 0, 0];
    for (let at = 0; at < point.length; at++) {
      const gap = Math.abs(point[at] - centre[at]);
      // The gap beyond the interval or 0, without a branch.
      const outside = (gap - uncertainty + Math.abs(gap - uncertainty)) / 2;
      near += precision[at] * outside * outside;
      middle += precision[at] * gap * gap;
      far += precision[at] * (gap + uncertainty) * (gap + uncertainty);
    }
    this.upper[rule] = -near / 2;
    this.lower[rule] = -far / 2;
    this.distances[rule] = middle / spread;
  }
}
