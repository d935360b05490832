import { distinct } from '../core/support/collections.js';

/** Plain text throughout: each format escapes it in its own way. */
export interface Cell {
  text: string;
  /** The figures behind "value ± spread", unrounded, for CSV. */
  value?: number | null;
  spread?: number | null;
  /** The best of its row. */
  strong?: boolean;
  /** Footnotes. */
  notes?: string[];
}

export interface Column extends Pick<Cell, 'text' | 'notes'> {
  /** Names its row instead of holding a figure. Such columns come first. */
  key?: boolean;
}

/** What terminal text, Markdown, CSV, LaTeX and HTML all render. */
export interface Table {
  /** As typed after `--table`. */
  name: string;
  title: string;
  columns: Column[];
  rows: Cell[][];
  /** Sentences that hold for the whole table. */
  caption: string[];
}

export interface Report {
  title: string;
  /** Sentences on what was read. */
  facts: string[];
  warnings: string[];
  tables: Table[];
}

export interface Chart {
  /** Unique in its report, and safe as a file name. */
  name: string;
  /** With its title and caption, so that a saved copy keeps its marks. */
  svg: string;
}

/** A table's footnotes in reading order. The first has the mark 1. */
export function footnotes({ columns, rows }: Table): string[] {
  return distinct([...columns, ...rows.flat()].flatMap((cell) => cell.notes ?? []));
}

/** Such as "1,3"; empty for a cell without footnotes. */
export function marksOf({ notes = [] }: Cell, all: string[]): string {
  const marks = distinct(notes).map((note) => all.indexOf(note) + 1);
  return marks.sort((a, b) => a - b).join(',');
}

/** A cell for formats without superscripts. */
export function markedText(cell: Cell, all: string[]): string {
  const marks = marksOf(cell, all);
  return marks ? `${cell.text} [${marks}]` : cell.text;
}

/** Line breaks and escape sequences in a user's text become spaces. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ');
}

export function wrap(text: string, width: number): string[] {
  const lines = [''];
  for (const word of oneLine(text).split(' ')) {
    const last = lines.length - 1;
    if (lines[last] === '') lines[last] = word;
    else if (lines[last].length + 1 + word.length <= width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
