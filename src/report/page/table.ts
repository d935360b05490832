import { sum } from '../../core/support/arrays.js';
import { markupText } from '../formats/escaping.js';
import { columnWidths, panelsOf } from '../formats/panels.js';
import { type Cell, type Column, footnotes, marksOf, type Table } from '../model.js';

/** About what fits across a printed page. */
const PRINT_CHARACTERS = 118;
/** On paper, a longer name wraps. The style sheet has the same limit. */
const PRINT_NAME_CHARACTERS = 26;
/** The percentage of the window's width that the key columns may take, so that figures stay in view beside them. */
const KEYS_WIDTH = 62;
/** In a narrow window, a name longer than this gets no more room for it, and wraps. */
const NARROW_NAME_CHARACTERS = 12;

/**
 * Key columns stay in view while the table scrolls. Without a script, each can only be placed after the one before it
 * if their widths are set here.
 */
function keyStyles(table: Table, name: string): string {
  const characters = columnWidths(table).filter((_, at) => table.columns[at].key);
  const weights = characters.map((count) => Math.min(count, NARROW_NAME_CHARACTERS) + 2);
  const widths = characters.map(
    (count, at) =>
      `min(${(0.62 * count + 1.5).toFixed(1)}em, ${((KEYS_WIDTH * weights[at]) / sum(weights)).toFixed(1)}vw)`,
  );
  const rules = widths.map((width, at) => {
    const left = ['0px', ...widths.slice(0, at)].join(' + ');
    return `#${name} .key:nth-child(${at + 1}) { --width: ${width}; --left: calc(${left}); }`;
  });
  return `<style>${rules.join('\n')}</style>`;
}

function tableElement({ columns, rows, footRows = 0 }: Table, panel: number[], notes: string[]): string {
  const cellElement = (tag: string, cell: Cell & Column, at: number): string => {
    const marks = marksOf(cell, notes);
    const text = cell.strong ? `<strong>${markupText(cell.text)}</strong>` : markupText(cell.text);
    const footnote = marks && ` <sup title="${markupText(cell.notes?.join(' ') ?? '')}">${marks}</sup>`;
    const detail = cell.detail ? ` <small>${markupText(cell.detail)}</small>` : '';
    return `<${tag}${columns[at].key ? ' class="key"' : ''}>${text}${footnote}${detail}</${tag}>`;
  };
  const line = (tag: string, row: Cell[]): string =>
    `<tr>${panel.map((at) => cellElement(tag, row[at], at)).join('')}</tr>`;
  const body = rows.map((row) => line('td', row));
  const foot = body.splice(rows.length - footRows);
  return [
    `<table><thead>${line('th', columns)}</thead><tbody>`,
    ...body,
    `</tbody>${foot.length > 0 ? `<tfoot>${foot.join('\n')}</tfoot>` : ''}</table>`,
  ].join('\n');
}

/** A table that scrolls on a screen, with its caption. One that is too wide for paper is printed in panels instead. */
export function tableElements(table: Table, name: string): string[] {
  const notes = footnotes(table);
  const widths = columnWidths(table).map((count) => Math.min(count, PRINT_NAME_CHARACTERS));
  const panels = panelsOf(table, widths, PRINT_CHARACTERS);
  const isWide = panels.length > 1;
  return [
    keyStyles(table, name),
    `<div class="scroll${isWide ? ' has-panels' : ''}" tabindex="0">`,
    tableElement(table, [...table.columns.keys()], notes),
    '</div>',
    ...(isWide ? ['<div class="panels">', ...panels.map((panel) => tableElement(table, panel, notes)), '</div>'] : []),
    `<p class="caption">${markupText(table.caption.join(' '))}</p>`,
    ...notes.map((note, at) => `<p class="caption"><sup>${at + 1}</sup> ${markupText(note)}</p>`),
  ];
}
