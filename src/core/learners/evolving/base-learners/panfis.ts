import { argmax } from '../../../support/arrays.js';
import { type Chunk, squaredError } from '../chunks/chunk.js';
import type { RuleOptions } from '../options.js';
import { GaussianSystem } from '../rules/gaussian-system.js';
import { logProduct, type RuleBase, termCount } from '../rules/rule-base.js';
import { nearestRule, newWidths, pruneRule } from '../rules/structure.js';
import { count, type Events } from '../training-context.js';

/** No rule is added before this many rows per term. Until then, large errors come from least squares itself. */
const WARM_UP = 2;

export type PanfisOptions = RuleOptions & { grow: number };

export interface TrainedPanfis {
  base: RuleBase;
  /** The fraction of the rows that were predicted correctly just before they were learned. */
  accuracy: number;
  /** Per rule, its place in the rule base before training or -1 for a new one, and the rows that it won since. */
  origins: number[];
  gained: number[];
  events: Events;
}

/** The widths of a new rule, if the row's error times that rule's share of all volume (its datum significance) is enough. */
function widthsOfNewRule(system: GaussianSystem, error: number, options: PanfisOptions): Float64Array | undefined {
  const { rules, point } = system;
  if (rules.length === 0) return newWidths(point, undefined, options);
  if (system.rows < WARM_UP * termCount(system.base)) return undefined;
  if (rules.length >= options.maxRules || error < options.grow) return undefined;
  const widths = newWidths(point, nearestRule(system), options);
  const logVolume = logProduct(widths);
  const share = 1 / rules.reduce((total, rule) => total + Math.exp(rule.logVolume - logVolume), 1);
  return error * share >= options.grow ? widths : undefined;
}

export function trainPanfis(base: RuleBase, { inputs, labels }: Chunk, options: PanfisOptions): TrainedPanfis {
  const system = new GaussianSystem(base, options.maxRules);
  const events: Events = {};
  const inherited = [...system.rules];
  let correct = 0;
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    system.infer(inputs, row);
    if (argmax(system.outputs) === label) correct++;
    const winner = nearestRule(system);
    const widths = widthsOfNewRule(system, Math.sqrt(squaredError(system.outputs, [label])), options);
    if (widths) {
      system.grow(widths, label, winner, options);
      count(events, 'rulesGrown');
    } else if (winner) {
      system.assign(winner, label, options);
    }
    system.fit(label, options);
    if (pruneRule(system, options, () => options.prune)) count(events, 'rulesPruned');
  }
  const origins = system.rules.map((rule) => inherited.indexOf(rule));
  const gained = system.rules.map((rule, at) => rule.support - (base.rules[origins[at]]?.support ?? 0));
  return { base: system.save(), accuracy: correct / labels.length, origins, gained, events };
}
