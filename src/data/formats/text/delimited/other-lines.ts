/** The lines between the rows of delimited text that are not rows: comments and headers. */
import { isNumeric } from '../../../table/cells/cells.js';

/** What a spreadsheet shows for a value that is too wide or cannot be worked out, such as ######## and #DIV/0!. */
export const isSpreadsheetMark = (cell: string): boolean =>
  /^#(#{2,}|[\p{Lu}\d/_¡¿]+[!?]|N\/[AVD]|NV|ZAHL|WERT)$/u.test(cell);

/**
 * A line that starts with # is a comment unless it has the fields of a row. Then it is one only if a blank follows the #
 * where the rows have a number. Anything else is a row, so that a bad value is an error and no row is lost.
 */
export function isComment(cells: string[], fitsRow: boolean, startsWithNumber: boolean, delimiter: string): boolean {
  const [first] = cells;
  if (!first?.startsWith('#')) return false;
  if (!fitsRow) return cells.length === 1 || delimiter === ' ' || !isSpreadsheetMark(first);
  return startsWithNumber && (delimiter === ' ' ? /^##?$/ : /^#+\s/).test(first);
}

/** A header's names, without the sign that comments it out and the empty field after a last delimiter. */
export function namesIn(cells: string[]): string[] {
  const names = cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1);
  return names.map((cell, column) => (column === 0 ? cell.replace(/^\ufeff|^#\s*(?=\S)/, '') : cell));
}

const finders = new WeakMap<string[], HeaderFinder>();

/** Finds the lines that head the rows again, as where files were joined. Columns may have come, gone or moved. */
export class HeaderFinder {
  private readonly names: string[];
  private readonly words: Set<string>;
  private readonly hasNumbers: boolean;

  constructor(private readonly header: string[]) {
    this.names = namesIn(header);
    this.words = new Set(
      this.names.filter((name) => name !== '' && !isNumeric(name)).map((name) => name.toLowerCase()),
    );
    this.hasNumbers = this.names.some(isNumeric);
  }

  /** A live stream asks for every few lines, so each header has one finder. */
  static of(header: string[]): HeaderFinder {
    const finder = finders.get(header) ?? new HeaderFinder(header);
    finders.set(header, finder);
    return finder;
  }

  hasWord(cell: string | null): boolean {
    return cell !== null && this.words.has(cell.toLowerCase());
  }

  /** Undefined for a line that is no header. One with other columns has to keep half of the names, and at least two. */
  kindOf(cells: string[]): 'same' | 'other' | undefined {
    const last = cells[this.names.length - 1] ?? '';
    const isLikeRow = cells.length === this.header.length && last !== this.names.at(-1);
    if (isLikeRow && !this.hasWord(cells[0]) && !this.hasWord(last)) return undefined;
    const names = namesIn(cells);
    if (names.length === this.names.length && names.every((name, at) => name === this.names[at])) return 'same';
    const kept = new Set(names.filter((name) => this.hasWord(name))).size;
    if (kept < Math.max(2, this.words.size / 2) || new Set(names).size < names.length) return undefined;
    return names.includes('', 1) || (!this.hasNumbers && names.some(isNumeric)) ? undefined : 'other';
  }
}
