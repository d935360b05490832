import type { QueryContext } from './strategy.js';

/** A batch that earns fewer labels than this offers too little choice, so about this many are kept in hand. */
export const RESERVE_LABELS = 10;
const RECENT_ROWS = 256;

/** The share of recent margins below this one, which then joins them. Uniform on [0, 1) even when margins tie. */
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
 * Lets a row of a small batch compete with the rows before it; a smaller margin is better. The share of rows that win
 * rises with the credit, so the credit settles at the reserve.
 */
export function beatsRecentRows(context: QueryContext, margin: number, budget = context.budget): boolean {
  return recentRank(context, margin) < (budget * context.credit) / RESERVE_LABELS;
}
