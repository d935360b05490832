import type { Tokens } from '../../../core/tokens.js';
import type { ColumnMap } from '../../../kernels/reading/scanner.js';
import type { FeatureTail } from '../write.js';
import type { NumberStyle } from './cells.js';

/** The columns that describe a row without being features, by their place in the source. */
export interface ExtraColumns {
  time?: number;
  labelTime?: number;
  /** Where `time` or `labelTime` holds only the day. */
  clock?: number;
  labelClock?: number;
  id?: number;
}

/** How the cells of a row become features and a label. Plain data. */
export interface Layout extends ColumnMap {
  names: string[];
  /** The only values allowed, by column. */
  categories: Map<number, string[]>;
  /** Columns that the format declares as text, where "NA" and "1.0" mean themselves. */
  verbatim: Set<number>;
  /** The unit that a numeric column's values are written with. */
  units: Map<number, string>;
  /** How a time column is spelled, as `--time-format` says it, where that is known beforehand. */
  timePatterns: Map<number, string>;
  /** Numeric columns in which text is a missing value, and not an error. */
  textIsMissing?: number[];
  extras: ExtraColumns;
  /** The columns that are read as words, each with the name that its tokens are hashed with. */
  texts: Map<number, string>;
  numbers: NumberStyle;
  missing: string[];
  unlabelled: string[];
  keep: string[];
}

/** The columns whose cells are taken as they are written, in the order of their slots. */
export function verbatimColumns({ extras, texts }: Pick<Layout, 'extras' | 'texts'>): number[] {
  return [...new Set([...Object.values(extras), ...texts.keys()])];
}

/** A value of a nominal or label column. */
export interface Word {
  column: number;
  /** Null where the value is missing. */
  name: string | null;
  /** The text that was taken for a missing value. Absent where the format itself marks one. */
  missingAs?: string;
  /** The text of a label that is a number, if it differs from the name, as "1.10" does from "1.1". */
  writtenAs?: string;
}

/** A date such as 01/02/2024 has two readings, until a day above 12 rules one out. */
export const DATE_ORDERS = ['dayFirst', 'monthFirst'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Milliseconds since 1970 for each row under both readings; NaN where a reading gives no date. */
export type Times = Record<DateOrder, Float64Array>;

export interface Extras {
  times?: Times;
  /** Infinity stands for never. */
  labelTimes?: Times;
  ids?: string[];
  tokens?: Tokens;
}

/** A feature's course over some rows in which it never decreases. `first` and `last` are NaN if it has no value there. */
export interface Rise {
  slot: number;
  first: number;
  last: number;
  rises: number;
}

/** Consecutive rows. Nominal features and labels hold an index into `words`, so blocks can be made side by side. */
export interface Block extends Extras {
  features: Float32Array;
  /** -1 where there is no label column. */
  labels: Int32Array;
  /** Within a column, in order of first appearance. */
  words: Word[];
  /** Pairs of an index into `features` and the source's number, for the large numbers that float32 has rounded. */
  rounded: Float64Array;
  /** The line of each row, counted from 0 at the start of the block's text. */
  rowLines: Uint32Array;
  notices: string[];
  /** Set if whoever made the block has stored its features, and left `features` empty. */
  stored?: { rises: Rise[] };
}

/** The label of an earlier row, from a line that has only an id and a label. */
export interface LabelLine {
  /** It came before this row of its block. After the last row, that is the number of rows. */
  before: number;
  id: string;
  name: string;
}

/** A block whose place in its source is known. */
export interface PlacedBlock extends Block {
  /** Such as "sales.csv, line 7". */
  placeOf(row: number): string;
  /** In the order of their lines. */
  labelLines?: LabelLine[];
}

/** What another thread needs to store a block's features itself. Plain data. */
export interface StoringPlan {
  tail: FeatureTail;
  /** Of the hashes and the values, if the rows have tokens. */
  tokenTails?: FeatureTail[];
  /** By column: the nominal features, with the categories that have a number so far. */
  categories: Map<number, { slot: number; names: string[] }>;
  /** The slots of the features that have never fallen. */
  watched: number[];
  /** The block must end before this row of the table. */
  rowLimit: number;
}

/** From this size on, float32 may merge numbers that differ by 0.01. */
const COARSE = 2 ** 16;

/** Whether a number belongs in a block's `rounded`. */
export function isRounded(number: number, offset: number): boolean {
  const stored = Math.fround(number - offset);
  return Math.abs(stored) >= COARSE && stored + offset !== number;
}
