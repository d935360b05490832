import type { StreamRequest } from '../../../core/stream-record.js';
import type { ColumnMap } from '../../../kernels/reading/scanner.js';
import type { KnownSchema } from '../../sources/source.js';
import type { Cell, NumberStyle } from './cells.js';

/** Column kinds are judged from this many rows at most. */
export const SAMPLE_ROWS = 2000;

/** All that decides which table a source's bytes become. Plain data. */
export interface ReadOptions extends Omit<StreamRequest, 'source' | 'shuffle'> {
  /** The files to read from a zip archive, in order. */
  members?: string[];
  /** Other names for labels. */
  rename?: Record<string, string>;
  /** The number of columns that the source must have. */
  columns?: number;
  /** Keeps the whole rows of compressed text that ends early. */
  acceptCutOff?: boolean;
  known?: KnownSchema;
}

/** What a format says about a column: numbers, a list of categories, or something that is no feature. */
export type Declaration = 'numeric' | string[] | 'unusable';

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

/** One file in some format, of which only the start has been read. */
export interface RowSource {
  name: string;
  /** One per column; empty where the source gives none. */
  names: string[];
  header: boolean | null;
  declarations?: (Declaration | undefined)[];
  /** Set where the format leaves no choice, so that `--target` does not apply. */
  labelColumn?: number;
  /** The first rows. */
  sample: Cell[][];
  numbers: NumberStyle;
  notices: string[];
  /** Up to `limit` rows. Ends with whether rows were left unread. */
  blocks(layout: Layout, limit: number): AsyncGenerator<Block, boolean>;
}

/** Something wrong with one row. Whoever knows the row's place adds it. */
export class RowFault extends Error {
  constructor(
    message: string,
    readonly remedy?: string,
    readonly column?: string,
  ) {
    super(message);
  }
}
