import type { Schema } from '../../core/schema.js';
import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';
import type { Table } from './table.js';

/** Raise it whenever the same source and options would give another reading, or the files' layout changes. */
export const READER_VERSION = 9;

/**
 * The columns and classes of a saved model, for reading further rows the way its own were read. Categories and classes
 * that it lacks are added after its own, in order of first appearance.
 */
export interface KnownSchema {
  schema: Schema;
  /** The `target` of the stream that the model learned from. */
  target: string;
  /** Accepts a source without labels, and does not judge those that it has. */
  labelsOptional?: boolean;
}

/** All that decides which table a source's bytes become. Plain data. */
export interface ReadOptions extends Omit<StreamRequest, 'source' | 'shuffle'> {
  /** The one file to read from a zip archive, as the user named it after "#". */
  member?: string;
  /** A dataset's files within a zip archive, in order. Their folders and endings may differ. */
  members?: string[];
  /** Other names for labels. */
  rename?: Record<string, string>;
  /** The number of columns that the source must have, or the numbers that it may have. */
  columns?: number | number[];
  /** Keeps the whole rows of compressed text that ends early. */
  acceptCutOff?: boolean;
  known?: KnownSchema;
  /** The name of the label column in the file of `--labels-from`. */
  labelFileColumn?: string;
  /** The source has several files, so that a column may be in a later one only. */
  hasSeveralFiles?: boolean;
  /** The rows are only the start of a live stream, so that classes and labels may still come. */
  isWarmup?: boolean;
}

/** A source's rows in its own order, with what reading them found out. Plain data. */
export interface Reading extends Pick<StreamRecord, 'target' | 'header'> {
  table: Table;
  /** Whether `--limit` left rows unread. */
  limited: boolean;
  notices: string[];
  /** Set if each class is one single run of rows, or if the classes come in long runs. */
  order?: 'sorted' | 'long runs';
}
