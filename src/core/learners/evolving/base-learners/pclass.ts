import { argmax, mean } from '../../../support/arrays.js';
import type { Chunk } from '../chunks/chunk.js';
import type { RuleOptions } from '../options.js';
import { GaussianSystem } from '../rules/gaussian-system.js';
import { logProduct, type RuleBase } from '../rules/rule-base.js';
import type { RuleSystem } from '../rules/rule-system.js';
import { newWidths, pruneRule } from '../rules/structure.js';
import { count, type TrainingContext } from '../training-context.js';

/** The rule that most probably produced the current row and its label. */
function likeliestRule({ rules, distances, base }: RuleSystem, label: number): number {
  let [best, highest] = [0, Number.NEGATIVE_INFINITY];
  for (let at = 0; at < rules.length && rules.length > 1; at++) {
    const { support, classCounts, logVolume } = rules[at];
    const prior = (support * (classCounts[label] + 1)) / (support + base.classes);
    const posterior = Math.log(prior) - logVolume - distances[at] / 2;
    if (posterior > highest) [best, highest] = [at, posterior];
  }
  return best;
}

/** Whether the density at the row is higher, or lower, than at every rule. Density falls with distance from the mean. */
function isDensityExtreme({ rules, point, mean: middle }: RuleSystem): boolean {
  const remoteness = (place: Float64Array): number => {
    let total = 0;
    for (let at = 0; at < place.length; at++) total += (place[at] - middle[at]) * (place[at] - middle[at]);
    return total;
  };
  const own = remoteness(point);
  const others = rules.map((rule) => remoteness(rule.centre));
  return own < Math.min(...others) || own > Math.max(...others);
}

/**
 * The widths of a new rule, if the current row needs one. The row must be novel and a density extreme, and the rule
 * larger than all others. A misclassified row always counts as novel, because one Gaussian often covers all the data.
 */
function widthsOfNewRule(
  system: RuleSystem,
  winner: number,
  label: number,
  { options, coveredDistance }: TrainingContext<RuleOptions>,
): Float64Array | undefined {
  const { rules, point, distances } = system;
  if (rules.length === 0) return newWidths(point, undefined, options);
  const novel = argmax(system.outputs) !== label || distances[winner] > coveredDistance(point.length);
  if (rules.length >= options.maxRules || !novel || !isDensityExtreme(system)) return undefined;
  const widths = newWidths(point, rules[winner], options);
  const logVolume = logProduct(widths);
  return rules.every((rule) => logVolume >= rule.logVolume) ? widths : undefined;
}

/** pClass's step on the current row. A new rule is `narrowing` times as wide where its parent holds another class. */
export function learnRow(
  system: RuleSystem,
  label: number,
  context: TrainingContext<RuleOptions>,
  narrowing = 1,
): void {
  const { options, events } = context;
  const winner = likeliestRule(system, label);
  const parent = system.rules.at(winner);
  const widths = widthsOfNewRule(system, winner, label, context);
  if (widths) {
    const factor = parent && argmax(parent.classCounts) !== label ? narrowing : 1;
    system.grow(
      widths.map((width) => width * factor),
      label,
      parent,
      options,
    );
    count(events, 'rulesGrown');
  } else {
    system.assign(system.rules[winner], label, options);
  }
  system.fit(label, options);
  if (pruneRule(system, options, (all) => options.prune * mean(all))) count(events, 'rulesPruned');
}

/** pClass, the member of both pENsembles. */
export function trainPClass(
  base: RuleBase,
  { inputs, labels }: Chunk,
  context: TrainingContext<RuleOptions>,
): RuleBase {
  const system = new GaussianSystem(base, context.options.maxRules);
  for (let row = 0; row < labels.length; row++) {
    system.infer(inputs, row);
    learnRow(system, labels[row], context);
  }
  return system.save();
}
