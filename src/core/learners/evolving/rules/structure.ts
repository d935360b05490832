import { argmax, sum } from '../../../support/arrays.js';
import type { RuleOptions } from '../options.js';
import type { Rule } from './rule-base.js';
import type { RuleSystem } from './rule-system.js';

/** A new rule's widths are its distances to its neighbour divided by this. The aim is a membership of 0.6 there. */
const OVERLAP = Math.sqrt(Math.log(1 / 0.6));
/** Significance changes slowly and costs a pass over every consequent, so it is looked at once in this many rows. */
const PRUNING_PERIOD = 32;

/** The deviations of a new rule at `point`. A first rule has deviation 1, like the standardised inputs. */
export function newWidths(
  point: Float64Array,
  neighbour: Rule | undefined,
  { safetyWidth }: RuleOptions,
): Float64Array {
  const widths = new Float64Array(point.length);
  for (let at = 0; at < point.length; at++) {
    widths[at] = Math.max(safetyWidth, neighbour ? Math.abs(point[at] - neighbour.centre[at]) / OVERLAP : 1);
  }
  return widths;
}

/** The rule that fires most on the current row. */
export function nearestRule({ rules, strengths }: RuleSystem): Rule | undefined {
  return rules[argmax(strengths, 0, rules.length)];
}

/** Each rule's share of the input space, by its firing or by its volume, times the size of its consequent. */
function significances(rules: readonly Rule[], { significance }: RuleOptions): number[] {
  const largest = Math.max(...rules.map((rule) => rule.logVolume));
  const extents = rules.map((rule) =>
    significance === 'firing' ? rule.firing / rule.age : Math.exp(rule.logVolume - largest),
  );
  const total = sum(extents);
  return rules.map((rule, at) => (extents[at] / total) * rule.weights.reduce((size, w) => size + Math.abs(w), 0));
}

/**
 * Removes the least significant rule if it falls below `threshold` of all significances, and says whether it did.
 * The last rule stays, and so does one that has seen fewer than two rows per input.
 */
export function pruneRule(system: RuleSystem, options: RuleOptions, threshold: (all: number[]) => number): boolean {
  const { rules, rows, base } = system;
  if (rules.length < 2 || rows % PRUNING_PERIOD !== 0) return false;
  const all = significances(rules, options);
  const prunable = all.map((value, at) => (rules[at].age < 2 * base.inputs ? Number.POSITIVE_INFINITY : value));
  const least = Math.min(...prunable);
  if (!(least < threshold(all))) return false;
  system.remove(prunable.indexOf(least));
  return true;
}
