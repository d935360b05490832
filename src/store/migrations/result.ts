import { FIGURES } from '../../core/metrics/registry.js';
import type { Result } from '../../core/result.js';
import { withImpliedOptions, withImpliedSettings } from './options.js';

/** A stored result with the earlier value of each setting that it lacks, and null for each metric that it lacks. */
export function completedResult(stored: Result): Result {
  const absent = Object.fromEntries(Object.keys(FIGURES).map((field) => [field, null]));
  const runs = stored.runs.map((run) => ({
    ...run,
    learner: { ...run.learner, options: withImpliedOptions(run.learner) },
    protocol: withImpliedSettings(run.protocol),
    summary: { ...absent, ...run.summary },
  }));
  return { ...stored, runs };
}
