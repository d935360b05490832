import type { Feature } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { DICTIONARY_SIZE } from '../../../core/tokens.js';
import { listed } from '../../wording.js';
import type { ReadOptions } from '../reading.js';
import type { ChosenFeatures, Columns } from './columns.js';
import { checkApart, checkUsable, findExtras } from './extras.js';
import { type ColumnKind, countsRows, kindByName, kindOf, kindOfText, leftOutNotices } from './kinds.js';
import { columnFinder } from './names.js';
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
      : 'fewer columns in --ignore, or keep a column with --nominal, --numeric or --text';
  return new UserError([`${source.name} has no feature besides its label column.`, ...notices].join(' '), remedy);
}

/** The columns that `--ignore`, `--nominal`, `--numeric` and `--text` name. */
function flaggedColumns(
  source: SourceStart,
  names: string[],
  options: ReadOptions,
): Record<'ignored' | 'nominal' | 'numeric' | 'text', Set<number>> {
  const find = columnFinder(source.name, names);
  const ignored = new Set(options.ignore?.map((text) => find(text, '--ignore')));
  const flags = new Map<number, string>();
  const [nominal, numeric, text] = (['nominal', 'numeric', 'text'] as const).map((key) => {
    const given = options[key]?.filter((name) => key !== 'numeric' || name !== 'all' || names.includes(name));
    const columns = new Set(given?.map((name) => find(name, `--${key}`)));
    for (const column of columns) {
      checkUsable(source, names, column, `--${key}`);
      const other = flags.get(column);
      if (other)
        throw new UserError(`--${other} and --${key} both name ${listed([names[column]])}.`, 'only one of them');
      flags.set(column, key);
    }
    return columns;
  });
  return { ignored, nominal, numeric, text };
}

/** Makes features of the `candidates`, or leaves them out: by the flags, the format's declarations and the first rows. */
export function chooseFeatures(
  source: SourceStart,
  names: string[],
  options: ReadOptions,
  candidates: number[],
): ChosenFeatures {
  const { ignored, nominal, numeric, text } = flaggedColumns(source, names, options);
  const used = candidates.filter((column) => !ignored.has(column));
  const sample = new Sample(source, options);
  const [undecided, merged]: number[][] = [[], []];

  /** The columns of a named dataset are known. A count that is all there is to learn from stays. */
  function kindOfNumbers(column: number): ColumnKind {
    const isExempt =
      options.columns !== undefined || source.labelColumn !== undefined || options.numeric?.includes('all');
    if (isExempt || !sample.numbers(column, FEW_ROWS).every(Number.isInteger)) return 'numeric';
    const numbers = sample.numbers(column);
    if (numbers.length < sample.size) return 'numeric';
    const isNamed = source.header !== false && (column === 0 || source.names[column] !== '');
    const named = kindByName(isNamed ? source.names[column] : undefined, numbers);
    return (named || used.length > 1) && countsRows(numbers) ? 'counter' : (named ?? 'numeric');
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
    if (text.has(column)) return 'words';
    if (nominal.has(column) || isNominal(source.declarations?.[column])) return 'nominal';
    const detected = detectedKind(column);
    const kind = detected === 'numeric' ? kindOfNumbers(column) : detected;
    if (kind !== 'unique') return kind;
    undecided.push(column);
    return 'nominal';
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
    if (kind === 'nominal')
      return { name, kind, categories: Array.isArray(declared) ? declared.slice(0, DICTIONARY_SIZE) : [] };
    return { name, kind: 'numeric', offset: offsetAt(column) };
  }

  const kinds = new Map(used.map((column) => [column, kindAt(column)]));
  const features = [...kinds]
    .filter(([, kind]) => kind === 'numeric' || kind === 'nominal')
    .map(([column, kind]) => ({ column, feature: featureAt(column, kind) }));
  const texts = used
    .filter((column) => kinds.get(column) === 'words')
    .map((column) => ({ column, name: names[column] }));
  return { features, texts, undecided, merged, notices: leftOutNotices(names, kinds) };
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
  const chosen = chooseFeatures(source, names, options, candidates);
  if (chosen.features.length + chosen.texts.length === 0 && !source.sparse) throw noFeatures(source, chosen.notices);
  const labelNotices = found?.notices ?? leftOutNotices(names, new Map(replaced.map((column) => [column, 'replaced'])));
  const nominalTarget = target !== undefined && (nominal.has(target) || isNominal(source.declarations?.[target]));
  const notices = [...labelNotices, ...chosen.notices];
  return { ...chosen, names, target, nominalTarget, otherTargets: found?.others, extras, notices };
}
