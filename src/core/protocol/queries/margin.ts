import { argmax, countBelow } from '../../support/arrays.js';
import type { Guess, QueryContext, QueryStrategy } from './strategy.js';

/** A batch that earns fewer labels than this offers too little choice, so its rows compete with recent ones. */
const FEWEST_LABELS = 10;
/** The unspent labels hover around this fraction of the reserve. */
const USUAL_RESERVE = 1 / 3;
const RECENT_ROWS = 256;

/** The fraction of recent margins below this one: uniform on [0, 1), even with ties. It also records the margin. */
function recentRank({ memory, random }: QueryContext, margin: number): number {
  memory.recent ??= { margins: new Float32Array(RECENT_ROWS), seen: 0 };
  const { margins, seen } = memory.recent;
  const count = Math.min(seen, RECENT_ROWS);
  let below = 0;
  let tied = 1;
  for (let at = 0; at < count; at++) {
    below += +(margins[at] < margin);
    tied += +(margins[at] === margin);
  }
  margins[memory.recent.seen++ % RECENT_ROWS] = margin;
  return (below + random.uniform() * tied) / (count + 1);
}

/**
 * How many rows of a small batch to buy: those with a smaller margin than all but about `share` of the recent rows.
 * More pass as labels are left unspent, and whatever exceeds the reserve is spent in any case.
 */
export function countWinners(context: QueryContext, margins: Iterable<number>, share: number): number {
  const { allowance, credit, reserve } = context;
  const passRate = (share * credit) / (USUAL_RESERVE * reserve);
  let winners = 0;
  for (const margin of margins) winners += +(recentRank(context, margin) < passRate);
  return Math.min(allowance, Math.max(winners, credit - reserve));
}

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

export function guessOf(scores: Float32Array, classes: number, row: number): Guess {
  return { label: argmax(scores, row * classes, classes), margin: marginOf({ scores, classes }, row) };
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
  if (budget === 1 || budget * candidates.length >= FEWEST_LABELS)
    return smallestMargins(context, candidates, allowance);
  const count = countWinners(
    context,
    Array.from(candidates, (row) => marginOf(context, row)),
    budget,
  );
  return candidates.length > 1 && count > 0
    ? smallestMargins(context, candidates, count)
    : candidates.subarray(0, count);
};
