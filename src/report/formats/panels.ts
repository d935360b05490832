import { widthOf } from '../../core/support/terminal.js';
import { detailRows, footnotes, markedText, oneLine, type Table } from '../model.js';

/** The characters between two columns. */
export const GAP = 2;

/** The width in characters that each column needs, with its heading and its footnote marks. */
export function columnWidths(table: Table): number[] {
  const notes = footnotes(table);
  const rows = [table.columns, ...detailRows(table), ...table.rows];
  return table.columns.map((_, at) =>
    rows.reduce((most, row) => Math.max(most, widthOf(oneLine(markedText(row[at], notes)))), 0),
  );
}

export function panelWidth(panel: number[], widths: number[]): number {
  return panel.reduce((total, at) => total + widths[at] + GAP, -GAP);
}

/** Cuts a table that is too wide into panels, each of which repeats the key columns. A panel lists column numbers. */
export function panelsOf({ columns }: Table, widths: number[], limit: number): number[][] {
  const keys = columns.flatMap(({ key }, at) => (key ? at : []));
  const panels = [[...keys]];
  for (let at = keys.length; at < columns.length; at++) {
    const panel = panels[panels.length - 1];
    if (panelWidth([...panel, at], widths) > limit && panel.length > keys.length) panels.push([...keys, at]);
    else panel.push(at);
  }
  return panels;
}
