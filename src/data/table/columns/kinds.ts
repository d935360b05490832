import { type Cell, isDate, isNumeric } from '../cells/cells.js';
import { isAmount, isSign, unitOf } from '../cells/units.js';

/** Up to this many distinct values may be categories even if most are numbers. */
const FEW_VALUES = 10;

export type ColumnKind = 'numeric' | 'nominal' | 'unique' | 'dates';

function holdsNumbers(numbers: Cell[], words: Cell[]): boolean {
  const [distinctNumbers, distinctWords] = [new Set(numbers).size, new Set(words).size];
  if (distinctNumbers > FEW_VALUES) return numbers.length > words.length || distinctWords <= 3;
  const areStrays = words.length === 1 || words.length <= numbers.length / 10 || !/[\p{L}\p{N}]/u.test(words.join(''));
  return numbers.length >= words.length && areStrays;
}

/** Judges a column that is known to hold text. */
export function kindOfText(values: Cell[]): ColumnKind {
  if (values.filter(isDate).length > 0.9 * values.length) return 'dates';
  return values.length >= FEW_VALUES && new Set(values).size > 0.9 * values.length ? 'unique' : 'nominal';
}

/** Judges a column by its first values. A column of numbers with stray words is numeric, so that they are errors. */
export function kindOf(values: Cell[]): ColumnKind {
  const words = values.filter((cell) => !isNumeric(cell));
  if (words.length === 0 || holdsNumbers(values.filter(isNumeric), words)) return 'numeric';
  const unit = unitOf(values);
  if (unit !== undefined && isSign(unit)) return 'numeric';
  return words.every(isAmount) && new Set(values).size > FEW_VALUES ? 'numeric' : kindOfText(values);
}
