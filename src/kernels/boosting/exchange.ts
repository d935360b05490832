/** Memory that the threads of one fit share. */
export interface ExchangeMemory {
  threads: number;
  /** How many times a thread has reached the barrier. */
  arrivals: SharedArrayBuffer;
  /** Two halves, used in turn, so that a fast thread never overwrites what a slow one still reads. */
  bytes: SharedArrayBuffer;
}

/** After this long at the barrier, a thread gives up on the others. */
const TIMEOUT_MILLISECONDS = 2000;
/** A waiting thread polls for a number of times between these two, and then sleeps. */
const FEWEST_POLLS = 256;
const MOST_POLLS = 65_536;

/** It reuses the bytes of an `earlier` exchange that has ended, because shared memory is slow to be collected. */
export function newExchangeMemory(threads: number, mostBytes: number, earlier?: ExchangeMemory): ExchangeMemory {
  const bytes =
    earlier && earlier.bytes.byteLength >= 2 * mostBytes ? earlier.bytes : new SharedArrayBuffer(4 * mostBytes);
  return { threads, arrivals: new SharedArrayBuffer(4), bytes };
}

/** One thread's end of an exchange, in which each thread computes a part of an array and all get the whole. */
export class Exchange {
  readonly threads: number;
  private readonly arrivals: Int32Array;
  private readonly halves: Uint8Array[];
  private meetings = 0;
  private polls = MOST_POLLS;

  constructor(
    { threads, arrivals, bytes }: ExchangeMemory,
    readonly thread: number,
  ) {
    const half = bytes.byteLength / 2;
    this.threads = threads;
    this.arrivals = new Int32Array(arrivals);
    this.halves = [new Uint8Array(bytes, 0, half), new Uint8Array(bytes, half, half)];
  }

  /** Publishes `array` from `from` up to `to`, and fills in the rest from the others. False if one of them never came. */
  share(array: Uint8Array, from: number, to: number): boolean {
    const shared = this.halves[this.meetings++ % 2];
    shared.set(array.subarray(from, to), from);
    if (!this.meet()) return false;
    if (from > 0) array.set(shared.subarray(0, from));
    if (to < array.length) array.set(shared.subarray(to, array.length), to);
    return true;
  }

  /** Polling is much faster than sleeping while every thread has a core. It is cut down whenever it fails. */
  private meet(): boolean {
    const { arrivals } = this;
    const everyone = this.meetings * this.threads;
    let arrived = Atomics.add(arrivals, 0, 1) + 1;
    if (arrived >= everyone) {
      Atomics.notify(arrivals, 0);
      return true;
    }
    for (let poll = 0; poll < this.polls && arrived < everyone; poll++) arrived = Atomics.load(arrivals, 0);
    this.polls = arrived < everyone ? Math.max(FEWEST_POLLS, this.polls / 2) : Math.min(MOST_POLLS, this.polls * 2);
    for (; arrived < everyone; arrived = Atomics.load(arrivals, 0)) {
      if (Atomics.wait(arrivals, 0, arrived, TIMEOUT_MILLISECONDS) === 'timed-out') return false;
    }
    return true;
  }
}
