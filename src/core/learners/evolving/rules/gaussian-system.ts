import { packedDiagonal } from '../../../../kernels/memory/packed.js';
import type { RuleOptions } from '../options.js';
import { logProduct, type Premise, type Rule } from './rule-base.js';
import { RuleSystem } from './rule-system.js';

/** Widening costs as much as one move per input, so it waits for this many moves per input. */
const MOVES_PER_INPUT = 16;

/** Rules whose premises are Gaussians with full covariance: those of PANFIS, pClass and gClass. */
export class GaussianSystem extends RuleSystem {
  private readonly offset = this.space.vector(this.base.inputs);
  private readonly direction = this.space.vector(this.base.inputs);

  /** A softmax, as the Gaussians themselves all vanish far from the rules. */
  protected fire(): void {
    const { rules, distances, strengths, space, offset } = this;
    let nearest = Number.POSITIVE_INFINITY;
    for (let at = 0; at < rules.length; at++) {
      space.subtract(this.point, rules[at].centre, offset);
      distances[at] = space.quadraticForm(rules[at].precision, offset);
      nearest = Math.min(nearest, distances[at]);
    }
    let total = 0;
    for (let at = 0; at < rules.length; at++) {
      strengths[at] = Math.exp((nearest - distances[at]) / 2);
      total += strengths[at];
    }
    for (let at = 0; at < rules.length; at++) strengths[at] /= total;
  }

  protected premise(widths: Float64Array): Premise {
    const precision = packedDiagonal(widths.map((width) => 1 / width ** 2));
    return { centre: this.point, precision, spread: 1, logVolume: logProduct(widths) };
  }

  /** Keeps the centre and the covariance those of the rows won so far. */
  protected move(rule: Rule, { safetyWidth }: RuleOptions): void {
    const { offset } = this;
    const { centre } = rule;
    const share = 1 / rule.support;
    this.space.subtract(this.point, centre, offset);
    for (let at = 0; at < offset.length; at++) centre[at] += share * offset[at];
    this.stretch(rule, share, 1 - share);
    const period = MOVES_PER_INPUT * offset.length;
    if (rule.support % period === 0) this.widen(rule, safetyWidth ** 2 * period * share);
  }

  /** Adds variance along every input. Without it a constant or one-hot input would shrink the rule for ever. */
  private widen(rule: Rule, variance: number): void {
    for (let input = 0; input < this.offset.length; input++) {
      this.offset.fill(0)[input] = 1;
      this.stretch(rule, variance, 1);
    }
  }

  /** Covariance = scale * (covariance + weight * offset * offset'), done on its inverse by Sherman and Morrison. */
  private stretch(rule: Rule, weight: number, scale: number): void {
    const { space, offset, direction } = this;
    const growth = 1 + weight * Math.max(0, space.symmetricProduct(rule.precision, offset, direction));
    space.rankOneUpdate(rule.precision, direction, 1 / scale, -weight / (growth * scale));
    rule.logVolume += (offset.length * Math.log(scale) + Math.log(growth)) / 2;
  }
}
