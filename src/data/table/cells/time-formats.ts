/** Which format a column of times has, where its first values tell, and when only `--time-format` can. */
import { UserError } from '../../../core/support/errors.js';
import { quoted } from '../../wording.js';
import type { Cell } from './cells.js';
import { isNumberOfTime, timeIn } from './times.js';

const COMPACT = ['yyyyMMdd', 'yyyyMMddHH', 'yyyyMMddHHmm', 'yyyyMMddHHmmss'];
/** Digits that fit one of these could as well count seconds, or have their parts in another order. */
const UNCLEAR_COMPACT = ['yyMMdd', 'ddMMyy', 'MMddyy', 'ddMMyyyy', 'MMddyyyy'].flatMap((day) =>
  ['', 'HH', 'HHmm', 'HHmmss'].map((clock) => day + clock),
);
const DIGITS: Record<string, string> = {
  yyyy: '(19|20)\\d\\d',
  yy: '\\d\\d',
  MM: '(0[1-9]|1[0-2])',
  dd: '(0[1-9]|[12]\\d|3[01])',
  HH: '([01]\\d|2[0-3])',
  mm: '[0-5]\\d',
  ss: '[0-5]\\d',
};
/** A spreadsheet's day numbers from 1954 to 2091. */
const SERIALS = [20_000, 70_000];
/** In seconds, the years 2001 and 2039. In milliseconds they have thirteen digits, as no compact date does. */
const USUAL_SECONDS = [1e9, 2.2e9];
const SHORT_DATE = /^(\d\d?)([-/.])\d\d?\2\d\d?(?!\d)/;

const isWithin = (cell: Cell, [least, most]: number[]): boolean => {
  const number = Number(String(cell).replace(',', '.'));
  return number >= least && number <= most;
};

function allFit(values: readonly Cell[], format: string): boolean {
  const digits = new RegExp(`^${format.replace(/(.)\1+/g, (token) => DIGITS[token])}$`);
  return values.length > 0 && values.every((cell) => digits.test(String(cell)));
}

/** The format of a column whose values are all dates without separators, such as 20240131. */
export function compactFormat(values: readonly Cell[]): string | undefined {
  return COMPACT.find((format) => allFit(values, format));
}

function formatsOfNumbers(values: readonly Cell[]): string[] {
  if (compactFormat(values)) return [];
  if (values.every((cell) => isWithin(cell, SERIALS))) return ['excel', 'seconds'];
  // Seconds since 1970 fit a date by chance, but not for longer than a minute.
  const minutes = new Set(values.map((cell) => String(cell).slice(0, -2)));
  if (minutes.size === 1 && isWithin(values[0], USUAL_SECONDS)) return [];
  const formats = ['yyyy', 'yyyyMM', ...UNCLEAR_COMPACT].filter((format) => allFit(values, format));
  return formats.length > 0 ? [...formats, 'seconds'] : [];
}

/** A year of two digits is taken to come last only if it cannot come first. */
function formatsOfShortDates(values: readonly Cell[]): string[] {
  const dates = values.map((cell) => SHORT_DATE.exec(String(cell)));
  if (!dates.every((date) => date?.[1].length === 2)) return [];
  const formats = ['yy/MM/dd', 'dd/MM/yy', 'MM/dd/yy'].map((format) => format.replaceAll('/', dates[0]?.[2] ?? '/'));
  const possible = formats.filter((format) => dates.every((date) => !Number.isNaN(timeIn(date?.[0] ?? '', format)[0])));
  return possible[0] === formats[0] ? possible : [];
}

/** Refuses times that could be read in several ways. `values` are the first of a column that has no given format. */
export function checkTimesAreClear(source: string, column: string, values: readonly Cell[]): void {
  if (values.length === 0) return;
  const formats = values.every(isNumberOfTime) ? formatsOfNumbers(values) : formatsOfShortDates(values);
  if (formats.length === 0) return;
  throw new UserError(
    `${source}, column ${quoted(column)}: times such as ${quoted(String(values[0]))} do not show how they are to be read.`,
    formats.map((format) => `--time-format ${format}`).join(', or '),
  );
}

/** luxon accepts the tokens of other libraries, and then reads other times than were meant. */
export function checkTimeFormat(format: string): void {
  const tokens = format.replace(/'[^']*'/g, '');
  const mixesMonthAndMinute = /[Hh]:M/.test(tokens) || (/d/.test(tokens) && !/[ML]/.test(tokens));
  if (/^(excel|seconds|milliseconds)$/.test(format) || !(/%|Y|:SS/.test(tokens) || mixesMonthAndMinute)) return;
  throw new UserError(
    `--time-format ${quoted(format)} is not written in luxon's tokens.`,
    'yyyy or yy for the year, MM for the month, dd for the day and HH:mm:ss for the clock; or excel, or seconds',
  );
}
