/** Which column holds the labels. */
import { UserError } from '../../../core/support/errors.js';
import { columnArgument, listed, quoted } from '../../wording.js';
import type { ExtraColumns } from '../cells/block.js';
import { type Cell, isDate, isNumeric } from '../cells/cells.js';
import type { ReadOptions } from '../reading.js';
import { checkUsable } from './extras.js';
import { columnFinder, nameFinder, positionOf } from './names.js';
import type { Declaration, SourceStart } from './row-source.js';
import { Sample } from './sample.js';

const NEVER_DEFAULT: (Declaration | undefined)[] = ['dates', 'duration', 'index', 'unusable'];
const SURE_NAME = /^((class|true|target)[\s_.-]?)?labels?$/i;
const USUAL_NAME = /^(class|target|outcome|y)$/i;
/** Classes that are numbers seldom have more values than this. */
const FEW_NUMBERS = 10;
/** The values of fewer rows show too little. */
const FEWEST_ROWS = 20;
const NAMED_CANDIDATES = 5;
/** In a wider source, only this many columns at either end are looked at for classes. */
const END_COLUMNS = 50;

/** The columns among these whose names say that they hold labels. Beside a column x, y is a coordinate. */
export function namedLikeLabels(names: readonly string[], columns: readonly number[]): number[] {
  const hasX = names.some((name) => /^x$/i.test(name));
  const isUsual = (name: string): boolean => USUAL_NAME.test(name) && !(hasX && /^y$/i.test(name));
  return columns.filter((column) => SURE_NAME.test(names[column]) || isUsual(names[column]));
}

export function targetFlags(names: readonly string[], columns: readonly number[]): string {
  const named = (column: number): string =>
    column === 0 && positionOf(names[0]) === 0 ? 'first' : columnArgument(names[column], column);
  const flags = columns.slice(0, NAMED_CANDIDATES).map((column) => `--target ${named(column)}`);
  return flags.join(', or ');
}

function mayBeClasses(values: Cell[]): boolean {
  const distinct = [...new Set(values)];
  if (distinct.length < 2 || distinct.length > values.length / 2) return false;
  if (!distinct.some(isNumeric)) return !distinct.some(isDate);
  return distinct.length <= FEW_NUMBERS && distinct.every((cell) => Number.isInteger(Number(cell)));
}

/** Chooses among the `possible` columns, of which there is at least one, when `--target` is not given. */
class TargetChoice {
  private readonly sample: Sample;
  private readonly last: number;

  constructor(
    private readonly source: SourceStart,
    private readonly names: string[],
    private readonly possible: number[],
    private readonly options: ReadOptions,
  ) {
    this.sample = new Sample(source, options);
    this.last = possible[possible.length - 1];
  }

  choose(): number {
    const named = this.byName();
    if (named !== undefined) return named;
    if (this.names[this.last].toLowerCase() === 'y') return this.last;
    this.checkLabelsHaveCome();
    if (this.sample.size < FEWEST_ROWS) return this.last;
    this.checkKeyIsCommon();
    this.checkLastIsNoFeature();
    return this.last;
  }

  /** Columns of text come first. */
  candidates(): number[] {
    const ends = this.possible.filter((_, at) => at < END_COLUMNS || at >= this.possible.length - END_COLUMNS);
    const columns = ends.filter((column) => mayBeClasses(this.sample.values(column)));
    return columns.sort((a, b) => Number(this.holdsNumbers(a)) - Number(this.holdsNumbers(b)));
  }

  private holdsNumbers(column: number): boolean {
    return this.sample.values(column).every(isNumeric);
  }

  private byName(): number | undefined {
    const { names, last, sample } = this;
    const isSure = (column: number): boolean => SURE_NAME.test(names[column]);
    const named = namedLikeLabels(names, this.possible).filter(
      (column) => isSure(column) || column === last || !sample.numbers(column).some((number) => number % 1),
    );
    const sure = named.filter(isSure);
    const isLastNamed = named.includes(last) || names[last].toLowerCase() === 'y';
    if (isLastNamed && (sure.length === 0 || isSure(last))) return last;
    const best = isLastNamed ? [...sure, last] : sure.length > 0 ? sure : named;
    if (best.length > 1)
      throw this.doubt(`${listed(best.map((column) => names[column]))} are all named like one`, best);
    return best[0];
  }

  /** With `--id`, the labels of a live stream may all come on later lines, so that no first row shows their column. */
  private checkLabelsHaveCome(): void {
    const { source, sample, last, options } = this;
    if (!options.isWarmup || options.id === undefined || sample.values(last).length < sample.size) return;
    const empty = this.possible.filter((column) => sample.values(column).length === 0);
    if (source.header !== null && empty.length === 0) return;
    throw new UserError(
      `The first rows of ${source.name} do not show which column holds the labels, as these may come later.`,
      empty.length > 0 ? targetFlags(this.names, empty) : '--target with the name of the label',
    );
  }

  /** In JSON Lines, a key that few rows have is a label that few rows have, or an optional feature. */
  private checkKeyIsCommon(): void {
    const { source, sample, last } = this;
    const isRare = (column: number): boolean => sample.values(column).length < sample.size / 2;
    if (source.header !== null || source.declarations?.[last] !== undefined || !isRare(last)) return;
    const common = this.possible.findLast((column) => !isRare(column));
    if (common === undefined || !mayBeClasses(sample.values(common))) return;
    throw this.doubt(`few rows have the last key, ${quoted(this.names[last])}`, [common, last]);
  }

  /** As in UCI's Letter: one column of text, and then numbers of which the last are like the others. */
  private checkLastIsNoFeature(): void {
    const { sample, last, options } = this;
    const [values, before] = [last, this.possible.at(-2) ?? last].map((column) => new Set(sample.values(column)));
    const isLikeBefore = values.size === before.size && [...values].every((cell) => before.has(cell));
    const isConfirmed = options.classes ?? options.negative ?? options.positive;
    if (values.size <= 2 || (values.size <= FEW_NUMBERS && !isLikeBefore) || isConfirmed !== undefined) return;
    if (Array.isArray(this.source.declarations?.[last]) || !this.holdsNumbers(last)) return;
    const texts = this.candidates().filter((column) => !this.holdsNumbers(column));
    if (texts.length !== 1) return;
    const reason = `the last column holds numbers, and only ${quoted(this.names[texts[0]])} holds words`;
    throw this.doubt(reason, [texts[0], last]);
  }

  private doubt(reason: string, candidates: number[]): UserError {
    return new UserError(
      `It is unclear which column of ${this.source.name} holds the labels: ${reason}.`,
      targetFlags(this.names, candidates),
    );
  }
}

export interface Target {
  column: number;
  /** Other columns that look as if they held classes. */
  others(): number[];
  notices: string[];
}

/** `first` and `last` pass over the columns that cannot hold labels. A named dataset has its label last. */
export function findTarget(
  source: SourceStart,
  names: string[],
  options: ReadOptions,
  { extras, ignored, nominal }: { extras: ExtraColumns; ignored: Set<number>; nominal: Set<number> },
): Target {
  if (source.labelColumn !== undefined) return { column: source.labelColumn, others: () => [], notices: [] };
  const taken = Object.values(extras);
  const possible = [...names.keys()].filter(
    (column) => !taken.includes(column) && !NEVER_DEFAULT.includes(source.declarations?.[column]),
  );
  const last = possible.at(-1) as number;
  const open = possible.filter((column) => !ignored.has(column) || column === last);
  const choice = new TargetChoice(source, names, open, {
    ...options,
    classes: nominal.has(last) ? [] : options.classes,
  });
  const isGiven = options.target !== undefined || options.columns !== undefined || possible.length === 0;
  const column = isGiven
    ? columnFinder(source.name, names, possible)(options.target ?? 'last', '--target')
    : choice.choose();
  checkUsable(source, names, column, '--target');
  const notices =
    isGiven || column === last
      ? []
      : [`${quoted(names[column])} is the label column, by its name. To choose another, add --target.`];
  return { column, others: () => choice.candidates().filter((other) => other !== column), notices };
}

/** With `--labels-from`, the stream's own label columns, which must not become features. */
export function replacedTargets(source: SourceStart, names: string[], options: ReadOptions): number[] {
  if (source.labelColumn !== undefined) return [source.labelColumn];
  const { target = options.columns === undefined ? undefined : 'last', labelFileColumn } = options;
  const alike = labelFileColumn === undefined ? undefined : nameFinder(names)(labelFileColumn);
  const isOfFile = target !== undefined && nameFinder([labelFileColumn ?? ''])(target) !== undefined;
  if (target !== undefined && !isOfFile)
    return [columnFinder(source.name, names)(target, '--target'), alike ?? []].flat();
  if (alike !== undefined) return [alike];
  const isLabel = (column: number): boolean => SURE_NAME.test(names[column]) || column === names.length - 1;
  return namedLikeLabels(names, [...names.keys()]).filter(isLabel);
}
