import type { Block, Layout } from '../cells/block.js';
import type { Cell, NumberStyle } from '../cells/cells.js';

/** Column kinds are judged from this many rows at most. */
export const SAMPLE_ROWS = 2000;

/** What a format says about a column: numbers, a list of categories, or something that is no feature. */
export type Declaration = 'numeric' | string[] | 'unusable';

/** One file in some format, of which only the start has been read. */
export interface RowSource {
  name: string;
  /** One per column; empty where the source gives none. */
  names: string[];
  header: boolean | null;
  declarations?: (Declaration | undefined)[];
  /** Set where the format leaves no choice, so that `--target` does not apply. */
  labelColumn?: number;
  /** The first rows. */
  sample: Cell[][];
  numbers: NumberStyle;
  notices: string[];
  /** Up to `limit` rows. Ends with whether rows were left unread. */
  blocks(layout: Layout, limit: number): AsyncGenerator<Block, boolean>;
}
