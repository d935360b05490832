/** Jobs on the calling thread. A worker thread and a Spark executor do theirs in the same way. */
import type { Engine, Job, Reply, Routine } from '../core/engine.js';
import { recordError } from '../core/support/errors.js';
import { READER_ROUTINES } from '../data/stream.js';
import { HOST, named } from './host/host.js';

/** Runs jobs on this thread, one after another. */
export type Perform = (jobs: Job[]) => Promise<unknown[]>;

/** Performs the tasks of the built-in learners, the routines of the readers, and `routines`. */
export function performer(...routines: Routine<never, unknown>[]): Perform {
  const known = [...routines, ...READER_ROUTINES];
  return async (jobs) => {
    const outputs: unknown[] = [];
    for (const job of jobs) {
      outputs.push(job.rows ? HOST.run(job) : await named(known, job.name).run(job.input as never));
    }
    return outputs;
  };
}

/** For the far side of a thread or process boundary, which an error crosses as data. */
export function replyOf(outcome: Promise<unknown[]>): Promise<Reply> {
  return outcome.then(
    (outputs) => ({ outputs }),
    (error: unknown) => ({ error: recordError(error) }),
  );
}

export function inlineEngine(perform: Perform = performer()): Engine {
  return {
    name: 'threads',
    workers: 1,
    smallestBatch: Number.POSITIVE_INFINITY,
    run: (jobs) => perform(jobs),
    close: async () => {},
  };
}
