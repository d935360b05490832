import type { Engine } from '../../core/engine.js';
import type { StreamRecord } from '../../core/stream-record.js';
import type { Feedback } from '../../core/support/feedback.js';
import type { KnownSchema, Reading } from '../table/reading.js';
import type { Table } from '../table/table.js';

/** A dataset's or generator's own batch sizes. */
export interface BatchSizes {
  default?: number;
  large?: number;
  small?: number;
}

/** A stream's rows for one seed. Plain data. */
export interface StreamTable {
  table: Table;
  record: StreamRecord;
  batchSizes: BatchSizes;
  /** What reading found worth saying. They are the same whether or not the table came from the cache. */
  notices: string[];
}

/** A source that is read at most once, however many seeds ask for it. */
export interface Stream {
  /** The seed decides a shuffle and a generator's rows. Asking again gives the same table. */
  table(seed: number): Promise<StreamTable>;
  /** Removes the temporary tables. */
  close(): Promise<void>;
}

/** What the rows are wanted for. */
export interface Purpose {
  /** The rows are read in the columns and classes of a saved model. */
  known?: KnownSchema;
  /** Nothing is downloaded. A dataset that is not on this machine is an error. */
  offline?: boolean;
}

/** What reading needs besides the request. */
export interface ReadContext extends Purpose {
  engine: Engine;
  feedback: Feedback;
}

/** A file, pipe, named dataset or generator. */
export interface Source extends Pick<StreamRecord, 'name' | 'kind'> {
  batchSizes: BatchSizes;
  /** The STREAM argument that opens it again from the working folder. */
  address: string;
  /** Whether it is shuffled unless the user says otherwise. */
  shuffled?: boolean;
  /** How many rows a dataset has when it is whole, and how many of them are used after shuffling. */
  wholeRows?: number;
  usedRows?: number;
  /** The rows, counted from 0, at which the concept starts to change. */
  drifts?: readonly number[];
  /** The columns that this copy of a dataset is without, in words. It is looked at after `read`. */
  lacks?: string;
  /** Only a generator's rows depend on the seed. */
  read(seed: number): Promise<Reading>;
}
