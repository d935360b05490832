import { aligned } from '../../core/support/terminal.js';
import { type Cell, detailRows, footnotes, markedText, oneLine, type Report, type Table, wrap } from '../model.js';
import { columnWidths, GAP, panelsOf } from './panels.js';

/** Prose is wrapped at this width, or at the terminal's if that is less. */
const PROSE_WIDTH = 120;

export interface Terminal {
  /** Infinite where the output is no terminal. */
  width: number;
  bold(text: string): string;
}

function paragraphs(texts: string[], { width }: Terminal): string[] {
  return texts.filter(Boolean).flatMap((text) => wrap(text, Math.min(width, PROSE_WIDTH)));
}

function tableLines(table: Table, terminal: Terminal): string[] {
  const notes = footnotes(table);
  const widths = columnWidths(table);
  const cellText = (cell: Cell, at: number): string => {
    const text = oneLine(markedText(cell, notes));
    const padded = aligned(text, widths[at], table.columns[at].key ? 'left' : 'right');
    return cell.strong ? terminal.bold(padded) : padded;
  };
  const rules = widths.map((count) => ({ text: '-'.repeat(count) }));
  const rows = [table.columns, ...detailRows(table), rules, ...table.rows].map((row) => row.map(cellText));
  const line = (row: string[], panel: number[]): string => panel.map((at) => row[at]).join(' '.repeat(GAP));
  const prose = paragraphs([table.caption.join(' '), ...notes.map((note, at) => `[${at + 1}] ${note}`)], terminal);
  return [
    terminal.bold(oneLine(table.title)),
    ...panelsOf(table, widths, terminal.width).flatMap((panel) => [
      '',
      ...rows.map((row) => line(row, panel).trimEnd()).filter(Boolean),
    ]),
    ...(prose.length > 0 ? ['', ...prose] : []),
  ];
}

/** The answer comes first. Warnings and commands are not wrapped, so that they can be searched for and copied. */
export function renderText({ summary = [], facts, tables, warnings, recipe }: Report, terminal: Terminal): string {
  const blocks = [
    paragraphs(summary, terminal),
    facts.map(oneLine),
    ...tables.map((table) => tableLines(table, terminal)),
    warnings.map((warning) => `${terminal.bold('Warning:')} ${oneLine(warning)}`),
    [
      ...paragraphs(recipe?.facts ?? [], terminal),
      ...(recipe?.listings ?? []).map(({ introduction, lines }) => oneLine([introduction, ...lines].join(' '))),
    ],
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
