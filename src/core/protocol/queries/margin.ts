import { countBelow } from '../../support/arrays.js';
import { beatsRecentRows, RESERVE_LABELS } from './competition.js';
import type { QueryContext, QueryStrategy } from './strategy.js';

/** A row's best score minus its second best. Unlike the best score alone, it needs no probabilities. */
export function marginOf({ scores, classes }: Pick<QueryContext, 'scores' | 'classes'>, row: number): number {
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

/** Margin sampling: buys the rows whose two best scores are closest. */
export const margin: QueryStrategy = (context) => {
  const { candidates, allowance, budget } = context;
  if (budget === 1 || budget * candidates.length >= RESERVE_LABELS) {
    return smallestMargins(context, candidates, allowance);
  }
  const wanted = candidates.filter((row) => beatsRecentRows(context, marginOf(context, row)));
  return wanted.length > 1 ? smallestMargins(context, wanted, allowance) : wanted;
};
