import type { Revealed } from '../../learner.js';
import type { Schema } from '../../schema.js';
import { countBelow } from '../../support/arrays.js';
import type { Random } from '../../support/random.js';
import type { PartitionedBatch } from '../../task.js';

/** Kept from batch to batch and in checkpoints. Plain data that starts empty. */
export interface QueryMemory {
  /** A ring of the latest margins, and how many have passed through it. */
  recent?: { margins: Float32Array; seen: number };
  /** Variable uncertainty buys a row whose margin is at most this. */
  threshold?: number;
}

/** What a strategy knows when it spends one batch's allowance. It sees no label that was not bought. */
export interface QueryContext {
  schema: Schema;
  batch: PartitionedBatch;
  /** Rows x classes, as the learner predicted them when the batch arrived. */
  scores: Float32Array;
  classes: number;
  /** The rows that have a label to buy, ascending. The strategy may reorder them. */
  candidates: Uint32Array;
  allowance: number;
  /** All labels earned and not yet spent. More than the allowance when the batch is too small to use them. */
  credit: number;
  /** The run's `--labels`. */
  budget: number;
  random: Random;
  memory: QueryMemory;
}

/** Returns distinct candidates, most wanted first. Returning fewer than the allowance saves the rest for later. */
export type QueryStrategy = ((context: QueryContext) => Uint32Array) & {
  /** Called after every batch that is learned, the first and the warm-up included, with the labels that were bought. */
  remember?(context: Pick<QueryContext, 'schema' | 'batch' | 'memory'>, bought: Revealed): void;
};

/** A batch that earns fewer labels than this offers too little choice, so about this many are kept in hand. */
const RESERVE_LABELS = 10;
const RECENT_MARGINS = 256;
/** The step s of Žliobaitė et al. (2014). */
const THRESHOLD_STEP = 0.01;

/** A row's best score minus its second best. Unlike the best score alone, it needs no probabilities. */
function marginOf({ scores, classes }: QueryContext, row: number): number {
  let best = Number.NEGATIVE_INFINITY;
  let second = best;
  for (let at = row * classes; at < (row + 1) * classes; at++) {
    second = Math.max(second, Math.min(best, scores[at]));
    best = Math.max(best, scores[at]);
  }
  return classes > 1 ? Math.fround(best - second) : 0;
}

/** The `count` rows with the smallest margins, smallest first. Ties are broken at random. */
function smallestMargins(context: QueryContext, rows: Uint32Array, count: number): Uint32Array {
  const margins = new Float32Array(rows.length);
  context.random.shuffle(rows);
  for (let at = 0; at < rows.length; at++) margins[at] = marginOf(context, rows[at]);
  const smallest = margins.slice().sort().subarray(0, count);
  const tiesPlaced = new Uint32Array(smallest.length);
  const chosen = new Uint32Array(smallest.length);
  for (let at = 0; at < rows.length; at++) {
    if (!(margins[at] <= smallest[smallest.length - 1])) continue;
    const rank = countBelow(smallest, margins[at]);
    const place = rank + tiesPlaced[rank]++;
    if (place < chosen.length) chosen[place] = rows[at];
  }
  return chosen;
}

/** The share of recent margins below this one, which then joins them. Uniform on [0, 1) even when margins tie. */
function recentRank({ memory, random }: QueryContext, margin: number): number {
  memory.recent ??= { margins: new Float32Array(RECENT_MARGINS), seen: 0 };
  const { margins, seen } = memory.recent;
  const count = Math.min(seen, RECENT_MARGINS);
  let below = 0;
  let tied = 1;
  for (let at = 0; at < count; at++) {
    below += +(margins[at] < margin);
    tied += +(margins[at] === margin);
  }
  margins[memory.recent.seen++ % RECENT_MARGINS] = margin;
  return (below + random.uniform() * tied) / (count + 1);
}

/**
 * The rows with the smallest margins. A small batch competes with the rows before it instead, and the share of rows
 * that win rises with the credit, so the credit settles at the reserve.
 */
const margin: QueryStrategy = (context) => {
  const { candidates, allowance, credit, budget } = context;
  if (budget === 1 || budget * candidates.length >= RESERVE_LABELS) {
    return smallestMargins(context, candidates, allowance);
  }
  const share = (budget * credit) / RESERVE_LABELS;
  const wanted = candidates.filter((row) => recentRank(context, marginOf(context, row)) < share);
  return wanted.length > 1 ? smallestMargins(context, wanted, allowance) : wanted;
};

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
 * Žliobaitė et al. (2014): rows are offered in order of arrival, whenever a label has been earned. `randomShare` of the
 * offers are decided by chance. Their threshold accepts half of the offers, which cannot spend a budget above a half;
 * here the share lies midway between the budget and 1.
 */
function variableUncertainty(randomShare: number): QueryStrategy {
  return (context) => {
    const { candidates, allowance, credit, budget, random, memory } = context;
    const share = (1 + budget) / 2;
    const chosen = new Uint32Array(allowance);
    let count = 0;
    for (let at = 0; at < candidates.length && count < allowance; at++) {
      const earned = credit - Math.floor(budget * (candidates.length - 1 - at));
      if (count >= earned) continue;
      const byChance = budget === 1 || random.uniform() < randomShare;
      const wanted = byChance
        ? random.uniform() < share
        : isUncertain(memory, marginOf(context, candidates[at]), share);
      if (wanted) chosen[count++] = candidates[at];
    }
    return random.shuffle(chosen.slice(0, count));
  };
}

/** Every strategy but "random", which is the oracle's own order. */
export const QUERY_STRATEGIES: Record<string, QueryStrategy> = {
  margin,
  'variable-uncertainty': variableUncertainty(0),
  split: variableUncertainty(0.5),
};
