/** Waits for input and output, in a way that a request to stop or a timer can cut short. */

/** A timer cannot wait longer than this. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

/** The promise's value, or undefined if a stop or the time limit comes first. `Promise.race` would leak on every call. */
export function untilStopped<T>(
  promise: Promise<T>,
  stop?: AbortSignal,
  milliseconds?: number,
): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  let giveUp = (): void => {};
  return new Promise<T | undefined>((resolve, reject) => {
    giveUp = () => resolve(undefined);
    promise.then(resolve, reject);
    stop?.addEventListener('abort', giveUp);
    if (stop?.aborted) giveUp();
    else if (milliseconds !== undefined) timer = setTimeout(giveUp, Math.min(LONGEST_WAIT_MS, milliseconds));
  }).finally(() => {
    clearTimeout(timer);
    stop?.removeEventListener('abort', giveUp);
  });
}

/** Something that is done at intervals, but only if input has come since it was last done. */
export class PeriodicAction {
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

/** Hands each part to `take`, and does the actions in between, also while no input comes. */
export async function eachPart<Part>(
  parts: AsyncIterable<Part>,
  take: (part: Part) => Promise<void>,
  actions: PeriodicAction[],
): Promise<void> {
  const iterator = parts[Symbol.asyncIterator]();
  for (let next = iterator.next(); ; ) {
    const step = await untilStopped(next, undefined, Math.min(...actions.map((action) => action.millisecondsLeft)));
    if (step?.done) return;
    if (step) {
      await take(step.value);
      for (const action of actions) action.noteInput();
    }
    for (const action of actions) await action.doIfDue();
    if (step) next = iterator.next();
  }
}
