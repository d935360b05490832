import { renameSync, rmSync } from 'node:fs';
import type { UserError } from '../../../core/support/errors.js';
import { quoted } from '../../wording.js';
import { DATE_ORDERS, type DateOrder, type PlacedBlock, type Times } from '../cells/block.js';
import { faultAt } from '../cells/fault.js';
import type { ReadOptions } from '../reading.js';
import { labelTimeFile, type Table, timeFile } from '../table.js';
import { appendTo } from '../write.js';
import { mixedDates, orderFault, type TimeNames, unclearDate } from './time-order.js';

/** In milliseconds, a day in 1973. Numbers that give earlier times may not count from 1970 at all. */
const EARLY = 1e11;

/** One way to read the dates that no row has ruled out. */
interface Candidate {
  order: DateOrder;
  previous: number;
  /** The first row that is out of order if this way is the right one. */
  error?: UserError;
}

/**
 * Checks and stores the times of a table's rows. The row that tells 01/02 from 02/01 can come at any point, so both
 * readings are stored until one is ruled out.
 */
export class TimeColumns {
  private candidates: Candidate[] = DATE_ORDERS.map((order) => ({ order, previous: Number.NEGATIVE_INFINITY }));
  /** The error for the first ambiguous date, thrown only if no later date settles the order. */
  private unclear?: UserError;
  private first?: number;
  private last = 0;
  private hasLabelTime = false;

  constructor(
    private readonly table: Pick<Table, 'folder'>,
    private readonly names: TimeNames,
    private readonly options: ReadOptions,
  ) {}

  /** Whether the day or the month comes first, once a date has shown it. */
  private get order(): DateOrder | undefined {
    return this.candidates.length === 1 ? this.candidates[0].order : undefined;
  }

  add(block: PlacedBlock): void {
    const { times, labelTimes } = block;
    if (!times) return;
    this.narrow(block, times, this.names.time);
    if (labelTimes) this.narrow(block, labelTimes, this.names.labelTime);
    for (const candidate of this.candidates) {
      const { order } = candidate;
      this.check(candidate, block, times[order], labelTimes?.[order]);
      appendTo(`${timeFile(this.table)}.${order}`, times[order]);
      if (labelTimes) appendTo(`${labelTimeFile(this.table)}.${order}`, labelTimes[order]);
    }
    const [{ order, error }] = this.candidates;
    if (error && (this.order || !this.unclear)) throw error;
    this.first ??= times[order][0];
    this.last = times[order].at(-1) ?? this.last;
    this.hasLabelTime ||= labelTimes?.[order].some(Number.isFinite) ?? false;
  }

  /** Leaves the time files in the table's folder, and returns the notices. */
  finish(): string[] {
    if (this.first === undefined) return [];
    if (!this.order && this.unclear) throw this.unclear;
    const [{ order }] = this.candidates;
    for (const file of this.names.labelTime === undefined ? [timeFile] : [timeFile, labelTimeFile]) {
      renameSync(`${file(this.table)}.${order}`, file(this.table));
      for (const other of DATE_ORDERS) rmSync(`${file(this.table)}.${other}`, { force: true });
    }
    const { labelTime } = this.names;
    const notices =
      labelTime === undefined || this.hasLabelTime || this.options.isWarmup || this.options.labelDeadline
        ? []
        : [`No row has a time in ${quoted(labelTime)}, so no label ever arrives. Check the name after --label-time.`];
    if (this.first < 0 || this.last >= EARLY || this.options.timeFormat !== undefined) return notices;
    return [
      ...notices,
      `The numbers in ${quoted(this.names.time)} are read as seconds. For another unit, add --time-format.`,
    ];
  }

  private narrow(block: PlacedBlock, times: Times, column: string | undefined): void {
    const { dayFirst, monthFirst } = times;
    for (let row = 0; row < dayFirst.length; row++) {
      if (dayFirst[row] === monthFirst[row]) continue;
      if (Number.isNaN(dayFirst[row] + monthFirst[row])) {
        this.candidates = this.candidates.filter(({ order }) => !Number.isNaN(times[order][row]));
        if (this.candidates.length === 0) throw faultAt(block.placeOf(row), mixedDates(column));
      } else this.unclear ??= faultAt(block.placeOf(row), unclearDate(dayFirst[row], monthFirst[row], column));
    }
  }

  private check(candidate: Candidate, block: PlacedBlock, times: Float64Array, labelTimes?: Float64Array): void {
    for (let row = 0; row < times.length && !candidate.error; row++) {
      const fault = orderFault(candidate.previous, times[row], labelTimes?.[row] ?? times[row], this.names);
      if (fault) candidate.error = faultAt(block.placeOf(row), fault);
      if (!this.options.sort) candidate.previous = times[row];
    }
  }
}
