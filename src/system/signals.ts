/**
 * Node calls a signal's listener only between turns of the event loop, and one batch can hold the main thread for
 * minutes. So no signal has a listener: the system ends the process at once, and the next run sweeps its leftovers.
 */
import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { now } from '../core/support/clock.js';

const STOPS = ['SIGHUP', 'SIGINT', 'SIGTERM'] as const;
const TURN_EVERY_MS = 100;

function exitBy(signal: NodeJS.Signals): never {
  process.exit(128 + constants.signals[signal]);
}

/** The first process of a container is the exception, as Linux drops every signal that it has no listener for. */
export function obeySignals(): void {
  if (process.pid === 1) for (const signal of STOPS) process.on(signal, exitBy);
}

/** For a command that stops in good order. The first signal aborts the returned one, and a second ends the process. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  function stop(signal: NodeJS.Signals): void {
    if (stopping.signal.aborted) exitBy(signal);
    stopping.abort();
    // A second signal that is waiting already would be lost with the listeners, so they stay for this turn.
    void setImmediate().then(() => {
      obeySignals();
      for (const name of STOPS) process.off(name, stop);
    });
  }
  for (const signal of STOPS) process.on(signal, stop).off(signal, exitBy);
  return stopping.signal;
}

/** For a long loop: the returned function lets the event loop turn if that is due at `moment`, so that timers run. */
export function spacedTurns(): (moment?: number) => Promise<void> | undefined {
  let due = 0;
  return (moment = now()) => {
    if (moment < due) return undefined;
    due = moment + TURN_EVERY_MS;
    return setImmediate();
  };
}
