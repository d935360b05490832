import type { LeastSquares } from '../../../../kernels/linear/least-squares.js';
import { sum } from '../../../support/arrays.js';
import type { Rule } from '../model.js';
import type { Options } from '../options.js';

/** Equation 26, averaged over classes: 1 for parallel hyperplanes. Input `intercept` is no part of a normal. */
export function dihedralAngle(first: Float64Array, second: Float64Array, inputs: number, intercept: number): number {
  let angles = 0;
  for (let start = 0; start < first.length; start += inputs) {
    let product = 1;
    let firstSquare = 1;
    let secondSquare = 1;
    for (let at = start; at < start + inputs; at++) {
      if (at === start + intercept) continue;
      product += first[at] * second[at];
      firstSquare += first[at] * first[at];
      secondSquare += second[at] * second[at];
    }
    angles += Math.acos(Math.max(-1, Math.min(1, -product / Math.sqrt(firstSquare * secondSquare))));
  }
  return (angles * inputs) / (Math.PI * first.length);
}

export interface PooledRule {
  rule: Rule;
  /** It has support from before this batch. */
  inherited: boolean;
}

/**
 * The first `count` rules are dominant. Each other rule joins the nearest of those that are like it (27), or is dropped.
 * An inherited rule joins the nearest however unlike it is: what sets it apart is what its partition taught it.
 * Returns the groups, each led by its dominant rule.
 */
export function groupRules(
  ranked: readonly PooledRule[],
  count: number,
  { inputs, numeric }: { inputs: number; numeric: number },
  { k4, k5 }: Options,
  distance: (first: Float64Array, second: Float64Array) => number,
): Rule[][] {
  const groups = ranked.slice(0, count).map(({ rule }) => [rule]);
  for (const { rule, inherited } of ranked.slice(count)) {
    let nearest: Rule[] | undefined;
    let shortest = Number.POSITIVE_INFINITY;
    for (const group of groups) {
      const gap = distance(rule.weights, group[0].weights);
      if (gap >= shortest) continue;
      if (!inherited && (gap > k4 || dihedralAngle(rule.weights, group[0].weights, inputs, numeric) < k5)) continue;
      nearest = group;
      shortest = gap;
    }
    nearest?.push(rule);
  }
  return groups;
}

/** One rule from a group, each counting by its support. A group of one is left as it is. */
export function mergeRules(group: readonly Rule[], solver: LeastSquares): Rule {
  if (group.length === 1) return group[0];
  const support = sum(group.map((rule) => rule.support));
  const shares = group.map((rule) => rule.support / support);
  const meanOf = (field: 'age' | 'firing'): number => sum(group.map((rule, at) => shares[at] * rule[field]));
  const { weights, information } = solver.pool(group, shares).read();
  return { weights, information, support, gained: 0, age: meanOf('age'), firing: meanOf('firing') };
}
