import { marginOf } from './margin.js';
import type { QueryMemory, QueryStrategy } from './strategy.js';

/** The step s of Žliobaitė et al. (2014). */
const THRESHOLD_STEP = 0.01;

/**
 * Whether a margin is under the threshold, which falls after a yes and rises after a no, so that `share` of the
 * answers are yes. It starts at the first margin, whatever its scale. A tie between classes says nothing of the scale.
 */
function isUncertain(memory: QueryMemory, margin: number, share: number): boolean {
  if (margin === 0) return true;
  const threshold = memory.threshold ?? margin;
  const uncertain = margin <= threshold;
  memory.threshold = threshold * (1 + 2 * THRESHOLD_STEP * (share - +uncertain));
  return uncertain;
}

/**
 * Žliobaitė et al. (2014): rows are offered in order of arrival, whenever a label is in hand. `randomShare` of the
 * offers are decided by chance. Their threshold accepts half of the offers, which cannot spend a budget above a half;
 * here the share lies midway between the budget and 1. Their labels are earned at a steady pace, which makes the offers
 * periodic; here a batch's labels come to hand at random rows.
 */
export function variableUncertainty(randomShare: number): QueryStrategy {
  return (context) => {
    const { candidates, allowance, credit, saved, reserve, budget, random, memory } = context;
    const share = (1 + budget) / 2;
    const chosen = new Uint32Array(allowance);
    let count = 0;
    let inHand = saved;
    for (let at = 0; at < candidates.length && count < allowance; at++) {
      if (random.uniform() * (candidates.length - at) < credit - inHand) inHand++;
      if (count >= inHand) continue;
      const byChance = budget === 1 || random.uniform() < randomShare;
      const wanted = byChance
        ? random.uniform() < share
        : isUncertain(memory, marginOf(context, candidates[at]), share);
      if (wanted || inHand - count > reserve) chosen[count++] = candidates[at];
    }
    return random.shuffle(chosen.slice(0, count));
  };
}
