/** Trimmed and unquoted text, or a number from a format that has them. NaN is a format's own mark for no value. */
export type Cell = string | number;

/** How a file writes its numbers. */
export interface NumberStyle {
  decimalMark: '.' | ',';
  /** Whether the other of the two marks may stand between thousands. */
  grouped: boolean;
  /** The first rows showed no decimal mark, so a later comma counts as one where it can mean nothing else. */
  undecided?: boolean;
}

export const PLAIN_NUMBERS: NumberStyle = { decimalMark: '.', grouped: false };

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}(([, '])\d{3})(\2\d{3})*(\.\d*)?$/;
const INFINITE = /^[+-]?(inf|infinity|∞)$/i;
const MISSING = /^(|\?|na|n\/a|#n\/a|<na>|-?nan|null)$/i;
const DATE_OR_TIME =
  /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/. ])(\d\d?|[a-z]{3,9})\2\d{2,4}|([a-z]{3,9},? )?[a-z]{3,9}\.? \d\d?, \d{4},?|\d\d?:\d\d:\d\d)([T\s].*|\.\d+)?$/i;
/** Such as 20240325T140509Z, "Mon, 25 Mar 2024 14:05:09 GMT" and "25/Mar/2024:14:05:09". */
const LOG_TIME = /^(\d{8}T\d{4}|(mon|tue|wed|thu|fri|sat|sun),? [\w ]{5,12} \d\d:\d\d|\d\d\/?[a-z]{3}\/?\d{4}:\d\d)/i;

/** NaN when the cell is no number. */
export function numberIn(cell: Cell, { decimalMark, grouped }: NumberStyle): number {
  if (typeof cell === 'number') return cell;
  const pointed = decimalMark === '.' ? cell : cell.replace(/[.,]/g, (mark) => (mark === ',' ? '.' : ','));
  if (PLAIN.test(pointed)) return Number(pointed);
  const text = pointed.normalize('NFKC').replaceAll('\u2212', '-');
  if (PLAIN.test(text)) return Number(text);
  if (INFINITE.test(text)) return text.startsWith('-') ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
  return GROUPED.test(text) && (grouped || !text.includes(',')) ? Number(text.replace(/[, ']/g, '')) : Number.NaN;
}

/** Whether the cell is a number in any style. */
export function isNumeric(cell: Cell): boolean {
  const fits = (decimalMark: '.' | ','): boolean => !Number.isNaN(numberIn(cell, { decimalMark, grouped: true }));
  return fits('.') || fits(',');
}

export function isDate(cell: Cell): boolean {
  return typeof cell === 'string' && (DATE_OR_TIME.test(cell) || LOG_TIME.test(cell));
}

/** Whether the cell is one of the usual ways to write that there is no value. */
export function isBlank(cell: Cell): boolean {
  return typeof cell === 'number' ? Number.isNaN(cell) : MISSING.test(cell);
}

/** One spelling for a class or category: 1.0 and +1 are 1. Codes with leading zeros or very many digits stay. */
export function nameIn(cell: Cell, style: NumberStyle): string {
  const number = /^0\d+$/.test(String(cell)) ? Number.NaN : numberIn(cell, style);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? String(number) : String(cell).normalize('NFC');
}

/** Values that the user has said stand for nothing. Numbers match however they are spelled. */
export class Placeholders {
  readonly numbers: number[];
  private readonly texts: Set<string>;

  constructor(
    values: readonly string[],
    private readonly style: NumberStyle,
  ) {
    this.texts = new Set(values.map((value) => value.trim().normalize('NFC')));
    this.numbers = [...this.texts].map((text) => numberIn(text, style)).filter((number) => !Number.isNaN(number));
  }

  has(cell: Cell): boolean {
    if (this.texts.size === 0) return false;
    return this.texts.has(String(cell).normalize('NFC')) || this.numbers.includes(numberIn(cell, this.style));
  }
}
