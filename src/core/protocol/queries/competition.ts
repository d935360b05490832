import type { QueryContext } from './strategy.js';

/** A batch that earns fewer labels than this offers too little choice. About this many are then saved for later. */
export const RESERVE_LABELS = 10;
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
 * Whether a row of a small batch has a smaller margin than most rows before it. With more unspent labels, more rows
 * pass, so the unspent labels stay near `RESERVE_LABELS`.
 */
export function beatsRecentRows(context: QueryContext, margin: number, budget = context.budget): boolean {
  return recentRank(context, margin) < (budget * context.credit) / RESERVE_LABELS;
}
