import type { Workspace } from '../../../../kernels/evolving/rank-one.js';
import { packedDiagonal } from '../../../../kernels/memory/packed.js';
import { addInto } from '../../../support/arrays.js';
import type { Rule } from './rule-base.js';

/** Weight decay costs a matrix product per class, so it is applied once in this many steps. */
const DECAY_PERIOD = 64;
/** Omega starts as this times the identity in a first rule: ridge regression with a penalty of 0.01. */
export const FIRST_OMEGA = 100;

export function newOmega(terms: number, variance: number): Float64Array {
  return packedDiagonal(new Float64Array(terms).fill(variance));
}

/**
 * A new rule starts with its parent's Omega plus about `variance` on the diagonal. The result is a weighted mean of the
 * parent's Omega and a first rule's, so it never exceeds the latter, however often it is inherited.
 */
export function inheritedOmega(parent: Rule, terms: number, variance: number): Float64Array {
  const omega = newOmega(terms, variance);
  addInto(omega, parent.omega, 1 - variance / FIRST_OMEGA);
  return omega;
}

/** Fuzzily weighted generalised recursive least squares: fits each rule's consequent to the rows on which it fires. */
export class Fwgrls {
  private readonly gain: Float64Array;
  private readonly errors: Float64Array;

  /** `terms` is where the current row's terms are found. */
  constructor(
    private readonly space: Workspace,
    private readonly terms: Float64Array,
    classes: number,
  ) {
    this.gain = space.vector(terms.length);
    this.errors = space.vector(classes);
  }

  /** `outputs` are the rule's own for the current row, and `strength` is the row's weight. */
  step(rule: Rule, outputs: Float64Array, label: number, strength: number, decay: number): void {
    const { space, terms, gain, errors } = this;
    const variance = space.symmetricProduct(rule.omega, terms, gain);
    if (!(variance > 0)) {
      // Rounding has made Omega indefinite, so it starts again.
      rule.omega.set(newOmega(terms.length, 1 / rule.support));
      return;
    }
    const rate = 1 / (1 / strength + variance);
    for (let at = 0; at < errors.length; at++) errors[at] = rate * ((at === label ? 1 : 0) - outputs[at]);
    space.addOuterProduct(rule.weights, errors, gain);
    space.rankOneUpdate(rule.omega, gain, 1, -rate);
    if (++rule.steps % DECAY_PERIOD === 0 && decay > 0) this.shrink(rule, decay * DECAY_PERIOD);
  }

  /** W -= decay * Omega * W. */
  private shrink({ weights, omega }: Rule, decay: number): void {
    const { space, gain } = this;
    for (let start = 0; start < weights.length; start += gain.length) {
      const ofClass = weights.subarray(start, start + gain.length);
      space.symmetricProduct(omega, ofClass, gain);
      for (let at = 0; at < gain.length; at++) ofClass[at] -= decay * gain[at];
    }
  }
}
