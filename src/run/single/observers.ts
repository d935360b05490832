/** What watches a run between its batches. */
import type { Evaluation, Observer } from '../../core/protocol/evaluate.js';
import { now } from '../../core/support/clock.js';
import type { Progress } from '../../core/support/feedback.js';

const PROGRESS_EVERY_MS = 100;
const SAVE_EVERY_MS = 5000;
/** By default the work between two saves is at least this many times what the last one took. */
const WORK_PER_SAVE = 50;

type BetweenBatches = NonNullable<Observer['betweenBatches']>;

/** Calls `save` by elapsed time, so that a short run never does. */
export function savingObserver(save: (evaluation: Evaluation) => Promise<void>, everySeconds?: number): BetweenBatches {
  const nextAfter = (cost: number): number =>
    now() + (everySeconds === undefined ? Math.max(SAVE_EVERY_MS, WORK_PER_SAVE * cost) : 1000 * everySeconds);
  let due = nextAfter(0);
  return (_span, moment, evaluation) => {
    if (moment < due && everySeconds !== 0) return undefined;
    const started = now();
    return save(evaluation).then(() => {
      due = nextAfter(now() - started);
    });
  };
}

/** Moves the bar now and then, and after every save. */
export function progressObserver(progress: Progress, saving?: BetweenBatches): BetweenBatches {
  let due = 0;
  return (span, moment, evaluation) => {
    const saved = saving?.(span, moment, evaluation);
    if (!saved && moment < due) return undefined;
    due = moment + PROGRESS_EVERY_MS;
    const update = (): void => progress.update(span.start + span.rows);
    return saved ? saved.then(update) : update();
  };
}
