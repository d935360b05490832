import { createRequire } from 'node:module';
import type * as Luxon from 'luxon';
import type { Cell } from './cells.js';

/** Milliseconds since 1970 in UTC if the day comes first, and if the month does. NaN where that gives no date. */
export type TimeReadings = readonly [dayFirst: number, monthFirst: number];

const UTC = { zone: 'utc', locale: 'en-US' };
const NO_TIME: TimeReadings = [Number.NaN, Number.NaN];
const DAY = 86_400_000;
/** The number that spreadsheets give to 1 January 1970. */
const SERIAL_OF_1970 = 25_569;
const LONGEST = 80;
const REMEMBERED_TEXTS = 50_000;
const EPOCH = /^[+-]?\d+([.,]\d+)?(e\+?\d+)?$/i;
const CLOCK =
  /^(.+?)(?:T|_|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s?([AP]M)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const ANY_CLOCK = /\d:\d|\dT\d|\d ?[ap]\.? ?m\b|\d \d\d?\.\d\d|\d[ _-]0{4,6}$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const NAMED_MONTHS = ['d MMM yy', 'd MMMM yy', 'MMM d yy', 'MMMM d yy', 'yyyy MMM d'];

/** Rarer spellings, each with what turns it into one that CLOCK or `dayIn` reads. */
const REWRITES: [RegExp, string][] = [
  [/\[[\w/+-]+\]$|(?<=[+-]\d{4}) \(?[A-Z]{3,5}\)?$/, ''], // +01:00[Europe/Paris] and +0100 CET
  [/^\w{3} (\w{3} +\d\d?) (.+) (\d{4})$/, '$1 $3 $2'], // Mon Mar 25 14:05:09 2024
  [/^(\d\d?)\/?([a-z]{3})\/?(\d{4}|\d\d)(?::|$)/i, '$1 $2 $3 '], // 25/Mar/2024:14:05:09 and 25MAR2024
  [/^(\d{4})(\d\d)(\d\d) /, '$1-$2-$3 '], // 20240325 14:05
  [/^(\d{4})年(\d\d?)月(\d\d?)日 ?/, '$1-$2-$3 '],
  [/ (\d\d?)\.(\d\d)\.(\d\d)$/, ' $1:$2:$3'], // 14.05.09
  [/ (\d\d?)\.(\d\d)$/, ' $1:$2'],
  [/([ap])\. ?m\./i, '$1m'],
  [/ (\d\d?)\s?([ap]m)$/i, ' $1:00 $2'], // 2 PM
  [/(GMT|UTC)(?<sign>[+-])(\d)(?!\d)/, '$1$<sign>0$3'], // GMT+1
];

let loaded: typeof Luxon | undefined;

/** Cells are read synchronously, and most streams have no times, so luxon is loaded at its first use. */
function luxon(): typeof Luxon {
  loaded ??= createRequire(import.meta.url)('luxon') as typeof Luxon;
  return loaded;
}

const both = (time: number): TimeReadings => [time, time];
const isTime = (readings: TimeReadings): boolean => !Number.isNaN(readings[0]) || !Number.isNaN(readings[1]);
const asNumber = (cell: Cell): number => (typeof cell === 'number' ? cell : Number(cell.replace(',', '.')));

export const isNumberOfTime = (cell: Cell): boolean => typeof cell === 'number' || EPOCH.test(cell);

const parsers = new Map<string, Luxon.TokenParser>();

function inPattern(text: string, pattern: string): number {
  const { DateTime } = luxon();
  const parser = parsers.get(pattern) ?? DateTime.buildFormatParser(pattern, UTC);
  parsers.set(pattern, parser);
  return DateTime.fromFormatParser(text, parser, UTC).toMillis();
}

const fromSeconds = (seconds: number): number => Math.trunc(seconds) * 1000 + Math.round((seconds % 1) * 1e6) / 1000;

/** The formats that are numbers. A spreadsheet saves too few digits for more than whole seconds. */
const COUNTS = new Map<string, (count: number) => number>([
  ['excel', (days) => 1000 * Math.round(((days - SERIAL_OF_1970) * DAY) / 1000)],
  ['seconds', fromSeconds],
  ['milliseconds', (milliseconds) => milliseconds],
]);

/** Seconds, milliseconds, microseconds or nanoseconds, told apart by size: each is right from 1973 to 5138. */
function fromEpoch(number: number): number {
  const size = Math.abs(number);
  if (size < 1e11) return fromSeconds(number);
  if (size < 1e14) return number;
  if (size < 1e17) return number / 1000;
  return size < 1e20 ? Math.round(number / 1000) / 1000 : Number.NaN;
}

const withBlanks = (text: string): string => text.replace(/[-/., ]+/g, ' ').trim();

/** The start of a day. With full stops between its parts, the day comes first. */
function dayIn(text: string): TimeReadings {
  const parts = text.replace(WEEKDAY, '').replace(/(?<=\d)(st|nd|rd|th)\b/i, '');
  const spaced = withBlanks(parts);
  if (/^\d{4} \d\d? \d\d?$/.test(spaced)) return both(inPattern(spaced, 'yyyy M d'));
  if (/^\d\d? \d\d? (\d\d){1,2}$/.test(spaced)) {
    const dayFirst = inPattern(spaced, 'd M yy');
    return [dayFirst, parts.includes('.') ? dayFirst : inPattern(spaced, 'M d yy')];
  }
  if (!/[a-z]{3}/i.test(spaced)) return /^\d{4}-/.test(text) ? both(fromIso(text)) : NO_TIME;
  const times = NAMED_MONTHS.map((pattern) => inPattern(spaced.replace(/\bsept\b/i, 'Sep'), pattern));
  return both(times.find((time) => !Number.isNaN(time)) ?? Number.NaN);
}

const fromIso = (text: string): number => luxon().DateTime.fromISO(text, UTC).toMillis();

/** Milliseconds from the start of the day in UTC, from a match of CLOCK. */
function sinceMidnight([, , hours, minutes, seconds, fraction, half, sign, zoneHours, zoneMinutes]: string[]): number {
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds ?? 0)];
  if (hour > (half ? 12 : 24) || minute > 59 || second > 60 || Number(zoneHours) > 18 || Number(zoneMinutes) > 59)
    return Number.NaN;
  const hourOfDay = half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const zone = sign ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes ?? 0)) : 0;
  const milliseconds = fraction ? Number(fraction.slice(0, 6).padEnd(6, '0')) / 1000 : 0;
  return ((hourOfDay * 60 + minute - zone) * 60 + second) * 1000 + milliseconds;
}

/** luxon is slow, and a stream has many rows a day, so each text is parsed only once. */
function remembering<T>(parse: (text: string) => T): (text: string) => T {
  const parsed = new Map<string, T>();
  return (text) => {
    let value = parsed.get(text);
    if (value === undefined) {
      if (parsed.size === REMEMBERED_TEXTS) parsed.clear();
      value = parse(text);
      parsed.set(text, value);
    }
    return value;
  };
}

const rememberedDay = remembering(dayIn);

function usualTimeIn(text: string): TimeReadings {
  const clock = CLOCK.exec(text);
  if (!clock) return /^\d{8}T/.test(text) ? both(fromIso(text)) : rememberedDay(text);
  const [day, time] = [rememberedDay(clock[1]), sinceMidnight(clock)];
  return [day[0] + time, day[1] + time];
}

const rewritten = (text: string): string =>
  REWRITES.reduce((result, [spelling, replacement]) => result.replace(spelling, replacement), text).trim();

/** Without a year luxon would take today's, and the result would depend on the day of the run. */
function patternReader(pattern: string): (text: string) => number {
  const hasYear = /[ykDfF]/.test(pattern.replace(/'[^']*'/g, ''));
  return remembering((text) => (hasYear ? inPattern(text, pattern) : inPattern(`2000 ${text}`, `yyyy ${pattern}`)));
}

/**
 * Reads text in luxon's tokens. The tokens of the day are enough where a clock in a usual spelling follows, or none does.
 * In the day, the marks between the parts and leading zeros do not matter, as spreadsheets change them.
 */
const formatReader = remembering((format): ((text: string) => number) => {
  const inWhole = patternReader(format);
  const dayTokens = /^([^Hh']*[yMdLo])[^yMdLoHh]*([Hh][^yMdLo]*)?$/.exec(format)?.[1];
  if (dayTokens === undefined) return inWhole;
  const inTokens = patternReader(
    withBlanks(dayTokens).replace(/\b(MM|dd|yyyy)\b/g, (token) => token.slice(token.length / 2)),
  );
  const inDay = remembering((text) => inTokens(withBlanks(text)));
  const byParts = (text: string): number => {
    const clock = CLOCK.exec(text);
    return clock ? inDay(clock[1]) + sinceMidnight(clock) : inDay(text);
  };
  return (text) => {
    let time = byParts(text);
    if (Number.isNaN(time)) time = inWhole(text);
    return Number.isNaN(time) ? byParts(rewritten(text)) : time;
  };
});

function timeInFormat(cell: Cell, format: string): TimeReadings {
  const fromCount = COUNTS.get(format);
  if (fromCount && isNumberOfTime(cell)) return both(fromCount(asNumber(cell)));
  // As a number, 090314 has lost its first digit.
  const text = /^\d+$/.test(`${cell}`) && `${cell}`.length === format.length - 1 ? `0${cell}` : `${cell}`;
  const time = fromCount ? Number.NaN : formatReader(format)(text);
  const isIso = /^\d{4}-\d\d-\d\d/.test(text) && !/^y+\W*d/.test(format);
  return Number.isNaN(time) && isIso ? usualTimeIn(text) : both(time);
}

/** Reads a time in the given format or in ISO 8601, and without a format in any usual spelling. No zone means UTC. */
export function timeIn(cell: Cell, format?: string): TimeReadings {
  if (typeof cell === 'string' && cell.length > LONGEST) return NO_TIME;
  if (format !== undefined) return timeInFormat(cell, format);
  if (isNumberOfTime(cell)) return both(fromEpoch(asNumber(cell)));
  const usual = usualTimeIn(cell as string);
  return isTime(usual) ? usual : usualTimeIn(rewritten(cell as string));
}

/** As `timeIn`, but a date without a clock stands for the last millisecond of its day, so that no label is known too early. */
export function dueTimeIn(cell: Cell, format?: string): TimeReadings {
  const readings = timeIn(cell, format);
  if (readings[0] % DAY !== 0 && readings[1] % DAY !== 0) return readings;
  return hasClock(cell, format) ? readings : [readings[0] + DAY - 1, readings[1] + DAY - 1];
}

function hasClock(cell: Cell, format = ''): boolean {
  if (!isNumberOfTime(cell)) return ANY_CLOCK.test(cell as string);
  const dayDigits = /^[yMd]{4,}/.exec(format)?.[0].length ?? 0;
  return format !== 'excel' && String(cell).length > dayDigits;
}

/** One cell of a day and a clock from two columns. A spreadsheet may have given the day a clock of midnight. */
export function dayWithClock(day: Cell, clock: Cell, format?: string): Cell {
  if (format === 'excel' && isNumberOfTime(day) && isNumberOfTime(clock)) return asNumber(day) + asNumber(clock);
  const digits = /\b(HHmm(ss)?|HH)$/.exec(format ?? '')?.[0].length ?? 0;
  return `${String(day).replace(/[T ]00?:00(:00(\.0+)?)?Z?$/, '')} ${String(clock).padStart(digits, '0')}`;
}
