import type { Forest } from '../../../../kernels/boosting/forest.js';
import type { BoostOptions } from '../options.js';

/** Which stored rows a member learns from: all, those since the last drift, or a window of the latest. */
export type Scope = { kind: 'all' } | { kind: 'concept'; from: number } | { kind: 'window'; rows: number };

/** One forest of the ensemble. Rows are counted from the first that was ever stored. */
export interface ForestMember {
  scope: Scope;
  model: Forest;
  weight: number;
  fittedAt: number;
}

const WINDOW_FACTOR = 4;
/** A window is refitted when this fraction of its rows is new, or up to twice that as the rows stored pass the next figure. */
const WINDOW_RENEWAL = 0.25;
const STEADY_WINDOW_ROWS = 4000;
/** Beyond this many rows, new ones change a full forest less and less, and it waits for more growth, up to a doubling. */
const STEADY_ROWS = 16_000;
/** Even a tiny fit has its cost. The shortest wait between two grows by one row for so many stored, up to the next figure. */
const ROWS_PER_WAIT = 256;
const SHORTEST_INTERVAL = 32;
/** A member with less weight is idle, and waits `IDLE_FACTOR` times as long for its next fit. */
const ACTIVE_WEIGHT = 0.1;
const IDLE_FACTOR = 4;

/** How many rows belong to the scope when `seen` have been stored, whether or not the store still has them. */
export function rowsInScope(scope: Scope, seen: number): number {
  if (scope.kind === 'window') return scope.rows;
  return scope.kind === 'concept' ? seen - scope.from : seen;
}

/** A window starts once there are twice its rows: before that it would differ little from the whole store. */
export function missingWindows(
  members: ForestMember[],
  stored: number,
  { windows, shortestWindow }: BoostOptions,
): Scope[] {
  const missing: Scope[] = [];
  const started = members.reduce((count, { scope }) => count + +(scope.kind === 'window'), 0);
  for (let index = 0, rows = shortestWindow; index < windows && 2 * rows <= stored; index++, rows *= WINDOW_FACTOR) {
    if (index >= started) missing.push({ kind: 'window', rows });
  }
  return missing;
}

/** At least a fixed fraction of the rows that the fit will take, so the cost per row is bounded. */
function refitInterval({ scope, fittedAt }: ForestMember, capacity: number, { growth }: BoostOptions): number {
  if (scope.kind === 'window')
    return WINDOW_RENEWAL * scope.rows * Math.min(2, Math.max(1, fittedAt / STEADY_WINDOW_ROWS));
  const rows = rowsInScope(scope, fittedAt);
  return rows < capacity ? Math.max(growth, Math.min(1, (growth * rows) / STEADY_ROWS)) * rows : capacity;
}

/** A window is also refitted on time while the next shorter one is active, since it is the next to take over. */
export function dueForests(
  members: ForestMember[],
  seen: number,
  capacity: number,
  options: BoostOptions,
): ForestMember[] {
  const shortest = Math.min(SHORTEST_INTERVAL, seen / ROWS_PER_WAIT);
  let shorterWeight = 0;
  return members.filter((member) => {
    const isWindow = member.scope.kind === 'window';
    const active = Math.max(member.weight, isWindow ? shorterWeight : 0) > ACTIVE_WEIGHT;
    if (isWindow) shorterWeight = member.weight;
    const interval = Math.max(shortest, refitInterval(member, capacity, options));
    return seen - member.fittedAt >= interval * (active ? 1 : IDLE_FACTOR);
  });
}
