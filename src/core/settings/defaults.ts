/** The defaults that depend on the stream or on other settings. None depends on the machine. */
import type { DefaultContext } from './setting.js';

const SETTING_ROWS = { large: 166_667, small: 55_556 };

/** About 50 batches of a round size, and no larger than the large setting. */
export function batchSizeFor(rows: number): number {
  const target = Math.max(1, rows / 50);
  const power = 10 ** Math.floor(Math.log10(target));
  const round = power * ([5, 2].find((step) => step * power <= target) ?? 1);
  return Math.min(round, SETTING_ROWS.large);
}

export function defaultBatchSize({ rows, batchSizes, earlier: { setting } }: DefaultContext): number {
  if (setting) return batchSizes[setting] ?? SETTING_ROWS[setting];
  return batchSizes.default ?? batchSizeFor(rows);
}

/** 2 from 10,000 rows, 4 from 40,000, 8 from 160,000. */
export function defaultPartitions(batchSize: number): number {
  return Math.min(64, 2 ** Math.floor(Math.log2(Math.max(1, Math.sqrt(batchSize / 2500)))));
}

/** The fraction of the labels that amounts to a share of all rows, or 1 if there are fewer labels than that. */
export function shareOfLabels(share: number, { rows, labelledRows }: { rows: number; labelledRows: number }): number {
  return labelledRows === rows || share === 0 ? share : Math.min(1, (share * rows) / labelledRows);
}

/** With a count for each batch, the result records the fraction of a batch that the count amounts to. */
export function defaultLabels({ rows, labelledRows, learner, earlier }: DefaultContext): number {
  if (earlier.labelsPerBatch !== undefined) return Math.min(1, earlier.labelsPerBatch / earlier.batchSize);
  return shareOfLabels(learner.defaultLabels, { rows, labelledRows });
}

/** A size of two significant digits that cuts the scored rows into about `windows` windows. */
export function defaultWindow({ rows, labelledRows, windows, earlier }: DefaultContext): number {
  const unscored = Math.max(earlier.warmup || earlier.batchSize, (earlier.tune ?? 0) * rows);
  const scored = labelledRows * (unscored < rows ? 1 - unscored / rows : 1);
  return Math.max(1, Math.round(Number((scored / windows).toPrecision(2))));
}
