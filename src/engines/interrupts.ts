// Node delivers a signal between turns of the event loop, and one batch of a slow learner can hold the main thread for
// minutes. `vm` can stop running code on Ctrl-C, so the work that follows each turn is run inside a `vm` call.
import { createContext, Script } from 'node:vm';

let resumeWork = (resume: () => void): void => resume();

/** Lets the event loop turn. Long work on the main thread should follow this call, so that Ctrl-C can stop it. */
export function nextTurn(): Promise<void> {
  return new Promise((resume) => setImmediate(resumeWork, resume));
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
