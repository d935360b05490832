import type { Engine, Job } from '../core/engine.js';

/** Runs jobs one after another on the calling thread. */
export function inlineEngine(perform: (jobs: Job[]) => Promise<unknown[]>): Engine {
  return {
    name: 'threads',
    workers: 1,
    smallestBatch: Number.POSITIVE_INFINITY,
    run: (jobs) => perform(jobs),
    close: async () => {},
  };
}
