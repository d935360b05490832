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
/** A window is refitted when this fraction of its rows is new. */
const WINDOW_RENEWAL = 0.25;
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
  for (let index = members.filter(({ scope }) => scope.kind === 'window').length; index < windows; index++) {
    const rows = shortestWindow * WINDOW_FACTOR ** index;
    if (2 * rows <= stored) missing.push({ kind: 'window', rows });
  }
  return missing;
}

/** Always a fixed fraction of the rows that the fit will take, so the cost per row is bounded. */
function refitInterval({ scope, fittedAt }: ForestMember, capacity: number, { growth }: BoostOptions): number {
  if (scope.kind === 'window') return WINDOW_RENEWAL * scope.rows;
  const rows = rowsInScope(scope, fittedAt);
  return rows < capacity ? growth * rows : capacity;
}

/** A window is also refitted on time while the next shorter one is active, since it is the next to take over. */
export function dueForests(
  members: ForestMember[],
  seen: number,
  capacity: number,
  options: BoostOptions,
): ForestMember[] {
  let shorterWeight = 0;
  return members.filter((member) => {
    const isWindow = member.scope.kind === 'window';
    const active = Math.max(member.weight, isWindow ? shorterWeight : 0) > ACTIVE_WEIGHT;
    if (isWindow) shorterWeight = member.weight;
    return seen - member.fittedAt >= refitInterval(member, capacity, options) * (active ? 1 : IDLE_FACTOR);
  });
}
