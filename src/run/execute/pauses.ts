import type { Observer } from '../../core/protocol/evaluate.js';
import { spacedTurns } from '../../system/signals.js';

/** Lets the event loop turn now and then, so that signals and timers need not wait for the end of a run. */
export function withPauses(observer: Observer = {}): Observer {
  const turnIfDue = spacedTurns();
  return {
    onSettled: observer.onSettled?.bind(observer),
    betweenBatches(span, moment, evaluation) {
      const pending = observer.betweenBatches?.(span, moment, evaluation);
      return pending ? pending.then(() => turnIfDue(moment)) : turnIfDue(moment);
    },
  };
}
