/** Matches the columns of a further file to those of the table: by name where both have names, or else by position. */
import { UserError } from '../../../core/support/errors.js';
import { listed, quoted } from '../../wording.js';
import type { ExtraColumns } from '../cells/block.js';
import type { ReadOptions } from '../reading.js';
import { chooseFeatures } from './choose.js';
import { ABSENT, type ChosenFeatures, type Columns } from './columns.js';
import { distinctNames, nameFinder } from './names.js';
import type { SourceStart } from './row-source.js';

const COLUMN_LISTS = ['ignore', 'nominal', 'numeric', 'text'] as const;

export interface Match {
  /** By the file's column: the table's. Columns that the table lacks follow its own. */
  places: number[];
  /** The names of those further columns. */
  newNames: string[];
  /** The features among them, by the table's columns. */
  added: ChosenFeatures;
}

const NONE_ADDED: ChosenFeatures = { features: [], texts: [], undecided: [], merged: [], notices: [] };

export const isPosition = (text: string): boolean => /^\s*(\d+|first|last|all)\s*$/i.test(text);

/** The options with only those columns in `--ignore` and its like that meet a condition. */
export function withColumnsWhere(options: ReadOptions, holds: (text: string) => boolean): ReadOptions {
  return { ...options, ...Object.fromEntries(COLUMN_LISTS.map((key) => [key, options[key]?.filter(holds)])) };
}

export function matchFurther(first: SourceStart, columns: Columns, source: SourceStart, options: ReadOptions): Match {
  if (Boolean(first.sparse) !== Boolean(source.sparse)) {
    throw new UserError(
      `Only one of ${first.name} and ${source.name} is read as sparse rows.`,
      'join the files into one',
    );
  }
  if (first.header === false || source.header === false || options.columns !== undefined) {
    if (source.names.length === first.names.length)
      return { places: [...source.names.keys()], newNames: [], added: NONE_ADDED };
    throw new UserError(
      `${source.name} has ${source.names.length} columns, but ${first.name} has ${first.names.length}.`,
      'give every file a header, so that columns are matched by name',
    );
  }
  const names = distinctNames(source.names);
  const [inTable, inFile] = [nameFinder(columns.names), nameFinder(names)];
  const newNames: string[] = [];
  const places = names.map((name, column) => {
    const place = inTable(name);
    const isMatch = place !== undefined && inFile(columns.names[place]) === column;
    return isMatch ? place : columns.names.length + newNames.push(name) - 1;
  });
  checkShared(first, columns, source, places);
  if (options.known || newNames.length === 0) return { places, newNames, added: NONE_ADDED };
  const flagged = withColumnsWhere(
    options,
    (text) => text === 'all' || (!isPosition(text) && inFile(text) !== undefined),
  );
  const fresh = [...places.keys()].filter((column) => places[column] >= columns.names.length);
  const { features, texts, undecided, merged, notices } = chooseFeatures(source, names, flagged, fresh);
  const arrived = listed([...features, ...texts].map(({ column }) => names[column]));
  if (arrived && source.labelColumn === undefined)
    notices.push(`${source.name} adds ${arrived}, which earlier rows lack.`);
  const inOrder = (list: number[]): number[] => list.map((column) => places[column]);
  const placed = <T extends { column: number }>(list: T[]): T[] =>
    list.map((one) => ({ ...one, column: places[one.column] }));
  const added = {
    features: placed(features),
    texts: placed(texts),
    undecided: inOrder(undecided),
    merged: inOrder(merged),
  };
  return { places, newNames, added: { ...added, notices } };
}

function checkShared(first: SourceStart, columns: Columns, source: SourceStart, places: number[]): void {
  const held = new Set(places);
  const lacking = Object.values(columns.extras).find((column) => !held.has(column));
  const sharesHalf = 2 * places.filter((place) => place < columns.names.length).length >= first.names.length;
  const sharesFeature = source.sparse || [...columns.features, ...columns.texts].some(({ column }) => held.has(column));
  if (lacking === undefined && sharesFeature && (sharesHalf || source.header === null)) return;
  const what = lacking === undefined ? 'most columns' : quoted(columns.names[lacking]);
  throw new UserError(
    `${source.name} lacks ${what} of ${first.name}. Its columns are ${listed(source.names)}.`,
    'rename its columns, or name only the files of this stream, with a pattern such as "day-*.csv"',
  );
}

/** The table's columns by their places in a file. */
export function columnsIn(columns: Columns, places: number[]): Columns {
  const inFile = new Map<number | undefined, number>(places.map((place, column) => [place, column]));
  return {
    ...columns,
    names: places.map((place) => columns.names[place]),
    target: inFile.get(columns.target),
    features: columns.features.map(({ column, feature }) => ({ column: inFile.get(column) ?? ABSENT, feature })),
    texts: columns.texts.map(({ column, name }) => ({ column: inFile.get(column) ?? ABSENT, name })),
    extras: Object.fromEntries(
      Object.entries(columns.extras).map(([key, place]) => [key, inFile.get(place)]),
    ) as ExtraColumns,
  };
}
