import type { Revealed } from '../../learner.js';
import { NO_LABEL } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import type { PartitionedBatch } from '../../task.js';

/** Rows with their features, and their labels or -1. Plain data. */
export interface LabelledRows {
  features: Float32Array;
  labels: Int16Array;
}

export const noRows = (): LabelledRows => ({ features: new Float32Array(0), labels: new Int16Array(0) });

/** A copy of the rows from `start` up to `end`. */
export function sliceRows({ features, labels }: LabelledRows, start: number, end = labels.length): LabelledRows {
  const [width, first] = [features.length / labels.length || 0, Math.max(0, start)];
  return { features: features.slice(first * width, end * width), labels: labels.slice(first, end) };
}

export function joinRows(parts: LabelledRows[]): LabelledRows {
  return {
    features: concatenate(parts.map(({ features }) => features)),
    labels: concatenate(parts.map(({ labels }) => labels)),
  };
}

export function withBatch(rows: LabelledRows, batch: PartitionedBatch): LabelledRows {
  return joinRows([rows, { features: batch.features(), labels: new Int16Array(batch.rows).fill(NO_LABEL) }]);
}

/** Counts the rows that a learner has observed, also over several runs, in each of which their places start at 0. Plain data. */
export interface RowCount {
  seen: number;
  /** A row's number minus its place in the present run. */
  shift: number;
  /** The index and the size of the latest batch. */
  latest: { index: number; rows: number };
}

export const newRowCount = (): RowCount => ({ seen: 0, shift: 0, latest: { index: -1, rows: 0 } });

export function countBatch(count: RowCount, { index, rows, places }: PartitionedBatch): void {
  count.shift = typeof places === 'number' ? count.seen - places : 0;
  count.seen += rows;
  count.latest = { index, rows };
}

/** Writes labels into `latest`, the last rows that were observed. `numbers` are from `rowNumbers`; earlier rows are skipped. */
export function labelLatestRows(
  latest: LabelledRows,
  { seen }: RowCount,
  numbers: number[],
  { labels }: Revealed,
): void {
  const first = seen - latest.labels.length;
  numbers.forEach((number, at) => {
    if (number >= first) latest.labels[number - first] = labels[at];
  });
}

/** The number of each revealed row among all that were observed, or -1 where that is not known. */
export function rowNumbers({ seen, shift, latest }: RowCount, batch: PartitionedBatch, { rows }: Revealed): number[] {
  const { places } = batch;
  if (Array.isArray(places)) return Array.from(rows, (row) => places[row] + shift);
  if (places !== undefined) return Array.from(rows, (row) => places + shift + row);
  const isLatest = batch.index === latest.index && batch.rows === latest.rows;
  return Array.from(rows, (row) => (isLatest ? seen - latest.rows + row : -1));
}
