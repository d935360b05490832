import { LeastSquares } from '../../../../kernels/linear/least-squares.js';
import type { Sample } from '../../../../kernels/wescatternet/validation-set.js';
import { sum } from '../../../support/arrays.js';
import { type BaseLearner, type ModelSettings, type Rule, weightsOfRules } from '../model.js';
import { meanMonitor } from '../training/monitor.js';
import { groupRules, mergeRules, type PooledRule } from './merging.js';
import { validationSetOf } from './sample.js';

const Z_CANDIDATES = [3, 5, 8, 10];
/** A larger Z must bring equation 28 below this share of the best so far, since every rule costs time. */
const CLEAR_GAIN = 0.8;

/** All partitions' rules that won enough of their partition's rows. Each carries its share of the older support. */
export function poolRules(partitions: readonly BaseLearner[], supportFloor: number): PooledRule[] {
  return partitions.flatMap(({ rules }) => {
    const gains = rules.map((rule) => rule.gained);
    const floor = Math.min(supportFloor * sum(gains), Math.max(...gains));
    return rules
      .filter(({ gained }) => gained >= floor)
      .map((rule) => {
        const older = rule.support - rule.gained;
        const { weights, information, age, firing } = rule;
        const support = rule.gained + older / partitions.length;
        return { rule: { weights, information, support, gained: 0, age, firing }, inherited: older > 0 };
      });
  });
}

interface Fusion {
  rules: Rule[];
  rulesMerged: number;
}

/** The values of Z to try. Once one of them keeps the whole pool, a larger one adds nothing. */
function sizesToTry(poolSize: number, z: number): number[] {
  return z > 0 ? [z] : Z_CANDIDATES.filter((_, at) => at === 0 || Z_CANDIDATES[at - 1] < poolSize);
}

/** Ranks the rules by accuracy, then by support. Merges them for each Z, and keeps the best result by equation 28. */
function compact(pool: PooledRule[], sample: Sample, settings: ModelSettings): Fusion {
  const { encoding, classes, options } = settings;
  const sizes = sizesToTry(pool.length, options.z);
  const pooled = pool.map(({ rule }) => rule);
  if (pool.length <= sizes[0]) return { rules: pooled, rulesMerged: 0 };
  const validation = validationSetOf(sample, settings, Math.max(...sizes));
  const solver = new LeastSquares(validation.heap, encoding, classes);
  const hits = validation.hits(weightsOfRules(pooled));
  const order = [...pool.keys()].sort((a, b) => hits[b] - hits[a] || pooled[b].support - pooled[a].support);
  const ranked = order.map((at) => pool[at]);
  const candidates = sizes.map((size) => {
    const groups = groupRules(ranked, size, encoding, options, (first, second) => validation.distance(first, second));
    const rules = groups.map((group) => mergeRules(group, solver));
    const rulesMerged = sum(groups.map((group) => group.length - 1));
    return { rules, rulesMerged, cost: validation.cost(weightsOfRules(rules)) };
  });
  return candidates.reduce((best, next) => (next.cost < CLEAR_GAIN * best.cost ? next : best));
}

/** Algorithm 2: the partitions' learners become one, with Z rules at most. */
export function fuse(
  partitions: readonly BaseLearner[],
  sample: Sample,
  settings: ModelSettings,
): BaseLearner & Fusion {
  const { rules, rulesMerged } = compact(poolRules(partitions, settings.options.supportFloor), sample, settings);
  return { rules, rulesMerged, monitor: meanMonitor(partitions.map(({ monitor }) => monitor)) };
}
