import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from '../core/engine.js';
import type { Result, RunResult } from '../core/result.js';
import { Failure } from '../core/support/errors.js';
import { changedSince } from '../plugins/find.js';
import { writeWhole } from '../system/files.js';
import { newResult, readResult, readStoredResult, toolVersion } from './results.js';
import type { RunPlan } from './run-plan.js';

export function runsFolder(out: string): string {
  return join(out, '.runs');
}

/** A result of one run. A damaged file counts as absent. */
export async function readStoredRun(path: string, read = readResult): Promise<Result | undefined> {
  if (!existsSync(path)) return undefined;
  try {
    return await read(path);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** Finished runs, kept for `--resume`. Each file is named by a hash of everything that decides the run's figures. */
export class FinishedRuns {
  private readonly version = toolVersion();

  /** Runs that were `timed` are stored separately, so that `--timed` never reuses a time from a shared machine. */
  constructor(
    private readonly out: string,
    private readonly timed: boolean,
  ) {}

  save(plan: RunPlan, run: RunResult, engine: Engine): void {
    writeWhole(this.pathOf(plan), JSON.stringify(newResult('run', engine, [run])));
  }

  /** A run is done again if its file is damaged, or if the code that its learner loaded has changed. */
  async load(plan: RunPlan): Promise<RunResult | undefined> {
    // It is of this release, and as it was stored it gives the result the name of an unbroken grid's.
    const run = (await readStoredRun(this.pathOf(plan), readStoredResult))?.runs[0];
    return run && !(await changedSince(plan.learner, run.learner)) ? run : undefined;
  }

  pathOf({ table, stream, learner, protocol, tuning }: RunPlan): string {
    const key = JSON.stringify([
      this.version,
      this.timed,
      table.fingerprint,
      table.schema,
      stream,
      learner,
      protocol,
      tuning,
    ]);
    return join(runsFolder(this.out), `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.run`);
  }
}
