import { mixedDates, orderFault, type TimeNames, unclearDate } from '../../table/building/time-order.js';
import type { DateOrder, Extras, Times } from '../../table/cells/block.js';
import { type Fault, faultAt } from '../../table/cells/fault.js';

/** Checks the times of a live stream row by row. Unlike a file's reader, it cannot look ahead to tell day from month. */
export class TimeWatch {
  /** Undefined until a date has shown it. */
  order?: DateOrder;
  private previous = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly source: string,
    private readonly names: TimeNames,
  ) {}

  /** Takes the order of day and month from the first date that allows only one. */
  learn({ times, labelTimes }: Extras, row: number): void {
    if (this.order) return;
    for (const readings of [times, labelTimes]) {
      if (Number.isNaN(readings?.dayFirst[row])) this.order ??= 'monthFirst';
      if (Number.isNaN(readings?.monthFirst[row])) this.order ??= 'dayFirst';
    }
  }

  /** Why the row cannot be used, if so. An unclear date throws, since the rows after it would be as unclear. */
  check(block: Extras, row: number, line: number): Fault | undefined {
    this.learn(block, row);
    const time = this.read(block.times as Times, row, line, this.names.time);
    const labelTime = block.labelTimes ? this.read(block.labelTimes, row, line, this.names.labelTime) : time;
    if (Number.isNaN(time + labelTime)) return mixedDates(Number.isNaN(time) ? this.names.time : this.names.labelTime);
    const fault = orderFault(this.previous, time, labelTime, this.names);
    if (!fault) this.previous = time;
    return fault;
  }

  private read(times: Times, row: number, line: number, column: string | undefined): number {
    if (this.order) return times[this.order][row];
    const { dayFirst, monthFirst } = times;
    if (dayFirst[row] === monthFirst[row]) return dayFirst[row];
    throw faultAt(`${this.source}, line ${line}`, unclearDate(dayFirst[row], monthFirst[row], column));
  }
}
