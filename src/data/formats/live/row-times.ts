import { mixedDates, type TimeNames, unclearDate } from '../../table/building/time-order.js';
import type { Extras, Times } from '../../table/cells/block.js';
import { type Fault, faultAt } from '../../table/cells/fault.js';
import { quoted } from '../../wording.js';
import { Clock, type ClockState } from './clock.js';
import type { LivePart } from './parts.js';

export type PartTimes = Required<Pick<LivePart, 'times' | 'ownTimes'>> & Pick<LivePart, 'labelTimes'>;

/** Takes the order of day and month from the first date that allows only one. */
export function learnOrder(state: Pick<ClockState, 'order'>, { times, labelTimes }: Extras, row: number): void {
  if (state.order) return;
  for (const readings of [times, labelTimes]) {
    if (Number.isNaN(readings?.dayFirst[row])) state.order ??= 'monthFirst';
    if (Number.isNaN(readings?.monthFirst[row])) state.order ??= 'dayFirst';
  }
}

/** Reads the times of a live stream row by row. Unlike a file's reader, it cannot look ahead to tell day from month. */
export class RowTimes {
  readonly clock: Clock;
  private readonly notices: Record<'late' | 'ahead' | 'label', string>;

  constructor(
    private readonly source: string,
    private readonly names: TimeNames,
    private readonly notice: (text: string) => void,
    state?: ClockState,
  ) {
    this.clock = new Clock(state);
    const [time, labelTime] = [names.time, names.labelTime ?? ''].map(quoted);
    this.notices = {
      late: `Some rows are out of order by ${time}. They are predicted, and count as arriving with the rows before them.`,
      ahead: `Some rows are far in the future by ${time}. They are predicted, and move the clock only if the next rows follow.`,
      label: `Some labels come before their rows by ${labelTime}. They are due with their rows.`,
    };
  }

  /**
   * Writes the times of a block's `row` to place `at` of a part, or says why the row cannot be used. An unclear date
   * throws, since the rows after it would be as unclear.
   */
  take(block: Extras, row: number, line: number, part: PartTimes, at: number): Fault | undefined {
    const { clock, names, notices } = this;
    learnOrder(clock.state, block, row);
    const time = this.read(block.times as Times, row, line, names.time);
    const labelTime = block.labelTimes ? this.read(block.labelTimes, row, line, names.labelTime) : time;
    if (Number.isNaN(time + labelTime)) return mixedDates(Number.isNaN(time) ? names.time : names.labelTime);
    const now = clock.tick(time);
    const latest = clock.state.latest as number;
    if (time !== latest) this.notice(time < latest ? notices.late : notices.ahead);
    if (labelTime < time) this.notice(notices.label);
    part.ownTimes[at] = time;
    part.times[at] = now;
    // A label keeps its delay. If it is before its row, it is the row's time that is wrong.
    const shift = labelTime >= time ? now - time : clock.state.lead;
    if (part.labelTimes) part.labelTimes[at] = Math.max(now, labelTime + shift);
    return undefined;
  }

  private read(times: Times, row: number, line: number, column: string | undefined): number {
    const { order } = this.clock.state;
    if (order) return times[order][row];
    const { dayFirst, monthFirst } = times;
    if (dayFirst[row] === monthFirst[row]) return dayFirst[row];
    throw faultAt(`${this.source}, line ${line}`, unclearDate(dayFirst[row], monthFirst[row], column));
  }
}
