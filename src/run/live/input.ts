import type { LivePart } from '../../data/formats/live/parts.js';

/** Waits for input and output, in a way that a request to stop or a timer can cut short. */
export class Waiter {
  private wake?: () => void;

  constructor(private readonly stop: AbortSignal) {
    stop.addEventListener('abort', () => this.wake?.());
  }

  /** The promise's value, or undefined if a stop or the time limit comes first. `Promise.race` would leak on every call. */
  until<T>(promise: Promise<T>, milliseconds?: number): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    return new Promise<T | undefined>((resolve, reject) => {
      this.wake = () => resolve(undefined);
      promise.then(resolve, reject);
      if (this.stop.aborted) this.wake();
      else if (milliseconds !== undefined) timer = setTimeout(this.wake, milliseconds);
    }).finally(() => clearTimeout(timer));
  }
}

/** Something that is done at intervals, but only if input has come since it was last done. */
export class Chore {
  private due = Number.POSITIVE_INFINITY;
  private earliest: number;

  constructor(
    private readonly seconds: number,
    private readonly action: () => void | Promise<void>,
  ) {
    this.earliest = performance.now() + 1000 * seconds;
  }

  get millisecondsLeft(): number {
    return Math.max(0, this.due - performance.now());
  }

  noteInput(): void {
    this.due = this.earliest;
  }

  async doIfDue(): Promise<void> {
    if (this.millisecondsLeft > 0) return;
    this.due = Number.POSITIVE_INFINITY;
    await this.action();
    this.earliest = performance.now() + 1000 * this.seconds;
  }
}

/** A timer cannot wait longer than this. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

/** Hands each part to `take`, and does the chores in between, also while no input comes. It ends with the input or on a stop. */
export async function eachPart(
  parts: AsyncIterable<LivePart>,
  take: (part: LivePart) => Promise<void>,
  { chores, waiter, stop }: { chores: Chore[]; waiter: Waiter; stop: AbortSignal },
): Promise<void> {
  const iterator = parts[Symbol.asyncIterator]();
  let next = iterator.next();
  while (!stop.aborted) {
    const step = await waiter.until(next, Math.min(LONGEST_WAIT_MS, ...chores.map((chore) => chore.millisecondsLeft)));
    if (step?.done) return;
    if (step) {
      await take(step.value);
      for (const chore of chores) chore.noteInput();
    }
    for (const chore of chores) await chore.doIfDue();
    if (step && !stop.aborted) next = iterator.next();
  }
}
