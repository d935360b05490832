import type { Feature } from '../../../core/schema.js';
import type { ExtraColumns } from '../cells/block.js';

/** In place of the column of a feature that one of several files lacks. */
export const ABSENT = -1;

/** Which columns of a source become what. */
export interface Columns {
  names: string[];
  /** Undefined when there is no label column. */
  target: number | undefined;
  /** Whether the label column is known to hold classes, however many. */
  nominalTarget: boolean;
  /** Other columns that look as if they held classes. */
  otherTargets?(): number[];
  /** Nominal features list the categories that are known beforehand. */
  features: { column: number; feature: Feature }[];
  /** The columns that are read as words. */
  texts: { column: number; name: string }[];
  extras: ExtraColumns;
  /** Features whose kind is still open, since the first rows have no value for them, or nearly a new one in each. */
  undecided: number[];
  /** Numeric features whose first values float32 merges, whatever the offset. */
  merged: number[];
  notices: string[];
}

export type ChosenFeatures = Pick<Columns, 'features' | 'texts' | 'undecided' | 'merged' | 'notices'>;
