import type { Feature } from '../../../core/schema.js';
import type { ExtraColumns } from '../cells/block.js';

/** Which columns of a source become what. */
export interface Columns {
  names: string[];
  /** Undefined when there is no label column. */
  target: number | undefined;
  /** Whether the label column is known to hold classes, however many. */
  nominalTarget: boolean;
  /** Nominal features list the categories that are known beforehand. */
  features: { column: number; feature: Feature }[];
  extras: ExtraColumns;
  /** Features whose kind is still open, since the first rows have no value for them. */
  undecided: number[];
  /** Numeric features whose first values float32 merges, whatever the offset. */
  merged: number[];
  notices: string[];
}
