import { UserError } from '../../../core/support/errors.js';
import { listed, quoted } from '../../wording.js';
import type { KnownSchema, ReadOptions } from '../reading.js';
import type { Columns } from './columns.js';
import { checkApart, findExtras } from './extras.js';
import { columnFinder, nameFinder, positionOf } from './names.js';
import { isNominal, type SourceStart } from './row-source.js';

/** The names of the columns that a model reads: its features, and then its columns of words. */
export function neededBy({ schema }: KnownSchema): string[] {
  const texts = schema.tokenColumns?.filter(({ kind }) => kind === 'text') ?? [];
  return [...schema.features, ...texts].map(({ name }) => name);
}

interface Match {
  columns: number[];
  target: number | undefined;
}

function byName(source: SourceStart, names: string[], known: KnownSchema, chosenTarget?: number): Match {
  const find = nameFinder(names);
  const wanted = neededBy(known);
  const columns = wanted.flatMap((name) => find(name) ?? []);
  if (columns.length === wanted.length) return { columns, target: chosenTarget ?? find(known.target) };
  const lacking = wanted.filter((name) => find(name) === undefined);
  throw new UserError(
    `${source.name} lacks ${listed(lacking)}, which the model needs. Its columns are ${listed(names)}.`,
    'a file with the columns that the model learned from',
  );
}

/** For a model that learned from a file without a header: the same positions, shifted if the label column is absent. */
function bySamePlaces(places: number[], target: number, count: number): Match | undefined {
  const needed = places.reduce((most, place) => Math.max(most, place), target) + 1;
  if (count >= needed) return { columns: places, target };
  if (count < needed - 1) return undefined;
  return { columns: places.map((place) => (place > target ? place - 1 : place)), target: undefined };
}

function byOrder(source: SourceStart, columns: number[], known: KnownSchema, chosenTarget?: number): Match {
  const { length } = neededBy(known);
  if (length > known.schema.features.length && length > 1) {
    throw new UserError(
      `${source.name} has no header, so the model cannot tell its text from its other columns.`,
      'add one',
    );
  }
  const target = chosenTarget ?? (columns.length === length + 1 ? columns[length] : undefined);
  const rest = columns.filter((column) => column !== target);
  if (rest.length === length) return { columns: rest, target };
  throw new UserError(
    `${source.name} has ${columns.length} columns, but the model needs ${length} features, with or without a label.`,
    'a file with the columns that the model learned from, or --ignore the others',
  );
}

function match(
  source: SourceStart,
  names: string[],
  options: ReadOptions,
  known: KnownSchema,
  extras: number[],
): Match {
  const find = columnFinder(source.name, names);
  const chosenTarget =
    source.labelColumn ?? (options.target === undefined ? undefined : find(options.target, '--target'));
  const places = neededBy(known).flatMap((name) => positionOf(name) ?? []);
  const modelHasNames = places.length < neededBy(known).length;
  if (source.sparse || (modelHasNames && source.header !== false)) return byName(source, names, known, chosenTarget);
  const place = modelHasNames ? undefined : positionOf(known.target);
  const same = place !== undefined && (chosenTarget ?? place) === place && bySamePlaces(places, place, names.length);
  if (same && ![same.target, ...same.columns].some((column) => extras.includes(column ?? -1))) return same;
  const ignored = new Set(options.ignore?.map((text) => find(text, '--ignore')));
  return byOrder(
    source,
    [...names.keys()].filter(
      (column) => !ignored.has(column) && !extras.includes(column) && source.declarations?.[column] !== 'index',
    ),
    known,
    chosenTarget,
  );
}

/** Finds a saved model's columns in a source: by name where both have names, and otherwise by position. */
export function matchColumns(source: SourceStart, names: string[], options: ReadOptions, known: KnownSchema): Columns {
  if (Boolean(source.sparse) !== (known.schema.tokenColumns?.some(({ kind }) => kind === 'sparse') ?? false)) {
    const [rows, others] = source.sparse ? ['sparse rows', 'columns'] : ['columns', 'sparse rows'];
    throw new UserError(
      `${source.name} has ${rows}, but the model learned from ${others}.`,
      'a file in the same format',
    );
  }
  const hasLabelFile = options.labelsFrom !== undefined;
  // A model passes on its --label-time, but rows that are labelled from a file need not have that column.
  const lacksLabelTime = hasLabelFile && nameFinder(names)(options.labelTime?.split(',')[0] ?? '') === undefined;
  const extras = findExtras(source, names, lacksLabelTime ? { ...options, labelTime: undefined } : options);
  const isOfFile = nameFinder([options.labelFileColumn ?? ''])(options.target ?? '') !== undefined && hasLabelFile;
  const flags = isOfFile ? { ...options, target: undefined } : options;
  const { columns, target } = match(source, names, flags, known, Object.values(extras));
  checkApart(extras, names, columns, 'a feature of the model');
  checkApart(extras, names, [target], 'the label column');
  if (target === undefined && !known.labelsOptional && !hasLabelFile) {
    throw new UserError(
      `${source.name} lacks the model's label column, ${quoted(known.target)}.`,
      '--target COL, or --labels-from FILE',
    );
  }
  if (target !== undefined && columns.includes(target)) {
    throw new UserError(`${quoted(names[target])} is a feature of the model, so it cannot be the label column.`);
  }
  const features = known.schema.features.map((feature, slot) => ({ column: columns[slot], feature }));
  const texts = neededBy(known)
    .map((name, at) => ({ column: columns[at], name }))
    .slice(features.length);
  const nominalTarget =
    options.nominal?.some((text) => columnFinder(source.name, names)(text, '--nominal') === target) ||
    isNominal(source.declarations?.[target ?? -1]);
  return {
    names,
    target: hasLabelFile ? undefined : target,
    nominalTarget,
    features,
    texts,
    extras,
    undecided: [],
    merged: [],
    notices: [],
  };
}
