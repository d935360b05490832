import { flagWith, quoted } from '../../wording.js';
import type { Extras, Layout, Times } from './block.js';
import { type Cell, isBlank, Placeholders } from './cells.js';
import { RowFault } from './fault.js';
import { dayWithClock, dueTimeIn, timeIn } from './times.js';
import { tokensOfWords, wordHashes } from './words.js';

/** The last time that a Date can hold. */
const LATEST = 8.64e15;
const ISO_SECOND = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ?$/;

const twoDigits = (text: string, at: number): number => 10 * (text.charCodeAt(at) - 48) + text.charCodeAt(at + 1) - 48;

/** Collects the times of a block's rows, or of their labels. */
class TimesBuilder {
  private readonly times: Times;
  private readonly format: string | undefined;
  private readonly missing: Placeholders;
  /** By row: the day or the clock, whichever came first. */
  private readonly halves: Cell[] = [];
  /** The last day that `isoTime` read, as 20240131, and when it starts. */
  private day = Number.NaN;
  private midnight = Number.NaN;

  constructor(
    private readonly layout: Layout,
    private readonly ofLabels: boolean,
    private readonly column: number,
    private readonly clock: number | undefined,
    capacity: number,
  ) {
    this.times = { dayFirst: new Float64Array(capacity), monthFirst: new Float64Array(capacity) };
    this.format = layout.timePatterns.get(column);
    this.missing = new Placeholders(layout.missing, layout.numbers);
  }

  set(row: number, column: number, cell: Cell): void {
    if (column !== this.column && column !== this.clock) return;
    const other = this.halves[row];
    if (this.clock === undefined) this.setTime(row, cell);
    else if (other === undefined) this.halves[row] = cell;
    else this.setTime(row, column === this.clock ? this.joined(other, cell) : this.joined(cell, other));
  }

  finish(rows: number): Times {
    return { dayFirst: this.times.dayFirst.subarray(0, rows), monthFirst: this.times.monthFirst.subarray(0, rows) };
  }

  private joined(day: Cell, clock: Cell): Cell {
    return this.isAbsent(day) || this.isAbsent(clock) ? day : dayWithClock(day, clock, this.format);
  }

  /** pandas writes NaT for a missing time. */
  private isAbsent(cell: Cell): boolean {
    return isBlank(cell) || cell === 'NaT' || this.missing.has(cell);
  }

  private setTime(row: number, cell: Cell): void {
    const { dayFirst, monthFirst } = this.times;
    const iso = this.format === undefined ? this.isoTime(cell) : Number.NaN;
    if (!Number.isNaN(iso)) {
      dayFirst[row] = monthFirst[row] = iso;
      return;
    }
    if (this.ofLabels && this.isAbsent(cell)) {
      dayFirst[row] = monthFirst[row] = Number.POSITIVE_INFINITY;
      return;
    }
    const readings = this.ofLabels ? dueTimeIn(cell, this.format) : timeIn(cell, this.format);
    dayFirst[row] = readings[0];
    monthFirst[row] = readings[1];
    if (!(Math.abs(readings[0]) <= LATEST || Math.abs(readings[1]) <= LATEST)) throw this.notATime(cell);
  }

  /** The commonest spelling, 2024-01-31 09:30:00, without a search among the others. Otherwise NaN. */
  private isoTime(cell: Cell): number {
    if (typeof cell !== 'string' || !ISO_SECOND.test(cell) || this.layout.missing.length > 0) return Number.NaN;
    const day = twoDigits(cell, 0) * 1e6 + twoDigits(cell, 2) * 1e4 + twoDigits(cell, 5) * 100 + twoDigits(cell, 8);
    if (day !== this.day) {
      this.day = day;
      this.midnight = timeIn(cell.slice(0, 10))[0];
    }
    return this.midnight + 1000 * (3600 * twoDigits(cell, 11) + 60 * twoDigits(cell, 14) + twoDigits(cell, 17));
  }

  private notATime(cell: Cell): RowFault {
    const name = this.layout.names[this.column];
    if (this.isAbsent(cell)) return new RowFault('the row has no time.', 'give it one, or remove the row', name);
    const format = this.format === undefined ? '' : ` in the format ${quoted(this.format)}`;
    const never = this.ofLabels ? `; if it means never, ${flagWith('--missing', String(cell))}` : '';
    const remedy = /^\d\d?:\d\d[\d:. APM]*$/i.test(String(cell))
      ? `name the column of the day too, as in ${this.ofLabels ? '--label-time' : '--time'} day,clock; or --time-format H:mm:ss`
      : `correct it, or say how times are written, as in --time-format 'dd/MM/yyyy HH:mm'${never}`;
    return new RowFault(`${quoted(String(cell))} is not a date or time${format}.`, remedy, name);
  }
}

/** Collects the times, ids and words of a block's rows. */
export class ExtrasBuilder {
  private readonly times?: TimesBuilder;
  private readonly labelTimes?: TimesBuilder;
  private readonly ids: string[] = [];
  /** By column and row: the hashes of the words. */
  private readonly words = new Map<number, number[][]>();
  private readonly missing: Placeholders;

  constructor(
    private readonly layout: Layout,
    capacity: number,
  ) {
    this.missing = new Placeholders(layout.missing, layout.numbers);
    for (const column of layout.texts.keys()) this.words.set(column, []);
    const { time, clock, labelTime, labelClock } = layout.extras;
    if (time !== undefined) this.times = new TimesBuilder(layout, false, time, clock, capacity);
    if (labelTime !== undefined) this.labelTimes = new TimesBuilder(layout, true, labelTime, labelClock, capacity);
  }

  /** Takes the cell of a column that holds words, or that is the time, the label time or the id. */
  set(row: number, column: number, cell: Cell): void {
    if (column === this.layout.extras.id) this.ids[row] = Number.isNaN(cell) ? '' : String(cell);
    const words = this.words.size > 0 ? this.words.get(column) : undefined;
    if (words && !isBlank(cell) && !this.missing.has(cell)) {
      words[row] = wordHashes(this.layout.texts.get(column) as string, String(cell));
    }
    this.times?.set(row, column, cell);
    this.labelTimes?.set(row, column, cell);
  }

  finish(rows: number): Extras {
    return {
      ...(this.times && { times: this.times.finish(rows) }),
      ...(this.labelTimes && { labelTimes: this.labelTimes.finish(rows) }),
      ...(this.layout.extras.id !== undefined && { ids: this.ids.slice(0, rows) }),
      ...(this.words.size > 0 && { tokens: tokensOfWords([...this.words.values()], rows) }),
    };
  }
}
