import type { BoostingSettings, TrainingSet } from '../../../../kernels/boosting/fit.js';
import type { Schema } from '../../../schema.js';
import type { BoostOptions } from '../options.js';
import { planColumns } from './columns.js';
import type { Scope } from './schedule.js';
import type { Examples } from './store.js';

/** The splits of a tree are searched on about this many rows at most. With more rows, fewer and larger steps do as well. */
const SEARCHED_ROWS = 20_000;

/** More labels support more leaves, and so do more classes, which share every tree. */
export function leavesFor(rows: number, classes: number, most: number): number {
  return Math.min(most, Math.max(4, Math.round(Math.sqrt((rows * (classes + 3)) / 5) / 4)));
}

/** The penalty grows with the rows in a leaf. It is lower with many classes, since each class has fewer of those rows. */
function penaltyFactor(rows: number, classes: number): number {
  return Math.max(1, Math.sqrt(rows) / (10 * classes));
}

/** The bins and the settings for one fit. A window's forest is smaller and coarser, since it is refitted often. */
export function planFit(
  scope: Scope,
  rows: Examples,
  schema: Schema,
  options: BoostOptions,
  labelWorth: number,
): { data: TrainingSet; settings: Omit<BoostingSettings, 'seed'> } {
  const classes = schema.classes.length;
  const { fastRounds, fastRate, leafRows, featureShare, sampleBelow } = options;
  const fast = { rounds: fastRounds, rate: fastRate, bins: Math.ceil(options.bins / 2) };
  const { rounds, rate, bins } = scope.kind === 'window' ? fast : options;
  const plenty = Math.max(1, rows.labels.length / SEARCHED_ROWS);
  const leaves = leavesFor(rows.labels.length * labelWorth, classes, options.leaves);
  const l2 = (options.l2 * penaltyFactor(rows.labels.length, classes)) / labelWorth;
  return {
    data: { ...rows, classes, columns: planColumns(schema, rows.features, bins) },
    settings: {
      rounds: Math.ceil(rounds / plenty ** 0.15),
      rate: rate * plenty ** 0.3,
      leaves,
      l2,
      leafRows,
      featureShare,
      sampleBelow,
      searchedRows: SEARCHED_ROWS,
    },
  };
}
