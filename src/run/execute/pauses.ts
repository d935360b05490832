import type { Observer } from '../../core/protocol/evaluate.js';
import { now } from '../../core/support/clock.js';
import { nextTurn } from '../../engines/interrupts.js';

const PAUSE_EVERY_MS = 100;

/** Lets the event loop turn now and then, so that signals and timers need not wait for the end of a run. */
export function withPauses(observer: Observer = {}): Observer {
  let due = now() + PAUSE_EVERY_MS;
  return {
    onSettled: observer.onSettled?.bind(observer),
    betweenBatches(span, moment, evaluation) {
      const pending = observer.betweenBatches?.(span, moment, evaluation);
      if (moment < due && !pending) return undefined;
      due = moment + PAUSE_EVERY_MS;
      return Promise.resolve(pending).then(nextTurn);
    },
  };
}
