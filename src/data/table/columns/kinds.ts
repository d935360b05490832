import { sum } from '../../../core/support/arrays.js';
import { columnArgument, listed } from '../../wording.js';
import { type Cell, isDate, isNumeric } from '../cells/cells.js';
import { isAmount, isSign, unitOf } from '../cells/units.js';

/** Up to this many distinct values may be categories even if most are numbers. */
const FEW_VALUES = 10;

/** Phrases are categories up to this many distinct ones, if they repeat. */
const MANY_PHRASES = 100;
/** In fewer rows, a feature may count up by chance. A name such as `id` makes fewer enough. */
const FEWEST_COUNTED_ROWS = 100;
/** A count from which rows were removed still rises by less than this on average. */
const WIDEST_STEP = 3;
/** pandas and R save the row index in a first column without a name. */
const INDEX_NAME = /^(|unnamed: \d+|_c0|level_0)$/i;
const ID_NAME = /^(_?id|idx|index|#|no\.?|nr\.?|row([\s_.-]?(id|no|nr|num|number|index))?)$/i;

export type ColumnKind = 'numeric' | 'nominal' | 'unique' | 'dates' | 'counter' | 'words';

/** What the name and the first numbers of a column show, in whatever order they are: an index, or the id of something. */
export function kindByName(name: string | undefined, numbers: number[]): ColumnKind | undefined {
  if (name === undefined || numbers.length < FEW_VALUES || !numbers.every(Number.isInteger)) return undefined;
  if (INDEX_NAME.test(name)) return 'counter';
  if (new Set(numbers).size < numbers.length) return undefined;
  if (ID_NAME.test(name)) return 'counter';
  return /[\s_.-](id|ID|Id)$|[a-z]I[dD]$/.test(name) ? 'unique' : undefined;
}

/** Whether whole numbers go up, or down, from row to row: by one step throughout, or by small steps. */
export function countsRows(numbers: number[]): boolean {
  if (numbers.length < FEWEST_COUNTED_ROWS || !numbers.every(Number.isInteger)) return false;
  const direction = Math.sign(numbers[1] - numbers[0]);
  const steps = numbers.slice(1).map((number, row) => direction * (number - numbers[row]));
  const span = Math.abs(numbers[numbers.length - 1] - numbers[0]);
  return (
    steps.every((step) => step > 0) && (span < WIDEST_STEP * steps.length || steps.every((step) => step === steps[0]))
  );
}

function holdsNumbers(numbers: Cell[], words: Cell[]): boolean {
  const [distinctNumbers, distinctWords] = [new Set(numbers).size, new Set(words).size];
  if (distinctNumbers > FEW_VALUES) return numbers.length > words.length || distinctWords <= 3;
  const areStrays = words.length === 1 || words.length <= numbers.length / 10 || !/[\p{L}\p{N}]/u.test(words.join(''));
  return numbers.length >= words.length && areStrays;
}

/** Judges a column that is known to hold text. */
export function kindOfText(values: Cell[]): ColumnKind {
  if (values.filter(isDate).length > 0.9 * values.length) return 'dates';
  if (values.length < FEW_VALUES) return 'nominal';
  const distinct = new Set(values);
  const words = sum([...distinct].map((cell) => String(cell).split(/\s+|(?=\p{Ideographic})/u).length)) / distinct.size;
  if ((words >= 3 && distinct.size > values.length / 2) || (words >= 5 && distinct.size > MANY_PHRASES)) return 'words';
  return distinct.size > 0.9 * values.length ? 'unique' : 'nominal';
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
  unique: 'nearly every row has a value of its own',
  dates: 'dates or times',
  counter: 'a count or id of the rows, which can give the class away',
  replaced: 'the labels come from --labels-from',
  index: 'the names or index of the rows',
  unusable: 'neither numbers nor categories',
};

function advice(kind: string, column: string): string {
  if (kind === 'dates') return ` To use one as the time of each row, add --time ${column}.`;
  if (kind === 'counter') return ` To keep one, add --numeric ${column}.`;
  if (kind === 'index') return ` To name rows by it in predictions, add --id ${column}.`;
  return kind === 'unique' ? ` To keep one, add --nominal ${column}, or --text ${column} for its words.` : '';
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
