import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';

/** Adds a cell to a sparse row. `index` is the column as the file wrote it. */
export function setOnce(row: Map<number, Cell>, column: number, cell: Cell, index: string): void {
  if (row.has(column)) throw new RowFault(`the index ${index} occurs twice.`, 'give each index once');
  row.set(column, cell);
}
