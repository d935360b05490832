import type { Schema } from '../../core/schema.js';
import type { RowBlock } from '../table/table.js';

/** A synthetic stream with all its parameters chosen. */
export interface StreamGenerator {
  name: string;
  rows: number;
  schema: Schema;
  /** The rows, counted from 0, at which a change of concept starts. */
  drifts: number[];
  /** Its default batch size, if it has one. */
  batchSize?: number;
  /** All its rows in blocks of bounded size. The same seed gives the same rows. */
  blocks(seed: number): Iterable<RowBlock>;
}
