import type { DateOrder } from '../../table/cells/block.js';

const HOUR_MS = 3_600_000;
/** A leap is over an hour long, and this many times the longest of the recent steps. */
const LEAP_STEPS = 20;
/** How fast the longest step is forgotten, for each row that moves the clock. */
const STEP_DECAY = 0.9;
/** A leap of more than a long weekend is believed only when this many rows in a row have made it. */
const LONGEST_TRUSTED_MS = 4 * 24 * HOUR_MS;
const CONFIRMING_ROWS = 3;
/** A leap was false if this many rows in a row then fall into the time that it passed over. */
const REFUTING_ROWS = 10;

/** Times are in milliseconds. */
export interface ClockState {
  /** Which of day and month comes first, once a date has shown it. */
  order?: DateOrder;
  /** The latest of the rows' times that is believed. Absent before the first row. */
  latest?: number;
  /** The clock reads `latest` plus this. It is 0 unless the clock has made a false leap. */
  lead: number;
  /** The longest of the recent steps. */
  step: number;
  /** Where the last leap started and ended. The first row counts as one from nowhere. */
  leap?: { from?: number; to: number };
  /** How many rows in a row have been far ahead, and how many inside the last leap. */
  ahead: number;
  inside: number;
}

/**
 * Turns the rows' own times into a time that never falls. While rows are in order it is their own. A late row gets the
 * clock's time, and so does a row that is suddenly far in the future, unless the next rows follow it.
 */
export class Clock {
  /** Its fields are replaced, and never changed within. */
  readonly state: ClockState;

  constructor(state: ClockState = { lead: 0, step: 0, ahead: 0, inside: 0 }) {
    this.state = { ...state };
  }

  /** The clock's time at a row with this time. */
  tick(time: number): number {
    const { state } = this;
    if (state.latest === undefined) {
      state.latest = time;
      state.leap = { to: time };
    } else if (time > state.latest) this.advance(time, state.latest);
    else this.stay(time, state.latest);
    return state.latest + state.lead;
  }

  private advance(time: number, latest: number): void {
    const { state } = this;
    const gap = time - latest;
    const isLeap = gap > Math.max(HOUR_MS, LEAP_STEPS * state.step);
    state.inside = 0;
    if (isLeap && gap > LONGEST_TRUSTED_MS && state.step > 0 && ++state.ahead < CONFIRMING_ROWS) return;
    if (isLeap) {
      state.leap = { from: latest, to: time };
      state.lead = Math.max(0, state.lead - gap);
    }
    state.ahead = 0;
    state.step = Math.max(gap, STEP_DECAY * state.step);
    state.latest = time;
  }

  /** A replay never has rows inside a leap, so it cannot move the clock. After a false leap the clock goes on from there. */
  private stay(time: number, latest: number): void {
    const { state } = this;
    const { from = Number.NEGATIVE_INFINITY, to = Number.NEGATIVE_INFINITY } = state.leap ?? {};
    state.ahead = 0;
    state.inside = time > from && time < to - HOUR_MS ? state.inside + 1 : 0;
    if (state.inside < REFUTING_ROWS) return;
    Object.assign(state, { latest: time, lead: state.lead + latest - time, step: 0, leap: undefined, inside: 0 });
  }
}
