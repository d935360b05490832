import { UserError } from '../../../core/support/errors.js';
import { quoted } from '../../wording.js';
import type { ExtraColumns } from '../cells/block.js';
import { checkTimeFormat, checkTimesAreClear, compactFormat } from '../cells/time-formats.js';
import type { ReadOptions } from '../reading.js';
import { columnFinder, nameFinder } from './names.js';
import type { SourceStart } from './row-source.js';
import { Sample } from './sample.js';

const EXTRA_FLAGS: Record<keyof ExtraColumns, string> = {
  time: '--time',
  clock: '--time',
  labelTime: '--label-time',
  labelClock: '--label-time',
  id: '--id',
};
const EXTRAS = Object.keys(EXTRA_FLAGS) as (keyof ExtraColumns)[];

/** Refuses flags that need the time of each row, if there is none, and a format that cannot be meant. */
export function checkTimeFlags({ time, labelTime, timeFormat, sort, labelDeadline }: ReadOptions): void {
  const given = {
    '--label-time': labelTime,
    '--time-format': timeFormat,
    '--sort': sort,
    '--label-deadline': labelDeadline,
  };
  const [flag] = Object.entries(given).find(([, value]) => value) ?? [];
  if (flag && time === undefined) throw new UserError(`${flag} needs the time of each row.`, 'add --time COL');
  if (timeFormat !== undefined) checkTimeFormat(timeFormat);
}

/** The columns that `--time`, `--label-time` and `--id` name. */
export function findExtras(source: SourceStart, names: string[], options: ReadOptions): ExtraColumns {
  checkTimeFlags(options);
  const find = columnFinder(source.name, names);
  const dayAndClock = (text?: string): (string | undefined)[] =>
    text?.split(',').length === 2 && nameFinder(names)(text) === undefined ? text.split(',') : [text];
  const [[time, clock], [labelTime, labelClock]] = [options.time, options.labelTime].map(dayAndClock);
  const texts = { time, clock, labelTime, labelClock, id: options.id };
  const extras: ExtraColumns = {};
  for (const key of EXTRAS) {
    const text = texts[key];
    if (text === undefined) continue;
    extras[key] = find(text, EXTRA_FLAGS[key]);
    checkUsable(source, names, extras[key], EXTRA_FLAGS[key]);
  }
  if (extras.time !== undefined && (options.timeFormat ?? source.timePatterns?.get(extras.time)) === undefined) {
    checkTimesAreClear(source.name, names[extras.time], new Sample(source, options).values(extras.time));
  }
  return extras;
}

/** By column: the format of each time column that has one. */
export function timeFormatsOf(source: SourceStart, extras: ExtraColumns, options: ReadOptions): Map<number, string> {
  const sample = new Sample(source, options);
  const formats = new Map<number, string>();
  for (const column of [extras.time, extras.labelTime].filter((place) => place !== undefined)) {
    // Label times that start empty are expected to be spelled as the times are.
    const values = sample.values(column);
    const examples = values.length > 0 ? values : sample.values(extras.time ?? column);
    const format = source.timePatterns?.get(column) ?? options.timeFormat ?? compactFormat(examples);
    if (format !== undefined) formats.set(column, format);
  }
  return formats;
}

export function checkUsable(source: SourceStart, names: string[], column: number, flag: string): void {
  if (source.declarations?.[column] !== 'unusable') return;
  throw new UserError(
    `${flag}: ${quoted(names[column])} of ${source.name} holds lists or other values that are neither numbers nor text.`,
    'a column with one plain value in each row',
  );
}

/** Refuses an extra column that is already in use as `what`. */
export function checkApart(extras: ExtraColumns, names: string[], used: (number | undefined)[], what: string): void {
  for (const key of EXTRAS) {
    const column = extras[key];
    if (column === undefined || !used.includes(column)) continue;
    throw new UserError(`${EXTRA_FLAGS[key]} names ${quoted(names[column])}, which is ${what}.`, 'another column');
  }
}
