import { ROLE } from '../../../kernels/reading/scanner.js';
import { columnArgument, flagWith, listed, quoted } from '../../wording.js';
import type { Layout, Word } from './block.js';
import { type Cell, isBlank, isNumeric, nameIn, numberIn, Placeholders } from './cells.js';
import { RowFault } from './fault.js';
import { amountIn, isAmount } from './units.js';

const FLOAT32_MAX = 3.4028234663852886e38;

/** Turns cells into numbers and words. Every format and both text parsers use it, so they cannot disagree. */
export class CellReader {
  readonly notices = new Set<string>();
  readonly missing: Placeholders;
  private readonly unlabelled: Placeholders;
  private readonly spellings = new Map<number, Map<string, string>>();

  constructor(private readonly layout: Layout) {
    this.missing = new Placeholders(layout.missing, layout.numbers);
    this.unlabelled = new Placeholders(layout.unlabelled, layout.numbers);
  }

  /** The cell's number, or NaN where it is missing. The column's offset is still to be subtracted. */
  number(cell: Cell, column: number): number {
    const plain = numberIn(cell, this.layout.numbers);
    const number = Number.isNaN(plain) ? this.unusualNumber(cell, column) : plain;
    if (Math.abs(number) <= FLOAT32_MAX) return this.missing.numbers.includes(number) ? Number.NaN : number;
    if (isBlank(cell) || this.missing.has(cell)) return Number.NaN;
    const name = quoted(this.layout.names[column]);
    if (Number.isNaN(number)) {
      if (!this.layout.textIsMissing?.includes(column)) throw this.notANumber(String(cell), column);
      this.notices.add(`${name} was empty in the warm-up, so text in it is read as missing.`);
      return Number.NaN;
    }
    if (!Number.isFinite(number)) {
      this.notices.add(`Infinite values in ${name} are read as missing.`);
      return Number.NaN;
    }
    this.notices.add(`Values in ${name} beyond 3.4e38, the largest that can be stored, are cut to that size.`);
    return Math.sign(number) * FLOAT32_MAX;
  }

  word(cell: Cell, column: number): Word {
    if (Number.isNaN(cell)) return { column, name: null };
    const { roles, numbers, verbatim, keep } = this.layout;
    const isLabel = roles[column] === ROLE.label;
    const text = String(cell);
    const missing = { column, name: null, missingAs: text };
    if (this.missing.has(cell) || (isLabel && this.unlabelled.has(cell))) return missing;
    const isVerbatim = (verbatim.has(column) || keep.includes(text)) && typeof cell === 'string';
    const name = isVerbatim ? text.normalize('NFC') : nameIn(cell, numbers);
    const isAbsent = (isVerbatim ? text === '' : isBlank(cell)) && !keep.includes(text);
    const categories = this.layout.categories.get(column);
    const isRespelled = isLabel && name !== text && isNumeric(cell);
    if (!categories) return isAbsent ? missing : { column, name, ...(isRespelled && { writtenAs: text }) };
    const spellings = this.spellingsOf(column, categories);
    const declared = spellings.get(text) ?? spellings.get(name);
    if (declared !== undefined) return { column, name: declared };
    if (isAbsent) return missing;
    throw new RowFault(
      `${quoted(String(cell))} is not among the declared values ${listed(categories)}.`,
      `declare it in the header, or ${flagWith(isLabel ? '--unlabelled' : '--missing', text)}`,
      this.layout.names[column],
    );
  }

  /** A number with the column's unit, or with a decimal comma that the first rows did not show. Otherwise NaN. */
  private unusualNumber(cell: Cell, column: number): number {
    const { units, numbers } = this.layout;
    if (!units.has(column) && !numbers.undecided) return Number.NaN;
    const amount = units.has(column) ? amountIn(cell) : undefined;
    const digits = amount && amount.unit === units.get(column) ? amount.number : cell;
    const hasDecimalComma = numbers.undecided && Number.isNaN(numberIn(digits, { decimalMark: '.', grouped: true }));
    return numberIn(digits, hasDecimalComma ? { decimalMark: ',', grouped: false } : numbers);
  }

  private spellingsOf(column: number, categories: string[]): Map<string, string> {
    const spellings =
      this.spellings.get(column) ??
      new Map([
        ...categories.map((name) => [nameIn(name, this.layout.numbers), name] as const),
        ...categories.map((name) => [name, name] as const),
      ]);
    this.spellings.set(column, spellings);
    return spellings;
  }

  private notANumber(cell: string, column: number): RowFault {
    const name = this.layout.names[column];
    const nominal = `--nominal ${columnArgument(name, column)}`;
    const amount = amountIn(cell);
    if (isNumeric(cell) || (amount && amount.unit === this.layout.units.get(column))) {
      const mayBeGrouped = !Number.isNaN(numberIn(amount?.number ?? cell, { decimalMark: '.', grouped: true }));
      const problem = mayBeGrouped
        ? `it is unclear whether ${quoted(cell)} has a decimal mark or a mark between thousands.`
        : `${quoted(cell)} has a decimal comma, but the first rows do not.`;
      return new RowFault(problem, `save the numbers with one decimal mark and no grouping, or ${nominal}`, name);
    }
    const unit = this.layout.units.get(column);
    const problem = unit === undefined ? 'is not a number' : `is not a number with the column's unit, ${quoted(unit)}`;
    const remedy = isAmount(cell)
      ? 'write the whole column in one unit, or as plain numbers'
      : flagWith('--missing', cell);
    return new RowFault(`${quoted(cell)} ${problem}.`, `${remedy}, or ${nominal}`, name, { column, text: cell });
  }
}
