import type { ProtocolSettings } from '../../settings/protocol.js';
import { Random } from '../../support/random.js';

type Rule = Pick<ProtocolSettings, 'labels' | 'labelsPerBatch'>;

/** While every batch earns this many labels, rounding changes a row's chance by under 1%, and none is held back. */
const MANY_LABELS = 100;
/** A query may leave this fraction of the labels earned unspent, but at least one, and at most `LARGEST_RESERVE`. */
const RESERVE_SHARE = 0.03;
const LARGEST_RESERVE = 30;

/**
 * Plain data. `arrived` and `delivered` count labelled rows outside the warm-up. With a count for each batch, they count
 * the labels that those rows are worth.
 */
export interface Budget {
  arrived: number;
  delivered: number;
  used: number;
  usedInWarmup: number;
  /** 1 while the last label earned is not yet on sale, and else 0. Absent until a batch needs it; see `holdsBack`. */
  heldBack?: number;
  /** Whether the learner has named a row to buy, and not only drawn rows. */
  choseRows?: boolean;
}

export function newBudget(): Budget {
  return { arrived: 0, delivered: 0, used: 0, usedInWarmup: 0 };
}

/** The labels that `labelledRows` rows are worth. The small term keeps 0.29 x 100 from rounding down to 28. */
export function labelsAllowed(fraction: number, labelledRows: number): number {
  return Math.floor(fraction * labelledRows * (1 + 1e-15));
}

/** What one batch with so many labelled rows adds to `arrived` or `delivered`. */
export function earnedBy({ labelsPerBatch }: Rule, labelledRows: number): number {
  return labelsPerBatch === undefined ? labelledRows : Math.min(labelsPerBatch, labelledRows);
}

function worth({ labels, labelsPerBatch }: Rule, earned: number): number {
  return labelsPerBatch === undefined ? labelsAllowed(labels, earned) : earned;
}

/**
 * Whether the last label earned is held back after these rows. If labels were sold as they are earned, a budget of 10%
 * would buy every tenth row. Chromy's (1979) sequential sampling gives each row the same chance instead: it rounds the
 * running total up or down at random. Here it runs one label behind, so the budget is never exceeded.
 */
function holdsBack({ delivered, heldBack }: Budget, fraction: number, rows: number, seed: number): number | undefined {
  const share = fraction * rows;
  if (Math.abs(share - Math.round(share)) < 1e-12 * share || share === 0) return heldBack;
  if (heldBack === undefined && share >= MANY_LABELS) return undefined;
  const before = remainder(fraction, delivered);
  const after = remainder(fraction, delivered + rows);
  const hasEarnedOne = after < before;
  if (hasEarnedOne && heldBack) return 1;
  if (!hasEarnedOne && !heldBack) return 0;
  const chance = new Random(seed, 'held', delivered).uniform();
  return hasEarnedOne ? +(chance * before >= after) : +(chance * (1 - before) < 1 - after);
}

function remainder(fraction: number, rows: number): number {
  return Math.max(0, fraction * rows - labelsAllowed(fraction, rows));
}

/** Adds rows whose labels are due to the budget. */
export function deliverRows(budget: Budget, rule: Rule & { seed: number }, labelledRows: number): void {
  if (rule.labelsPerBatch === undefined) budget.heldBack = holdsBack(budget, rule.labels, labelledRows, rule.seed);
  budget.delivered += earnedBy(rule, labelledRows);
}

/** The labels that are on sale: earned, not held back and not spent. */
export function creditOf(budget: Budget, rule: Rule): number {
  return worth(rule, budget.delivered) - (budget.heldBack ?? 0) - budget.used;
}

/** The most labels that a query may save for better rows. */
export function reserveOf(budget: Budget, rule: Rule): number {
  return Math.max(1, Math.min(LARGEST_RESERVE, Math.floor(RESERVE_SHARE * worth(rule, budget.delivered))));
}

/** What the budget would have allowed for the rows whose labels have not been delivered. */
export function labelsOutstanding(budget: Budget, rule: Rule): number {
  return Math.max(0, worth(rule, budget.arrived) - worth(rule, budget.delivered));
}
