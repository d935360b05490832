import { type Cell, isAmount, isDate, isNumeric, type NumberStyle, numberIn } from '../cells/cells.js';

/** Up to this many distinct values may be categories even if most are numbers. */
const FEW_VALUES = 10;
/** From here on float32 cannot hold halves, and from four times as far not all whole numbers. */
const LARGE = 2 ** 22;
/** Above any count, date or time stamp. */
const HUGE = 1e19;

export type ColumnKind = 'numeric' | 'nominal' | 'unique' | 'dates';

function holdsNumbers(numbers: Cell[], words: Cell[]): boolean {
  const [distinctNumbers, distinctWords] = [new Set(numbers).size, new Set(words).size];
  if (distinctNumbers > FEW_VALUES) return numbers.length > words.length || distinctWords <= 3;
  const areStrays = words.length === 1 || words.length <= numbers.length / 10 || !/[\p{L}\p{N}]/u.test(words.join(''));
  return numbers.length >= words.length && areStrays;
}

/** Judges a column by the values in its first rows. A column of numbers with stray words is numeric, so they are errors. */
export function kindOf(values: Cell[]): ColumnKind {
  const words = values.filter((cell) => !isNumeric(cell));
  if (words.length === 0 || holdsNumbers(values.filter(isNumeric), words)) return 'numeric';
  if (words.filter(isDate).length > 0.9 * values.length) return 'dates';
  const distinct = new Set(values).size;
  if (distinct > FEW_VALUES && words.every(isAmount)) return 'numeric';
  return values.length >= FEW_VALUES && distinct > 0.9 * values.length ? 'unique' : 'nominal';
}

/**
 * What to subtract from a column so that float32 keeps the differences between large values.
 * `values` come from the first two rows, or are the first one there is. No prediction comes before those rows, so no
 * later row has a say in how an earlier one is stored.
 */
export function offsetOf(values: Cell[], style: NumberStyle): number {
  const numbers = values.map((cell) => numberIn(cell, style));
  const [first, last] = [numbers[0], numbers[numbers.length - 1]];
  const smaller = Math.min(Math.abs(first), Math.abs(last));
  return smaller >= LARGE && smaller < HUGE && Math.abs(first - last) < smaller ? Math.round(first) : 0;
}
