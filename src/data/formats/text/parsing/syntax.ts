import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import type { SourceStart } from '../../../table/columns/row-source.js';

/** How the lines of a text become cells. Plain data. */
export type Syntax =
  /** A space as the delimiter stands for any run of spaces and tabs. */
  | { format: 'delimited'; delimiter: string; header?: string[] }
  /** With `padded`, blanks at the ends of quoted values are kept, since they tell declared values apart. */
  | { format: 'arff'; padded?: boolean }
  /** `firstIndex` is the feature in column 0, and the label is the last column. With `weighted` it is label:weight. */
  | { format: 'libsvm'; firstIndex: number; weighted?: boolean }
  /** Each column's key. The keys of a nested object follow its own key and a full stop. */
  | { format: 'json-lines'; keys: string[] };

/** The rows of a text: all that comes after its header. */
export interface Body {
  syntax: Syntax;
  /** How much comes before it. */
  start: { bytes: number; lines: number };
}

/** What is known of a text from its first lines. */
export interface TextStart extends Body {
  source: SourceStart;
}

/** Adds a cell to a sparse row. `index` is the column as the file wrote it. */
export function setOnce(row: Map<number, Cell>, column: number, cell: Cell, index: string): void {
  if (row.has(column)) throw new RowFault(`the index ${index} occurs twice.`, 'give each index once');
  row.set(column, cell);
}
