import { asArgument, quoted } from '../../wording.js';
import type { Extras, Layout, Times } from './block.js';
import { type Cell, isBlank, Placeholders } from './cells.js';
import { RowFault } from './fault.js';
import { timeIn } from './times.js';

const emptyTimes = (rows: number): Times => ({ dayFirst: new Float64Array(rows), monthFirst: new Float64Array(rows) });

const firstOf = ({ dayFirst, monthFirst }: Times, rows: number): Times => ({
  dayFirst: dayFirst.subarray(0, rows),
  monthFirst: monthFirst.subarray(0, rows),
});

/** Collects the times and ids of a block's rows. */
export class ExtrasBuilder {
  private readonly times?: Times;
  private readonly labelTimes?: Times;
  private readonly ids: string[] = [];
  private readonly missing: Placeholders;

  constructor(
    private readonly layout: Layout,
    capacity: number,
  ) {
    if (layout.extras.time !== undefined) this.times = emptyTimes(capacity);
    if (layout.extras.labelTime !== undefined) this.labelTimes = emptyTimes(capacity);
    this.missing = new Placeholders(layout.missing, layout.numbers);
  }

  /** Takes the cell of a column that is the time, the label time or the id, or several of them. */
  set(row: number, column: number, cell: Cell): void {
    const { time, labelTime, id } = this.layout.extras;
    if (column === id) this.ids[row] = Number.isNaN(cell) ? '' : String(cell);
    if (column === time && this.times) this.setTime(this.times, row, column, cell);
    if (column !== labelTime || !this.labelTimes) return;
    if (!this.isAbsent(cell)) this.setTime(this.labelTimes, row, column, cell);
    else this.labelTimes.dayFirst[row] = this.labelTimes.monthFirst[row] = Number.POSITIVE_INFINITY;
  }

  finish(rows: number): Extras {
    return {
      ...(this.times && { times: firstOf(this.times, rows) }),
      ...(this.labelTimes && { labelTimes: firstOf(this.labelTimes, rows) }),
      ...(this.layout.extras.id !== undefined && { ids: this.ids.slice(0, rows) }),
    };
  }

  /** pandas writes NaT for a missing time. */
  private isAbsent(cell: Cell): boolean {
    return isBlank(cell) || cell === 'NaT' || this.missing.has(cell);
  }

  private setTime(times: Times, row: number, column: number, cell: Cell): void {
    const readings = timeIn(cell, this.layout.timePatterns.get(column));
    times.dayFirst[row] = readings[0];
    times.monthFirst[row] = readings[1];
    if (!Number.isNaN(readings[0]) || !Number.isNaN(readings[1])) return;
    const name = this.layout.names[column];
    if (this.isAbsent(cell)) throw new RowFault('the row has no time.', 'give it one, or remove the row', name);
    const never = times === this.labelTimes ? `; if it means never, --missing ${asArgument(String(cell))}` : '';
    const remedy = `write times as 2024-01-31T09:30:00Z, or as seconds or milliseconds since 1970${never}`;
    throw new RowFault(`${quoted(String(cell))} is not a date or time.`, remedy, name);
  }
}
