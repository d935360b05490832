import { logDeterminant } from '../../../../kernels/evolving/rank-one.js';
import { argmax, sum } from '../../../support/arrays.js';
import type { TrainedPanfis } from '../base-learners/panfis.js';
import { type Rule, type RuleBase, type RuleShape, termCount } from '../rules/rule-base.js';
import { count, type Events } from '../training-context.js';

export interface MergeOptions {
  dominantRules: number;
  leastSupport: number;
  similarity: number;
  reunite: boolean;
}

/** A partition's rule, with the support that it gained in this batch and its partition's training accuracy. */
interface PartitionRule {
  rule: Rule;
  gained: number;
  accuracy: number;
  origin: number;
}

/** 1 - angle / pi, where the angle between two rules' hyperplanes is averaged over the classes. */
export function similarity(a: Rule, b: Rule, shape: RuleShape): number {
  const terms = termCount(shape);
  let angles = 0;
  for (let start = 0; start < a.weights.length; start += terms) {
    let [aa, bb, ab] = [1, 1, 1];
    for (let at = start + 1; at < start + terms; at++) {
      aa += a.weights[at] * a.weights[at];
      bb += b.weights[at] * b.weights[at];
      ab += a.weights[at] * b.weights[at];
    }
    angles += Math.acos(Math.max(-1, Math.min(1, ab / Math.sqrt(aa * bb))));
  }
  return 1 - angles / shape.classes / Math.PI;
}

/** Averages two rules, weighted by the support that each gained. The dominant rule keeps its Omega. */
function absorb(dominant: PartitionRule, other: PartitionRule, { inputs }: RuleShape): PartitionRule {
  const gained = dominant.gained + other.gained;
  const share = gained > 0 ? other.gained / gained : 0;
  const blend = (name: 'centre' | 'precision' | 'weights'): Float64Array =>
    dominant.rule[name].map((value, at) => value + share * (other.rule[name][at] - value));
  const precision = blend('precision');
  const rule = {
    ...dominant.rule,
    centre: blend('centre'),
    precision,
    logVolume: -logDeterminant(precision, inputs) / 2,
    weights: blend('weights'),
    support: dominant.rule.support + other.gained,
  };
  return { ...dominant, rule, gained };
}

/** A partition's rules, without those that won too few rows both in this batch and over all batches. */
function supportedRules({ base, accuracy, gained, origins }: TrainedPanfis, leastSupport: number): PartitionRule[] {
  const leastGained = Math.min(leastSupport * sum(gained), Math.max(...gained));
  const leastInAll = leastSupport * sum(base.rules.map((rule) => rule.support));
  const all = base.rules.map((rule, at) => ({ rule, gained: gained[at], accuracy, origin: origins[at] }));
  return all.filter((pooled) => pooled.gained >= leastGained || pooled.rule.support >= leastInAll);
}

/** Makes one rule of the copies that the partitions trained of each earlier rule. */
function reunite(pool: readonly PartitionRule[], shape: RuleShape): PartitionRule[] {
  const united: PartitionRule[] = [];
  for (const pooled of pool) {
    const first = pooled.origin < 0 ? -1 : united.findIndex(({ origin }) => origin === pooled.origin);
    if (first < 0) united.push(pooled);
    else united[first] = absorb(united[first], pooled, shape);
  }
  return united;
}

/** One rule base from those that the partitions trained: the most accurate rules absorb the others that are like them. */
export function mergeRuleBases(parts: readonly TrainedPanfis[], options: MergeOptions, events: Events): RuleBase {
  const [{ base }] = parts;
  const ranked = parts
    .flatMap((part) => supportedRules(part, options.leastSupport))
    .sort((a, b) => b.accuracy - a.accuracy || b.gained - a.gained);
  const pool = options.reunite ? reunite(ranked, base) : ranked;
  const dominant = pool.slice(0, options.dominantRules);
  for (const other of pool.slice(dominant.length)) {
    const similarities = dominant.map(({ rule }) => similarity(rule, other.rule, base));
    const nearest = argmax(similarities);
    if (similarities[nearest] < options.similarity) continue;
    dominant[nearest] = absorb(dominant[nearest], other, base);
    count(events, 'rulesMerged');
  }
  return { ...base, rules: dominant.map(({ rule }) => rule) };
}
