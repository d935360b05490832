import type { Fault } from '../cells/fault.js';
import type { Columns } from '../columns/columns.js';

/** Such as 2024-01-31T09:30:00Z. */
export const timeText = (time: number): string => new Date(time).toISOString().replace('.000Z', 'Z');

/** The names of the time column and of the label time column. */
export interface TimeNames {
  time: string;
  labelTime?: string;
}

/** Undefined without a time column. */
export function timeNamesOf({ names, extras: { time, labelTime } }: Columns): TimeNames | undefined {
  return time === undefined ? undefined : { time: names[time], labelTime: names[labelTime ?? -1] };
}

/** What is wrong with a row's times, given the time of the row before. */
export function orderFault(previous: number, time: number, labelTime: number, names: TimeNames): Fault | undefined {
  if (time < previous) {
    return {
      column: names.time,
      message: `the row is out of order: ${timeText(time)} follows ${timeText(previous)}.`,
      remedy: 'add --sort; local times need their zone where clocks go back',
    };
  }
  if (labelTime >= time) return undefined;
  return {
    column: names.labelTime,
    message: `the label comes before its row: at ${timeText(labelTime)}, for a row at ${timeText(time)}.`,
    remedy: 'correct the time, or leave it empty if the label never came',
  };
}

export function unclearDate(dayFirst: number, monthFirst: number, column: string | undefined): Fault {
  const [one, other] = [dayFirst, monthFirst].map((time) => timeText(time).slice(0, 10));
  return {
    column,
    message: `the day and month could be either way round: the date is ${one} or ${other}, and no other date shows which.`,
    remedy: '--time-format dd/MM/yyyy, or --time-format MM/dd/yyyy',
  };
}

export function mixedDates(column: string | undefined): Fault {
  return {
    column,
    message: 'this date has its day and month the other way round from an earlier one.',
    remedy: 'write dates with the year first, as in 2024-01-31',
  };
}
