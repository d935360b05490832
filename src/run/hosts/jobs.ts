import { LEARNERS } from '../../core/learners/registry.js';
import { recordError } from '../../core/support/errors.js';
import { READER_ROUTINES } from '../../data/stream.js';
import type { Job, Reply } from '../../engines/engine.js';
import { wholeRun } from '../execute.js';
import { runTask } from './partition-host.js';

const TASKS = LEARNERS.flatMap((learner) => learner.tasks ?? []);
const ROUTINES = [wholeRun, ...READER_ROUTINES];

function named<T extends { name: string }>(known: readonly T[], name: string): T {
  const found = known.find((item) => item.name === name);
  if (!found) throw new Error(`No task is registered as "${name}".`);
  return found;
}

/** What every host does with the jobs that an engine brings it. */
export async function performJobs(jobs: Job[]): Promise<unknown[]> {
  const outputs: unknown[] = [];
  for (const { name, input, rows } of jobs) {
    outputs.push(
      rows ? runTask(named(TASKS, name), input as never, rows) : await named(ROUTINES, name).run(input as never),
    );
  }
  return outputs;
}

/** For a host on the far side of a thread or process boundary, which an error crosses as data. */
export function answerJobs(jobs: Job[]): Promise<Reply> {
  return performJobs(jobs).then(
    (outputs) => ({ outputs }),
    (error: unknown) => ({ error: recordError(error) }),
  );
}
