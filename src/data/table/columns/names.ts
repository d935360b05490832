import { UserError } from '../../../core/support/errors.js';
import { listed } from '../../wording.js';

/** What a column is called when the source gives it no name. */
export const positionalName = (column: number): string => `column ${column + 1}`;

/** The column that `positionalName` made this name for. */
export function positionOf(name: string): number | undefined {
  const digits = /^column (\d+)$/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits) - 1;
}

/** Every column gets a name of its own. */
export function distinctNames(given: readonly string[]): string[] {
  const taken = new Set<string>();
  return given.map((text, column) => {
    const plain = text.normalize('NFC').replace(/[\s\p{Cc}]+/gu, ' ') || positionalName(column);
    const name = taken.has(plain) ? `${plain} (${column + 1})` : plain;
    taken.add(name);
    return name;
  });
}

const loosely = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** Finds a column by its name as written or, failing that, whatever its letter case and spacing. */
export function nameFinder(names: readonly string[]): (name: string) => number | undefined {
  const exact = new Map(names.map((name, column) => [name, column]));
  const loose = new Map(names.map((name, column) => [loosely(name), column] as const).reverse());
  return (name) => exact.get(name) ?? loose.get(loosely(name));
}

/** Reads the COL of a flag: a name, a number from 1, or the first or last of the `possible` columns. */
export function columnFinder(
  source: string,
  names: readonly string[],
  possible: readonly number[] = [],
): (text: string, flag: string) => number {
  const byName = nameFinder(names);
  const ends = new Map([
    ['first', possible[0] ?? 0],
    ['last', possible.at(-1) ?? names.length - 1],
  ]);
  return (text, flag) => {
    const wanted = text.trim();
    const number = /^\d+$/.test(wanted) ? Number(wanted) : 0;
    const column =
      number >= 1 && number <= names.length ? number - 1 : (byName(wanted) ?? ends.get(wanted.toLowerCase()));
    if (column !== undefined) return column;
    throw new UserError(
      `${flag} ${text}: ${source} has no such column. Its columns are ${listed(names)}.`,
      `one of these names, a number from 1 to ${names.length}, first or last`,
    );
  };
}
