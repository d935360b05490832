import type { Schema } from '../../../core/schema.js';
import type { RowBlock, Table } from '../../table/table.js';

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

/** What some consecutive lines held. It may have no rows. Its arrays are not used again by the reader. */
export interface LivePart extends RowBlock {
  /** The line of each row, from 1. */
  lines: Float64Array;
  ids?: string[];
  times?: Float64Array;
  /** Infinity stands for never. */
  labelTimes?: Float64Array;
  deliveries: Delivery[];
  skipped: SkippedLine[];
  /** Each is given only once in a stream. */
  notices: string[];
}

/** A stream whose columns are settled. */
export interface LiveStream {
  schema: Schema;
  /** The name of the label column. */
  target: string;
  header: boolean | null;
  has: NonNullable<Table['has']>;
  /** About the warm-up rows and the choice of columns. */
  notices: string[];
  /** All the rows, those of the warm-up first. Input is read only when a part is asked for. */
  parts: AsyncIterable<LivePart>;
}
