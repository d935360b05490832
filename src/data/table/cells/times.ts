import { createRequire } from 'node:module';
import type * as Luxon from 'luxon';
import type { Cell } from './cells.js';

/** Milliseconds since 1970 in UTC if the day comes first, and if the month does. NaN where that gives no date. */
export type TimeReadings = readonly [dayFirst: number, monthFirst: number];

const UTC = { zone: 'utc', locale: 'en-US' };
const NO_TIME: TimeReadings = [Number.NaN, Number.NaN];
const LONGEST = 80;
const REMEMBERED_DAYS = 50_000;
const EPOCH = /^[+-]?\d+([.,]\d+)?(e\+?\d+)?$/i;
const CLOCK =
  /^(.+?)(?:T|_|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s?([AP]M)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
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
const inPattern = (text: string, pattern: string): number => luxon().DateTime.fromFormat(text, pattern, UTC).toMillis();

/** Seconds, milliseconds, microseconds or nanoseconds, told apart by size: each is right from 1973 to 5138. */
function fromEpoch(cell: Cell): number {
  const number = typeof cell === 'number' ? cell : Number(cell.replace(',', '.'));
  const size = Math.abs(number);
  if (size < 1e11) return Math.trunc(number) * 1000 + Math.round((number % 1) * 1e6) / 1000;
  if (size < 1e14) return number;
  if (size < 1e17) return number / 1000;
  return size < 1e20 ? Math.round(number / 1000) / 1000 : Number.NaN;
}

/** The start of a day. With full stops between its parts, the day comes first. */
function dayIn(text: string): TimeReadings {
  const parts = text.replace(WEEKDAY, '').replace(/(?<=\d)(st|nd|rd|th)\b/i, '');
  const spaced = parts.replace(/[-/., ]+/g, ' ').trim();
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

/** luxon is slow, and a stream has many rows a day, so each day is parsed only once. */
const days = new Map<string, TimeReadings>();

function rememberedDay(text: string): TimeReadings {
  let day = days.get(text);
  if (!day) {
    if (days.size === REMEMBERED_DAYS) days.clear();
    day = dayIn(text);
    days.set(text, day);
  }
  return day;
}

function usualTimeIn(text: string): TimeReadings {
  const clock = CLOCK.exec(text);
  if (!clock) return /^\d{8}T/.test(text) ? both(fromIso(text)) : rememberedDay(text);
  const [day, time] = [rememberedDay(clock[1]), sinceMidnight(clock)];
  return [day[0] + time, day[1] + time];
}

/** Reads a time in the given pattern or, failing that, in any usual spelling. A time without a zone is in UTC. */
export function timeIn(cell: Cell, pattern?: string): TimeReadings {
  const declared = pattern === undefined ? Number.NaN : inPattern(String(cell), pattern);
  if (!Number.isNaN(declared)) return both(declared);
  if (typeof cell === 'number' || EPOCH.test(cell)) return pattern ? NO_TIME : both(fromEpoch(cell));
  if (cell.length > LONGEST) return NO_TIME;
  const usual = usualTimeIn(cell);
  if (!Number.isNaN(usual[0]) || !Number.isNaN(usual[1])) return usual;
  return usualTimeIn(
    REWRITES.reduce((text, [spelling, replacement]) => text.replace(spelling, replacement), cell).trim(),
  );
}

/** The pattern of a column whose values are all dates without separators, such as 20240131. */
export function compactPattern(values: readonly Cell[]): string | undefined {
  const isDate = (cell: Cell, pattern: string): boolean =>
    String(cell).length === pattern.length && /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])\d*$/.test(String(cell));
  return ['yyyyMMdd', 'yyyyMMddHH', 'yyyyMMddHHmm', 'yyyyMMddHHmmss'].find(
    (pattern) => values.length > 0 && values.every((cell) => isDate(cell, pattern)),
  );
}
