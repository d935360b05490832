import type { BoostingHeap } from './kernels.js';

/** How one feature becomes a column of bins. Bin 0 is for missing values and unlisted categories. */
export interface BinnedColumn {
  feature: number;
  nominal: boolean;
  /** At most 255, bin 0 included. */
  bins: number;
  /** For a nominal feature, each category's bin. Otherwise the edges, padded with infinity to an even number. */
  table: Float32Array;
}

/** Rows binned or predicted at a time, so that they stay in the cache. */
export const BLOCK_ROWS = 1024;

/** Rows in a heap, and where their bins go: one column every `stride` bytes. */
interface RowBlock {
  values: number;
  width: number;
  rows: number;
  bins: number;
  stride: number;
}

/** `tables` holds the address of each column's table. */
export function binBlock({ kernels }: BoostingHeap, columns: BinnedColumn[], tables: number[], block: RowBlock): void {
  const { values, width, rows, bins, stride } = block;
  for (let at = 0; at < columns.length; at++) {
    const { feature, nominal, table } = columns[at];
    if (nominal) kernels.binCategories(values + 4 * feature, width, rows, tables[at], table.length, bins + at * stride);
    else kernels.binNumbers(values + 4 * feature, width, rows, tables[at], table.length, bins + at * stride);
  }
}
