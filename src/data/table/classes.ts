/** What `--classes`, `--negative` and `--positive` make of a stream's labels. */
import { sum } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { flagWith, listed } from '../wording.js';
import { Vocabulary } from './building/vocabulary.js';
import { nameIn, PLAIN_NUMBERS } from './cells/cells.js';
import type { ReadOptions } from './reading.js';

/** A class with less than this share of the rows is the rare one. */
const RARE_SHARE = 0.25;

/** The class of all labels but the one that `--negative` names. */
export const otherThan = (negative: string): string => `not ${negative}`;

/** The label that `--negative` singled out when these classes were made. */
export function negativeAmong(classes: readonly string[]): string | undefined {
  return classes.length === 2 ? classes.find((name) => classes.includes(otherThan(name))) : undefined;
}

/** The class of a label. With `negative`, all other labels are one class. */
export function mergedName(name: string, negative: string | undefined): string {
  return negative === undefined || name === negative ? name : otherThan(negative);
}

/** The class that the user means: by its name, or else as the same number, or in another letter case. */
export function classNamed(classes: readonly string[], text: string): string | undefined {
  if (classes.includes(text)) return text;
  const alike = classes.filter(
    (name) => Number(name) === Number(text || Number.NaN) || name.toLowerCase() === text.toLowerCase(),
  );
  return alike.length === 1 ? alike[0] : undefined;
}

/**
 * The positive class of two without `--positive`: the one that `--negative` does not name, or else the rare one, or else
 * the second by name. `rows` holds the number of rows of each class.
 */
export function defaultPositiveClass(classes: readonly string[], rows: ArrayLike<number> = []): string | null {
  if (classes.length !== 2) return null;
  const negative = negativeAmong(classes);
  if (negative !== undefined) return otherThan(negative);
  const total = sum(Array.from(rows));
  return classes.find((_, label) => rows[label] < RARE_SHARE * total) ?? classes.toSorted()[1];
}

/** The classes that `--classes` declares, spelled as the labels are where they have appeared. */
export function declaredClasses(labels: readonly string[], { classes = [], keep = [] }: ReadOptions): string[] {
  const seen = new Vocabulary(labels);
  const texts = classes.map((text) => text.trim().normalize('NFC')).filter((text) => text !== '');
  return texts.map(
    (text) => labels[seen.find(text) ?? -1] ?? (keep.includes(text) ? text : nameIn(text, PLAIN_NUMBERS)),
  );
}

/**
 * The class that `--positive` or `--negative` names. It may not have appeared yet, but a file that has two other
 * classes shows that it is mistyped.
 */
function flaggedClass(
  flag: string,
  text: string,
  names: string[],
  mayBeNew: boolean,
  source: string,
  limit?: number,
): string {
  const found = classNamed(names, text);
  if (found !== undefined || mayBeNew || names.length < 2) return found ?? nameIn(text, PLAIN_NUMBERS);
  const rows = limit === undefined ? '' : `the first ${whole(limit)} rows of `;
  throw new UserError(
    `${flag} ${text}: no such label in ${rows}${source}. The labels are ${listed(names)}.`,
    `one of these, such as ${flagWith(flag, names[0])}; or add ${flagWith('--classes', text)} if it has not appeared yet`,
  );
}

export interface Classes {
  classes: string[];
  /** The class of each of the labels that were given. */
  classOf: number[];
}

/** The classes of a source with these distinct labels: ordered by name, or after those of a saved model. */
export function classesOf(source: string, labels: readonly string[], options: ReadOptions): Classes {
  const { known, isWarmup = false, limit } = options;
  const old = known?.schema.classes ?? [];
  let negative = negativeAmong(old);
  const seen = new Vocabulary(old);
  for (const name of [...labels, ...declaredClasses([...old, ...labels], options)])
    seen.add(mergedName(name, negative));
  let { names } = seen;
  if (options.negative !== undefined && !known) {
    const isSilent = options.labelDeadline !== undefined || options.acceptCutOff === true;
    negative = flaggedClass('--negative', options.negative, names, isWarmup || isSilent, source, limit);
    const others = names.filter((name) => name !== negative);
    const { positive = otherThan(negative) } = options;
    const namesTheOther =
      others.length <= 1 &&
      classNamed([negative, otherThan(negative)], positive) === undefined &&
      others.every((name) => classNamed([name], positive) !== undefined);
    names = [negative, namesTheOther ? (others[0] ?? nameIn(positive, PLAIN_NUMBERS)) : otherThan(negative)];
    if (namesTheOther) negative = undefined;
  } else if (options.positive !== undefined && !known?.labelsOptional) {
    seen.add(flaggedClass('--positive', options.positive, names, isWarmup, source, limit));
  }
  const listing = new Vocabulary(known ? names : names.toSorted());
  return { classes: listing.names, classOf: labels.map((name) => listing.add(mergedName(name, negative))) };
}

/** The usual name of the other class, where a column has only this one. */
const OPPOSITES = new Map(
  Object.entries({ 1: '0', true: 'false', True: 'False', TRUE: 'FALSE', yes: 'no', Yes: 'No', YES: 'NO', Y: 'N' }),
);

/**
 * The class of a row whose label has not come by `--label-deadline`, if anything shows it. It may not be among the
 * `classes` yet. `announced` holds, by class, how many labels have come in time.
 */
export function silentClass(
  classes: readonly string[],
  { negative, positive }: Pick<ReadOptions, 'negative' | 'positive'>,
  announced: readonly number[],
): string | undefined {
  if (negative !== undefined) return classNamed(classes, negative) ?? nameIn(negative, PLAIN_NUMBERS);
  if (classes.length === 1) return OPPOSITES.get(classes[0]);
  const silent = classes.filter((_, label) => !announced[label]);
  if (silent.length === 1) return silent[0];
  const named = positive === undefined ? undefined : classNamed(classes, positive);
  return classes.length === 2 && named !== undefined ? classes.find((name) => name !== named) : negativeAmong(classes);
}
