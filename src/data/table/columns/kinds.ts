import { columnArgument, listed } from '../../wording.js';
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

/** Why a column is not a feature. */
const REASONS = {
  unique: 'text with nearly a value per row',
  dates: 'dates or times',
  index: 'the names or index of the rows',
  unusable: 'neither numbers nor categories',
};

function advice(kind: string, column: string): string {
  if (kind === 'dates') return ` To use one as the time of each row, add --time ${column}.`;
  if (kind === 'index') return ` To name rows by it in predictions, add --id ${column}.`;
  return kind === 'unique' ? ` To keep one, add --nominal ${column}.` : '';
}

/** `kinds` is by column. Those that are features give no notice. */
export function leftOutNotices(names: string[], kinds: Map<number, string>): string[] {
  return Object.entries(REASONS).flatMap(([kind, reason]) => {
    const columns = [...kinds.keys()].filter((column) => kinds.get(column) === kind);
    if (columns.length === 0) return [];
    const first = columnArgument(names[columns[0]], columns[0]);
    return `Left out ${listed(columns.map((column) => names[column]))}: ${reason}.${advice(kind, first)}`;
  });
}
