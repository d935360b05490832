import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from '../core/engine.js';
import type { RunResult } from '../core/result.js';
import { Failure } from '../core/support/errors.js';
import { changedSince } from '../plugins/find.js';
import { makeFolder, writeWhole } from '../system/files.js';
import { newResult, readResult, toolVersion } from './results.js';
import type { RunPlan } from './run-plan.js';

/** Finished runs, kept for `--resume`. Each file is named by a hash of everything that decides the run's figures. */
export class FinishedRuns {
  private readonly version = toolVersion();

  /** Runs that were `timed` are stored separately, so that `--timed` never reuses a time from a shared machine. */
  constructor(
    private readonly folder: string,
    private readonly timed: boolean,
  ) {
    makeFolder(folder);
  }

  save(plan: RunPlan, run: RunResult, engine: Engine): void {
    writeWhole(this.pathOf(plan), JSON.stringify(newResult('run', engine, [run])));
  }

  /** A run is done again if its file is damaged, or if the code that its learner loaded has changed. */
  async load(plan: RunPlan): Promise<RunResult | undefined> {
    const run = await this.read(this.pathOf(plan));
    return run && !(await changedSince(plan.learner, run.learner)) ? run : undefined;
  }

  private async read(path: string): Promise<RunResult | undefined> {
    if (!existsSync(path)) return undefined;
    try {
      return (await readResult(path)).runs[0];
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  }

  private pathOf({ table, stream, learner, protocol, tuning }: RunPlan): string {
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
    return join(this.folder, `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.run`);
  }
}
