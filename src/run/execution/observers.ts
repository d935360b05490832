/** What watches a run between its batches. */
import type { Observer } from '../../core/protocol/evaluate.js';
import { now } from '../../core/support/clock.js';
import type { Progress } from '../../core/support/feedback.js';
import { spacedTurns } from '../../system/signals.js';

const PROGRESS_EVERY_MS = 100;
const SAVE_EVERY_MS = 5000;
/** By default the work between two saves is at least this many times what the last one took. */
const WORK_PER_SAVE = 50;

function joinPair(first: Observer, second: Observer): Observer {
  const [before, after] = [first.betweenBatches, second.betweenBatches];
  const both: Observer['betweenBatches'] = (span, moment) => {
    const pending = before?.(span, moment);
    // Work that took time may have made the next observer due.
    return pending ? pending.then(() => after?.(span, Number.POSITIVE_INFINITY)) : after?.(span, moment);
  };
  return { onSettled: first.onSettled ?? second.onSettled, betweenBatches: before && after ? both : (before ?? after) };
}

/** One observer that calls all in their order. At most one of them may have `onSettled`. */
export function joinObservers(observers: Observer[]): Observer {
  return observers.reduce(joinPair);
}

/** Lets the event loop turn now and then, so that timers need not wait for the end of a run. */
export function pausingObserver(): Observer {
  const turnIfDue = spacedTurns();
  return { betweenBatches: (_span, moment) => turnIfDue(moment) };
}

/** Calls `save` by elapsed time, so that a short run never does. */
export function savingObserver(save: () => Promise<void>, everySeconds?: number): Observer {
  const nextAfter = (cost: number): number =>
    now() + (everySeconds === undefined ? Math.max(SAVE_EVERY_MS, WORK_PER_SAVE * cost) : 1000 * everySeconds);
  let due = nextAfter(0);
  return {
    betweenBatches(_span, moment) {
      if (moment < due && everySeconds !== 0) return undefined;
      const started = now();
      return save().then(() => {
        due = nextAfter(now() - started);
      });
    },
  };
}

/** Moves the bar now and then. */
export function progressObserver(progress: Progress, everyMilliseconds = PROGRESS_EVERY_MS): Observer {
  let due = 0;
  return {
    betweenBatches({ start, rows }, moment) {
      if (moment < due) return;
      due = moment + everyMilliseconds;
      progress.update(start + rows);
    },
  };
}
