/** A table's rows as a learner sees them through a view. The view is applied as rows are read, on whichever host. */
import { readFileSync } from 'node:fs';
import { changesColumns, hasTokens, type RowView } from '../../core/features/view.js';
import { viewRows } from '../../core/features/view-rows.js';
import { pieceRows } from '../../core/passes.js';
import type { Tokens } from '../../core/tokens.js';
import { type RowReader, readFeatures, type Table } from '../../data/table/table.js';
import { readTokens, type TokenReader } from '../../data/table/tokens.js';

export class ViewedTable {
  readonly width: number;
  /** Whether the learner's features differ from the stored ones. */
  readonly changesColumns: boolean;
  readonly hasTokens: boolean;
  /** The tokens of this many rows stay in the processor's cache. */
  readonly tokenPieceRows: number;
  private readonly featureReader: RowReader<Float32Array>;
  private readonly tokenReader?: TokenReader;
  /** The two halves of the view, so that neither the columns nor the tokens are made when only the other is wanted. */
  private readonly columnsOnly: RowView;
  private readonly tokensOnly: RowView;

  constructor(
    readonly table: Table,
    readonly view: RowView,
  ) {
    const { schema } = table;
    const columns = [...schema.features.keys()];
    this.width = view.columns.length + view.width;
    this.changesColumns = changesColumns(view, schema);
    this.hasTokens = hasTokens(view, schema);
    this.featureReader = readFeatures(table);
    if (table.has?.tokens) this.tokenReader = readTokens(table);
    this.tokenPieceRows = pieceRows(columns.length + (this.tokenReader?.perRow ?? 0) + 1);
    this.columnsOnly = { ...view, givesTokens: false };
    this.tokensOnly = { ...view, columns, limits: columns.map(() => Number.POSITIVE_INFINITY), width: 0 };
  }

  /** A fresh array. */
  read(start: number, rows: number): Float32Array {
    const stored = this.featureReader.read(start, rows);
    if (!this.changesColumns) return stored;
    const tokens = this.view.width > 0 ? this.tokenReader?.read(start, rows) : undefined;
    return viewRows(this.columnsOnly, this.table.schema, rows, stored, tokens).features;
  }

  /** Fills `target` with the rows from `start` on. */
  fill(target: Float32Array, start: number): void {
    const { width } = this;
    const [rows, step] = [target.length / width, pieceRows(Math.max(width, this.table.schema.features.length))];
    for (let row = 0; row < rows; row += step) {
      target.set(this.read(start + row, Math.min(step, rows - row)), row * width);
    }
  }

  /** Fresh arrays. */
  tokens(start: number, rows: number): Tokens {
    return this.viewTokens(start, rows, this.tokenReader?.read(start, rows));
  }

  /** The tokens of up to `rows` rows, which are valid until the next call. */
  tokenPiece(start: number, rows: number): Tokens {
    const count = Math.min(rows, this.tokenPieceRows);
    return this.viewTokens(start, count, this.tokenReader?.readBriefly(start, count));
  }

  close(): void {
    this.featureReader.close();
    this.tokenReader?.close();
  }

  private viewTokens(start: number, rows: number, own: Tokens | undefined): Tokens {
    const stored = this.featureReader.read(start, rows);
    return viewRows(this.tokensOnly, this.table.schema, rows, stored, own).tokens as Tokens;
  }
}

/** The viewed tables of this thread's own runs, by the name that their jobs carry. */
export const OWN_VIEWS = new Map<string, ViewedTable>();

let visited: { name: string; viewed: ViewedTable } | undefined;

/** A table's categories are too many to travel with every job, so another host reads them once, from the file `name`. */
export function viewedTableOf(name: string): ViewedTable {
  const own = OWN_VIEWS.get(name);
  if (own) return own;
  if (visited?.name !== name) {
    const { table, view } = JSON.parse(readFileSync(name, 'utf8'));
    const viewed = new ViewedTable(table, view);
    visited?.viewed.close();
    visited = { name, viewed };
  }
  return visited.viewed;
}
