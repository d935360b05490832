import type { Feature } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { listed } from '../../wording.js';
import type { ExtraColumns } from '../cells/block.js';
import type { ReadOptions } from '../reading.js';
import type { Columns } from './columns.js';
import { checkApart, checkUsable, findExtras } from './extras.js';
import { kindOf, kindOfText, leftOutNotices } from './kinds.js';
import { columnFinder } from './names.js';
import { betterOffset, firstOffset, mergesValues } from './offsets.js';
import type { Declaration, SourceStart } from './row-source.js';
import { Sample } from './sample.js';

const NEVER_DEFAULT_LABEL: (Declaration | undefined)[] = ['dates', 'duration', 'index', 'unusable'];
/** In a shorter file, whole numbers may all differ by chance. */
const FEWEST_INDEX_ROWS = 10;

const isNominal = (declared: Declaration | undefined): boolean => declared === 'nominal' || Array.isArray(declared);

/** `first` and `last` pass over the columns that cannot hold labels. */
function findTarget(source: SourceStart, names: string[], extras: ExtraColumns, text = 'last'): number {
  if (source.labelColumn !== undefined) return source.labelColumn;
  const taken = Object.values(extras);
  const possible = [...names.keys()].filter(
    (column) => !taken.includes(column) && !NEVER_DEFAULT_LABEL.includes(source.declarations?.[column]),
  );
  const target = columnFinder(source.name, names, possible)(text, '--target');
  checkUsable(source, names, target, '--target');
  return target;
}

/** pandas and R save the row index in a first column without a name. It can leak the label. */
function indexNotice(source: SourceStart, sample: Sample): string[] {
  if (!source.header || !['', 'Unnamed: 0'].includes(source.names[0])) return [];
  const numbers = sample.numbers(0);
  const isIndex = numbers.every(Number.isInteger) && new Set(numbers).size === numbers.length;
  const rises = numbers.every((number, row) => row === 0 || number > numbers[row - 1]);
  if (!isIndex || rises || numbers.length < FEWEST_INDEX_ROWS) return [];
  return [`The first column of ${source.name} looks like a saved row index. If it is not a feature, add --ignore 1.`];
}

export function noFeatures(source: SourceStart, notices: string[]): UserError {
  const remedy =
    source.names.length === 1 && source.header !== null
      ? '--delimiter, if the columns were not told apart'
      : 'fewer columns in --ignore, or --nominal COL';
  return new UserError([`${source.name} has no feature besides its label column.`, ...notices].join(' '), remedy);
}

/** Decides from the flags, the format's declarations and the first rows. */
export function chooseColumns(source: SourceStart, names: string[], options: ReadOptions): Columns {
  const find = columnFinder(source.name, names);
  const ignored = new Set(options.ignore?.map((text) => find(text, '--ignore')));
  const nominal = new Set(options.nominal?.map((text) => find(text, '--nominal')));
  for (const column of nominal) checkUsable(source, names, column, '--nominal');
  const extras = findExtras(source, names, options);
  const target = findTarget(source, names, extras, options.target);
  checkApart(extras, names, [target], 'the label column');
  if (ignored.has(target)) {
    throw new UserError(`--ignore names ${listed([names[target]])}, which is the label column.`, '--target COL');
  }
  const sample = new Sample(source, options);
  const [undecided, merged]: number[][] = [[], []];

  function kindAt(column: number): string {
    const declared = source.declarations?.[column];
    if (nominal.has(column) || isNominal(declared)) return 'nominal';
    if (declared === 'duration') return 'numeric';
    if (declared !== undefined && declared !== 'text') return String(declared);
    const values = sample.values(column);
    if (values.length === 0) undecided.push(column);
    return declared ? kindOfText(values) : kindOf(values);
  }

  function offsetAt(column: number): number {
    const [early, numbers] = [sample.numbers(column, 2), sample.numbers(column)];
    const first = firstOffset(early.length > 0 ? early : numbers.slice(0, 1));
    if (!mergesValues(numbers, first)) return first;
    const offset = betterOffset(numbers, first);
    if (mergesValues(numbers, offset)) merged.push(column);
    return offset;
  }

  function featureAt(column: number, kind: string): Feature {
    const [name, declared] = [names[column], source.declarations?.[column]];
    if (kind === 'nominal') return { name, kind, categories: Array.isArray(declared) ? [...declared] : [] };
    return { name, kind: 'numeric', offset: offsetAt(column) };
  }

  const taken = [target, ...Object.values(extras)];
  const candidates = [...names.keys()].filter((column) => !taken.includes(column) && !ignored.has(column));
  const kinds = new Map(candidates.map((column) => [column, kindAt(column)]));
  const features = [...kinds]
    .filter(([, kind]) => kind === 'numeric' || kind === 'nominal')
    .map(([column, kind]) => ({ column, feature: featureAt(column, kind) }));
  const notices = [...leftOutNotices(names, kinds), ...(kinds.get(0) === 'numeric' ? indexNotice(source, sample) : [])];
  if (features.length === 0) throw noFeatures(source, notices);
  const nominalTarget = nominal.has(target) || isNominal(source.declarations?.[target]);
  return { names, target, nominalTarget, features, extras, undecided, merged, notices };
}
