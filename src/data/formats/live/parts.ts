import type { Schema } from '../../../core/schema.js';
import type { Tokens } from '../../../core/tokens.js';
import type { ExtraColumns } from '../../table/cells/block.js';
import type { NumberStyle } from '../../table/cells/cells.js';
import type { RowBlock, Table } from '../../table/table.js';
import type { ClockState } from './clock.js';
import type { Dialect } from './dialect.js';

/** The label of an earlier row, from a line that has only an id and a label. */
export interface Delivery {
  /** It came before this row of its part. After the last row, that is the number of rows. */
  before: number;
  id: string;
  label: number;
  line: number;
}

export interface SkippedLine {
  line: number;
  /** Names the source, the line and the fault. */
  message: string;
  remedy?: string;
}

/** What the start of a stream has settled about its columns. Columns are counted from 0. */
export interface SettledColumns {
  names: string[];
  header: boolean | null;
  target?: number;
  /** The column of each feature of the schema. */
  features: number[];
  /** The columns that are read as words. */
  texts: { column: number; name: string }[];
  extras: ExtraColumns;
  /** The flags that chose `extras`. */
  flags: { id?: string; time?: string; labelTime?: string };
  /** Features that were empty in the warm-up, so that text in them is missing. */
  undecided: number[];
  numbers: NumberStyle;
  units: [column: number, unit: string][];
  timePatterns: [column: number, pattern: string][];
  /** With --label-deadline: the class of a row whose label does not come in time. */
  silentClass?: number;
}

/** With the schema, all that a reader needs to go on where another stopped. It is never changed, and fits in JSON. */
export interface LiveReaderState {
  columns: SettledColumns;
  dialect: Dialect;
  clock?: ClockState;
  /** Whether a row may be waiting for its label. */
  rowsWait?: boolean;
  /** The notices that have been given. */
  notices: string[];
}

/** What some consecutive lines held. It may have no rows. Its arrays are not used again by the reader. */
export interface LivePart extends RowBlock {
  /**
   * As grown by the end of this part, and the same object while it has not grown. Categories and classes are added in
   * the order of their lines.
   */
  schema: Schema;
  /** After this part. */
  state: LiveReaderState;
  /** The line of each row, from 1. */
  lines: Float64Array;
  ids?: string[];
  /** The words of the text columns. */
  tokens?: Tokens;
  /** The stream's clock at each row. It never falls, and is the row's own time while the rows are in order. */
  times?: Float64Array;
  /** As the rows have them. */
  ownTimes?: Float64Array;
  /** By the stream's clock, and never before `times`. Infinity stands for never. */
  labelTimes?: Float64Array;
  deliveries: Delivery[];
  skipped: SkippedLine[];
  /** Each is given only once in a stream. */
  notices: string[];
}

/** A stream whose columns are settled. */
export interface LiveStream {
  schema: Schema;
  /** Before the first part. */
  state: LiveReaderState;
  /** The name of the label column. */
  target: string;
  header: boolean | null;
  has: NonNullable<Table['has']>;
  /** How many labels of each class the warm-up had, on label lines too. All 0 for a saved model. */
  classCounts: number[];
  /** False if the input ended before the warm-up had all its rows. */
  warmupIsWhole: boolean;
  /** With --label-deadline: the class of a row whose label does not come in time, if anything shows it. */
  silentClass?: number;
  /** About the warm-up rows and the choice of columns. */
  notices: string[];
  /** All the rows, those of the warm-up first. Input is read only when a part is asked for. */
  parts: AsyncIterable<LivePart>;
}
