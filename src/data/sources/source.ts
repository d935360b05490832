import type { Feature, Schema } from '../../core/schema.js';
import type { StreamRecord } from '../../core/stream-record.js';
import type { Feedback } from '../../core/support/feedback.js';
import type { Engine } from '../../engines/engine.js';
import type { StreamTable } from '../stream.js';
import type { Table } from '../table/table.js';

/** The columns and classes of a saved model, for reading further rows the way its own were read. */
export interface KnownSchema {
  schema: Schema;
  /** The `target` of the stream that the model learned from. */
  target: string;
  /** Accepts a source without the label column. Rows of a class that the model does not know count as unlabelled. */
  labelsOptional?: boolean;
}

/** A source's rows in its own order, with what reading them found out. Plain data. */
export interface Reading extends Pick<StreamRecord, 'target' | 'header'> {
  table: Table;
  /** Whether `--limit` left rows unread. */
  limited: boolean;
  notices: string[];
  /** Whether the classes come in long runs. */
  sorted: boolean;
}

/** What the rows are wanted for. */
export interface Purpose {
  /** The rows are read in the columns and classes of a saved model. */
  known?: KnownSchema;
  /** Sees a file's features before its rows are stored, and may refuse them. More categories may follow. */
  admit?(source: string, features: Feature[]): void;
}

/** What reading needs besides the request. */
export interface ReadContext extends Purpose {
  engine: Engine;
  feedback: Feedback;
}

/** A file, pipe, named dataset or generator. */
export interface Source extends Pick<StreamRecord, 'name' | 'kind'>, Pick<StreamTable, 'batchSizes'> {
  /** The text that names it again from the working folder. */
  address: string;
  /** Whether it is shuffled unless the user says otherwise. */
  shuffled?: boolean;
  /** How many rows a dataset has when it is whole, and how many of them are used after shuffling. */
  wholeRows?: number;
  usedRows?: number;
  /** Only a generator's rows depend on the seed. */
  read(seed: number): Promise<Reading>;
}
