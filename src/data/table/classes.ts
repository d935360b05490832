/** What `--negative` and `--positive` make of a stream's classes. */
import { sum } from '../../core/support/arrays.js';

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
