import type { ProtocolSettings } from '../../settings/protocol.js';

type Rule = Pick<ProtocolSettings, 'labels' | 'labelsPerBatch'>;

/**
 * Plain data. `arrived` and `delivered` count labelled rows outside the warm-up. With a count for each batch, they count
 * the labels that those rows are worth.
 */
export interface Budget {
  arrived: number;
  delivered: number;
  used: number;
  usedInWarmup: number;
  /** Whether the learner has been offered any label. */
  hasOffered: boolean;
  /** Whether the learner has named a row to buy, and not only drawn rows. */
  choseRows?: boolean;
}

export function newBudget(): Budget {
  return { arrived: 0, delivered: 0, used: 0, usedInWarmup: 0, hasOffered: false };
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

/** The labels that have been earned and not spent. */
export function creditOf(budget: Budget, rule: Rule): number {
  return worth(rule, budget.delivered) - budget.used;
}

/** What the budget would have allowed for the rows whose labels have not been delivered. */
export function labelsOutstanding(budget: Budget, rule: Rule): number {
  return Math.max(0, worth(rule, budget.arrived) - worth(rule, budget.delivered));
}
