import type { Job, RowSpan } from '../../core/engine.js';
import type { LearnerDefinition } from '../../core/learners/definition.js';
import { LEARNERS } from '../../core/learners/registry.js';
import type { Task } from '../../core/task.js';
import { runTask } from './partitions.js';
import { runPass } from './passes.js';

type Resident = Record<string, (input: unknown) => unknown>;
type Catalogue = readonly Pick<LearnerDefinition, 'tasks' | 'residents'>[];

export function named<T extends { name: string }>(known: readonly T[], name: string): T {
  const found = known.find((item) => item.name === name);
  if (!found) throw new Error(`No task is registered as "${name}".`);
  return found;
}

/** Runs a job that has `rows` on this thread. */
export function runJob(task: Task<never, unknown>, job: Job): unknown {
  return job.share ? runPass(task, job as Required<Job>) : runTask(task, job.input as never, job.rows as RowSpan);
}

/** Runs the tasks of partitions, and creates residents, on whichever thread or executor it is. */
export class Host {
  private readonly tasks: Task<never, unknown>[];

  constructor(private readonly learners: Catalogue) {
    this.tasks = learners.flatMap((learner) => learner.tasks ?? []);
  }

  /** Runs a job that has `rows`. */
  run(job: Job): unknown {
    return runJob(named(this.tasks, job.name), job);
  }

  createResident(kind: string, setup: unknown): Resident {
    const kinds = this.learners.flatMap((learner) => learner.residents ?? []);
    return named(kinds, kind).create(setup as never) as Resident;
  }
}

/** This thread's host, which knows the tasks and residents of every built-in learner. */
export const HOST: Host = new Host(LEARNERS);
