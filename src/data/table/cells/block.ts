import type { ColumnMap } from '../../../kernels/reading/scanner.js';
import type { NumberStyle } from './cells.js';

/** How the cells of a row become features and a label. Plain data. */
export interface Layout extends ColumnMap {
  names: string[];
  /** The only values allowed, by column. */
  categories: Map<number, string[]>;
  numbers: NumberStyle;
  missing: string[];
  unlabelled: string[];
}

/** A value of a nominal or label column; null where it is missing. */
export interface Word {
  column: number;
  name: string | null;
}

/** Consecutive rows. Nominal features and labels hold an index into `words`, so blocks can be made side by side. */
export interface Block {
  features: Float32Array;
  /** -1 where there is no label column. */
  labels: Int32Array;
  /** Within a column, in order of first appearance. */
  words: Word[];
  notices: string[];
}
