import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import type { SourceStart } from '../../../table/columns/row-source.js';
import type { ReadOptions } from '../../../table/reading.js';

export interface TextOptions extends ReadOptions {
  /** The header of an earlier file of the same stream. */
  headings?: string[];
  /** Whether an earlier file of the same stream was read as sparse rows. */
  isSparse?: boolean;
}

export interface DelimitedSyntax {
  format: 'delimited';
  /** A space stands for any run of spaces and tabs. */
  delimiter: string;
  header?: string[];
  /** The column that each field of a row belongs to, or -1. Absent where the fields are the columns. */
  fields?: number[];
}

/** Rows whose cells become tokens. The columns of LIBSVM and Vowpal Wabbit are the label, and then the latter's tag. */
export type SparseSyntax = { format: 'sparse' } & (
  | { dialect: 'libsvm'; weighted: boolean }
  | { dialect: 'vowpal-wabbit' }
  /** By attribute: its column or, if that is -1, the hash of its tokens. */
  | { dialect: 'arff'; padded: boolean; columns: Int32Array; hashes: Uint32Array }
);

/** How the lines of a text become cells. Plain data. */
export type Syntax =
  | DelimitedSyntax
  /** With `padded`, blanks at the ends of quoted values are kept, since they tell declared values apart. */
  | { format: 'arff'; padded?: boolean }
  /** `firstIndex` is the feature in column 0, and the label is the last column. With `weighted` it is label:weight. */
  | { format: 'libsvm'; firstIndex: number; weighted?: boolean }
  /** Each feature's name. The label's column follows theirs, and then the tag's. */
  | { format: 'vowpal-wabbit'; features: string[] }
  | SparseSyntax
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
  /** How many of those lines, after `start`, are label lines or headers. */
  otherLines?: number;
  /** Whether the sample has all the rows that there are. */
  isAll?: boolean;
}

/** The first pass over a format that does not say which features there are. */
export interface Survey {
  /** How many have been found, at least. */
  readonly features: number;
  /** How many rows and cells have been seen. */
  readonly size: { rows: number; cells: number };
  isRow(line: string): boolean;
  /** Takes the next line, and returns whether it is a row. */
  add(line: string): boolean;
  /** The `expected` features, a model's, are columns even if no row has them. */
  describe(name: string, expected: string[]): Omit<TextStart, 'start'>;
  /** The same, with the features as tokens. */
  describeSparse(name: string): Omit<TextStart, 'start'>;
}

/** Adds a cell to a sparse row. `index` is the column as the file wrote it. */
export function setOnce(row: Map<number, Cell>, column: number, cell: Cell, index: string): void {
  if (row.has(column)) throw new RowFault(`the index ${index} occurs twice.`, 'give each index once');
  row.set(column, cell);
}
