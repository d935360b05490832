/** What a report holds, whatever its format. All text is plain, and each format escapes it in its own way. */
import { distinct } from '../core/support/collections.js';
import { widthOf } from '../core/support/terminal.js';

export const WORSE = '↓';

export interface Cell {
  text: string;
  /** The unrounded figures behind "value ± spread", for CSV. */
  value?: number | null;
  spread?: number | null;
  /** The best score of its row. */
  strong?: boolean;
  /** Significantly worse than the best of its row. Its text then ends in `WORSE`. */
  isWorse?: boolean;
  /** Footnotes. */
  notes?: string[];
}

export interface Column extends Pick<Cell, 'text' | 'notes'> {
  /** The second line of the heading, such as "per batch". */
  detail?: string;
  /** True for a column that names the row, such as the stream or the learner. Such columns come first. */
  key?: boolean;
  /** The heading in CSV, if that is not `text`. Scripts read it, so it never changes. */
  csv?: string;
  /** CSV puts it after `Notes`, so that the columns that scripts already read keep their positions. */
  appended?: boolean;
}

export interface Table {
  /** As typed after `--table`. */
  name: string;
  /** Distinguishes tables of the same name, such as "labels 10%". */
  subject?: string;
  title: string;
  columns: Column[];
  rows: Cell[][];
  /** How many of the last rows sum up the others. */
  footRows?: number;
  /** The sentences of the summary that this table backs up. */
  supports?: string[];
  /** Sentences that hold for the whole table. */
  caption: string[];
}

/** The last section of a report: how to get the same figures again. */
export interface Recipe {
  /** The version, the data and the settings. */
  facts: string[];
  /** Commands or configs, each after a sentence that says how to use it. */
  listings: { introduction: string; lines: string[] }[];
}

export interface Report {
  title: string;
  /** Which learner is best, and whether its lead is significant. */
  summary?: string[];
  /** More of the summary, which the terminal has no room for. */
  findings?: string[];
  /** A sentence on each stream: its rows, features and classes. */
  facts: string[];
  warnings: string[];
  /** The warnings that the runs themselves recorded. Even a single table or figure carries these. */
  notices?: string[];
  tables: Table[];
  recipe?: Recipe;
}

/** A chart's name, title and caption, without its picture. */
export interface Chart {
  /** Says what the chart shows. Unique in its report, and safe as a file name. */
  name: string;
  title: string;
  caption: string[];
}

/** A table's footnotes in reading order. The first has the mark 1. */
export function footnotes({ columns, rows }: Table): string[] {
  return distinct([...columns, ...rows.flat()].flatMap((cell) => cell.notes ?? []));
}

/** The numbers of a cell's footnotes, such as "1,3". Empty if it has none. */
export function marksOf({ notes = [] }: Cell, all: string[]): string {
  const marks = distinct(notes).map((note) => all.indexOf(note) + 1);
  return marks.sort((a, b) => a - b).join(',');
}

/** A cell for formats without superscripts. */
export function markedText(cell: Cell, all: string[]): string {
  const marks = marksOf(cell, all);
  return marks ? `${cell.text} [${marks}]` : cell.text;
}

/** The second line of the headings, or no line if no column has one. */
export function detailRows({ columns }: Table): Cell[][] {
  return columns.some(({ detail }) => detail) ? [columns.map(({ detail = '' }) => ({ text: detail }))] : [];
}

/** A direction override in a name would reverse the figures that follow it. */
export function withoutDirectionControls(text: string): string {
  return text.replace(/[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, '');
}

/** A user's text on one line: direction controls are removed, and other control characters become spaces. */
export function oneLine(text: string): string {
  return withoutDirectionControls(text).replace(/[\p{Cc}\u2028\u2029\ufffe\uffff]/gu, ' ');
}

export function wrap(text: string, width: number): string[] {
  const lines = [''];
  for (const word of oneLine(text).split(' ')) {
    const last = lines.length - 1;
    if (lines[last] === '') lines[last] = word;
    else if (widthOf(lines[last]) + 1 + widthOf(word) <= width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** Such as "[U+4E2D]", for a character that a format cannot print. */
export function codePoint(character: string): string {
  return `[U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`;
}
