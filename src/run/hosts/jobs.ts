import type { Job, Reply } from '../../core/engine.js';
import { recordError } from '../../core/support/errors.js';
import { READER_ROUTINES } from '../../data/stream.js';
import { named } from '../../engines/host/host.js';
import { wholeRun } from '../execute.js';
import { HOST } from './host.js';

const ROUTINES = [wholeRun, ...READER_ROUTINES];

/** Runs jobs on this thread, one after another. */
export async function performJobs(jobs: Job[]): Promise<unknown[]> {
  const outputs: unknown[] = [];
  for (const job of jobs) {
    outputs.push(job.rows ? HOST.run(job) : await named(ROUTINES, job.name).run(job.input as never));
  }
  return outputs;
}

/** For the far side of a thread or process boundary, which an error crosses as data. */
export function answerJobs(jobs: Job[]): Promise<Reply> {
  return performJobs(jobs).then(
    (outputs) => ({ outputs }),
    (error: unknown) => ({ error: recordError(error) }),
  );
}
