// Node delivers a signal between turns of the event loop, and one batch of a slow learner can hold the main thread for
// minutes. `vm` can stop running code on Ctrl-C, so the work that follows each turn is run inside a `vm` call.
import { createContext, Script } from 'node:vm';
import { now } from '../core/support/clock.js';

const TURN_EVERY_MS = 100;

let resumeWork = (resume: () => void): void => resume();

/** Lets the event loop turn. Long work on the main thread should follow this call, so that Ctrl-C can stop it. */
export function nextTurn(): Promise<void> {
  // Entering `vm` drops a Ctrl-C that has not been delivered. Only the second immediate is sure to come after a delivery.
  return new Promise((resume) => setImmediate(() => setImmediate(resumeWork, resume)));
}

/**
 * For a loop of steps that may be short: the returned function calls `nextTurn` if one is due at `moment`. Turns must be
 * rare, because each costs a thread, and Node can lose a Ctrl-C that comes just as a `vm` call ends.
 */
export function spacedTurns(): (moment?: number) => Promise<void> | undefined {
  let due = 0;
  return (moment = now()) => {
    if (moment < due) return undefined;
    due = moment + TURN_EVERY_MS;
    return nextTurn();
  };
}

/** From now on, Ctrl-C stops the work that follows `nextTurn` wherever it is, and calls `leave`, which must exit. */
export function stopOnInterrupt(leave: () => never): void {
  let script: Script | undefined;
  let context: { work?: () => void };
  resumeWork = (resume) => {
    script ??= new Script('work()');
    context ??= createContext({});
    context.work = () => {
      resume();
      // Runs what awaited the turn now, inside the call. Node has no public name for that.
      (process as { _tickCallback?: () => void })._tickCallback?.();
    };
    try {
      script.runInContext(context, { breakOnSigint: true, displayErrors: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') leave();
      throw error;
    }
  };
}
