import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import { scratchHeap } from '../../../kernels/linear/kernels.js';
import { LeastSquares } from '../../../kernels/linear/least-squares.js';
import { sum } from '../../support/arrays.js';
import { groupRules, mergeRules, type PooledRule } from './merging.js';
import type { BaseLearner, Rule } from './model.js';
import type { Options } from './options.js';
import type { Sample } from './sample.js';
import { meanMonitor } from './significance.js';
import { Trial } from './trial.js';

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
        return { rule: { ...rule, gained: 0, support: rule.gained + older / partitions.length }, inherited: older > 0 };
      });
  });
}

interface Fusion {
  rules: Rule[];
  rulesMerged: number;
}

/** Merges for each Z, and keeps the one with the lowest cost. A Z beyond the first that takes in the whole pool adds nothing. */
function compact(pool: PooledRule[], sample: Sample, encoding: Encoding, classes: number, options: Options): Fusion {
  const sizes =
    options.z > 0 ? [options.z] : Z_CANDIDATES.filter((_, at) => at === 0 || Z_CANDIDATES[at - 1] < pool.length);
  if (pool.length <= sizes[0]) return { rules: pool.map(({ rule }) => rule), rulesMerged: 0 };
  const heap = scratchHeap();
  const solver = new LeastSquares(heap, encoding.inputs, classes);
  const trial = new Trial(heap, sample, encoding, classes, options);
  const ranked = trial.rank(pool.map(({ rule }) => rule)).map((at) => pool[at]);
  const candidates = sizes.map((size) => {
    const groups = groupRules(ranked, size, encoding, options);
    const rules = groups.map((group) => mergeRules(group, solver));
    return {
      rules,
      rulesMerged: groups.flat().length - rules.length,
      cost: trial.cost(rules),
    };
  });
  return candidates.reduce((best, next) => (next.cost < CLEAR_GAIN * best.cost ? next : best));
}

/** Algorithm 2: the partitions' learners become one, with Z rules at most. */
export function fuse(
  partitions: readonly BaseLearner[],
  sample: Sample,
  encoding: Encoding,
  classes: number,
  options: Options,
): BaseLearner & Fusion {
  const { rules, rulesMerged } = compact(
    poolRules(partitions, options.supportFloor),
    sample,
    encoding,
    classes,
    options,
  );
  return { rules, rulesMerged, monitor: meanMonitor(partitions.map(({ monitor }) => monitor)) };
}
