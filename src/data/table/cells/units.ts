import { type Cell, isNumeric } from './cells.js';

const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD`;
const SIGN = String.raw`[%‰\p{Sc}]|°[CF]?`;
/** Other units count only after a blank, since "12a" is more often a code. */
const SYMBOL = 'mm|cm|km|m|mg|kg|g|lbs?|ml|ms|s|min|h|[kMG]?Hz|[kMG]?Wh?|[kKMGT]B|px';
const BEFORE = new RegExp(String.raw`^([-+−]?)(${CURRENCY})\s?(.+)$`, 'u');
const AFTER = new RegExp(String.raw`^(.*\d\.?)(?:\s?(${SIGN}|${SYMBOL})|\s([\p{L}°/²³]{1,5}))$`, 'u');
const HAS_SIGN = new RegExp(SIGN, 'u');

/** A number as it is written, and its unit. */
export interface Amount {
  number: string;
  unit: string;
}

/** Reads "9.5%", "$1,200" and "12 kg". Brackets make an amount negative, as accountants write it. */
export function amountIn(cell: Cell): Amount | undefined {
  if (typeof cell === 'number' || cell.length > 64) return undefined;
  const bracketed = /^\((.+)\)$/.exec(cell)?.[1];
  const text = bracketed ?? cell;
  const before = BEFORE.exec(text);
  const after = before ? null : AFTER.exec(text);
  const [digits, unit] = before ? [before[1] + before[3], before[2]] : [after?.[1], after?.[2] ?? after?.[3]];
  if (digits === undefined || unit === undefined || !isNumeric(digits)) return undefined;
  return { number: bracketed ? `-${digits}` : digits, unit };
}

/** Whether the cell is a number with a unit, or a negative one as accountants write it. */
export function isAmount(cell: Cell): boolean {
  return amountIn(cell) !== undefined || isNumeric(String(cell).replace(/^\(|[-)]$/g, ''));
}

/** The one unit that all the values are written with, if there is one. A zero may go without. */
export function unitOf(values: readonly Cell[]): string | undefined {
  let shared: string | undefined;
  for (const cell of values) {
    if (Number(cell) === 0) continue;
    const unit = amountIn(cell)?.unit;
    if (unit === undefined || unit !== (shared ?? unit)) return undefined;
    shared = unit;
  }
  return shared;
}

/** The unit of a column that is read as numbers: the first one, if most values have a unit. */
export function leadingUnit(values: readonly Cell[]): string | undefined {
  const nonZero = values.filter((cell) => Number(cell) !== 0);
  const first = amountIn(nonZero[0] ?? '')?.unit;
  return first !== undefined && nonZero.filter(amountIn).length > nonZero.length / 2 ? first : undefined;
}

/** Whether a unit is a sign such as % or $, and not a word. */
export const isSign = (unit: string): boolean => HAS_SIGN.test(unit);
