import type { TokenColumn } from '../../../core/schema.js';
import type { UserError } from '../../../core/support/errors.js';
import type { Layout, PlacedBlock, StoringPlan } from '../cells/block.js';
import type { Cell, NumberStyle } from '../cells/cells.js';
import type { StrayText } from '../cells/fault.js';

/** Column kinds are judged from this many rows at most. */
export const SAMPLE_ROWS = 2000;

/**
 * What a format says about a column. A list holds its categories, and `nominal` has categories that are not listed.
 * `text` may be categories or free text. `index` names the rows, and `unusable` is a type such as a list.
 * A `duration`, such as a time of day, is a numeric feature but never the default label.
 */
export type Declaration = 'numeric' | 'duration' | string[] | 'nominal' | 'text' | 'dates' | 'index' | 'unusable';

export const isNominal = (declared: Declaration | undefined): boolean =>
  declared === 'nominal' || Array.isArray(declared);

/** The consumer of a source's blocks. */
export interface BlockTaker {
  /** It may be replaced between blocks. Each block must be made with the current one. */
  readonly layout: Layout;
  /** Undefined while the taker has to see the features of every block. */
  storingPlan?(): StoringPlan | undefined;
  /** Asked when a numeric column holds text. True if `layout` has changed so that the text can be read. */
  acceptText?(stray: StrayText, error: UserError): boolean;
}

/** One file in some format, of which only the start has been read. */
export interface RowSource {
  name: string;
  /** One per column; empty where the source gives none. */
  names: string[];
  header: boolean | null;
  declarations?: (Declaration | undefined)[];
  /** How a date column is spelled, in luxon's tokens, where the format says so. */
  timePatterns?: Map<number, string>;
  /** Set where the format leaves no choice, so that `--target` does not apply. */
  labelColumn?: number;
  /** Set if the rows are sparse. Their cells then come as the tokens of each block, and are not among the columns. */
  sparse?: TokenColumn;
  /** The first rows. */
  sample: Cell[][];
  numbers: NumberStyle;
  notices: string[];
  /** Up to `limit` rows. Ends with whether rows were left unread. */
  blocks(taker: BlockTaker, limit: number): AsyncGenerator<PlacedBlock, boolean>;
}

/** What is known of a source from its first rows. */
export type SourceStart = Omit<RowSource, 'blocks'>;
