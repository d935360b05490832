import type { Feature } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { listed } from '../../wording.js';
import type { ReadOptions } from '../reading.js';
import type { ChosenFeatures, Columns } from './columns.js';
import { checkApart, checkUsable, findExtras } from './extras.js';
import { countsRows, kindOf, kindOfText, leftOutNotices, namesRows } from './kinds.js';
import { columnFinder, nameFinder } from './names.js';
import { betterOffset, firstOffset, mergesValues } from './offsets.js';
import { isNominal, type SourceStart } from './row-source.js';
import { Sample } from './sample.js';
import { findTarget, replacedTargets } from './target.js';

/** Enough to pass over most columns of measurements quickly. */
const FEW_ROWS = 5;

export function noFeatures(source: SourceStart, notices: string[]): UserError {
  const remedy =
    source.names.length === 1 && source.header !== null
      ? '--delimiter, if the columns were not told apart'
      : 'fewer columns in --ignore, or --nominal COL or --numeric COL';
  return new UserError([`${source.name} has no feature besides its label column.`, ...notices].join(' '), remedy);
}

/** The columns that `--ignore`, `--nominal` and `--numeric` name. */
export function flaggedColumns(
  source: SourceStart,
  names: string[],
  options: ReadOptions,
): Record<'ignored' | 'nominal' | 'numeric', Set<number>> {
  const find = columnFinder(source.name, names);
  const isAll = (text: string): boolean => text === 'all' && nameFinder(names)(text) === undefined;
  const ignored = new Set(options.ignore?.map((text) => find(text, '--ignore')));
  const nominal = new Set(options.nominal?.map((text) => find(text, '--nominal')));
  const numeric = new Set(options.numeric?.flatMap((text) => (isAll(text) ? [] : find(text, '--numeric'))));
  for (const column of nominal) checkUsable(source, names, column, '--nominal');
  for (const column of numeric) checkUsable(source, names, column, '--numeric');
  const both = [...numeric].filter((column) => nominal.has(column)).map((column) => names[column]);
  if (both.length > 0) throw new UserError(`--nominal and --numeric both name ${listed(both)}.`, 'only one of them');
  return { ignored, nominal, numeric };
}

/** Makes features of the `candidates`, or leaves them out: by the flags, the format's declarations and the first rows. */
export function chooseFeatures(
  source: SourceStart,
  names: string[],
  options: ReadOptions,
  candidates: number[],
): ChosenFeatures {
  const { ignored, nominal, numeric } = flaggedColumns(source, names, options);
  const used = candidates.filter((column) => !ignored.has(column));
  const sample = new Sample(source, options);
  const [undecided, merged]: number[][] = [[], []];

  /** The columns of a named dataset are known. A count that is all there is to learn from stays. */
  function isCounter(column: number): boolean {
    if (options.columns !== undefined || source.labelColumn !== undefined || options.numeric?.includes('all'))
      return false;
    if (!sample.numbers(column, FEW_ROWS).every(Number.isInteger)) return false;
    const numbers = sample.numbers(column);
    if (numbers.length < sample.size) return false;
    const name =
      source.header === false || (column > 0 && source.names[column] === '') ? undefined : source.names[column];
    return namesRows(name, numbers) || (used.length > 1 && countsRows(numbers));
  }

  function detectedKind(column: number): string {
    const declared = source.declarations?.[column];
    if (declared === 'duration') return 'numeric';
    if (declared !== undefined && declared !== 'text') return String(declared);
    const values = sample.values(column);
    if (values.length === 0) undecided.push(column);
    return declared ? kindOfText(values) : kindOf(values);
  }

  function kindAt(column: number): string {
    if (numeric.has(column)) return 'numeric';
    if (nominal.has(column) || isNominal(source.declarations?.[column])) return 'nominal';
    const kind = detectedKind(column);
    return kind === 'numeric' && isCounter(column) ? 'counter' : kind;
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

  const kinds = new Map(used.map((column) => [column, kindAt(column)]));
  const features = [...kinds]
    .filter(([, kind]) => kind === 'numeric' || kind === 'nominal')
    .map(([column, kind]) => ({ column, feature: featureAt(column, kind) }));
  return { features, undecided, merged, notices: leftOutNotices(names, kinds) };
}

/** Where there is nothing else to learn from, a single column of free text is read as categories. */
function textAsFeature(
  source: SourceStart,
  names: string[],
  options: ReadOptions,
  candidates: number[],
  notices: string[],
): ChosenFeatures {
  const sample = new Sample(source, options);
  const texts = candidates.filter((column) => kindOf(sample.values(column)) === 'unique');
  if (texts.length !== 1 || source.declarations?.[texts[0]] === 'index') throw noFeatures(source, notices);
  const chosen = chooseFeatures(source, names, { ...options, nominal: [String(texts[0] + 1)] }, candidates);
  const notice = `The only feature, ${listed([names[texts[0]]])}, is text with nearly a value per row. Each whole value is a category.`;
  return { ...chosen, notices: [...chosen.notices, notice] };
}

/** Decides what each column of a source becomes. */
export function chooseColumns(source: SourceStart, names: string[], options: ReadOptions): Columns {
  const { ignored, nominal } = flaggedColumns(source, names, options);
  const extras = findExtras(source, names, options);
  const found =
    options.labelsFrom === undefined ? findTarget(source, names, options, { extras, ignored, nominal }) : undefined;
  const target = found?.column;
  checkApart(extras, names, [target], 'the label column');
  if (target !== undefined && ignored.has(target)) {
    throw new UserError(`--ignore names ${listed([names[target]])}, which is the label column.`, '--target COL');
  }
  const replaced = found ? [] : replacedTargets(source, names, options);
  const taken = [target, ...replaced, ...Object.values(extras)];
  const candidates = [...names.keys()].filter((column) => !taken.includes(column) && !ignored.has(column));
  let chosen = chooseFeatures(source, names, options, candidates);
  if (chosen.features.length === 0) chosen = textAsFeature(source, names, options, candidates, chosen.notices);
  const labelNotices = found?.notices ?? leftOutNotices(names, new Map(replaced.map((column) => [column, 'replaced'])));
  const nominalTarget = target !== undefined && (nominal.has(target) || isNominal(source.declarations?.[target]));
  const notices = [...labelNotices, ...chosen.notices];
  return { ...chosen, names, target, nominalTarget, otherTargets: found?.others, extras, notices };
}
