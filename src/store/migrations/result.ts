import { FIGURES } from '../../core/metrics/registry.js';
import type { Result } from '../../core/result.js';
import { withEarlierSettings } from '../../core/settings/protocol.js';

/** A stored result with the earlier value of each setting that it lacks, and null for each metric that it lacks. */
export function completedResult(stored: Result): Result {
  const absent = Object.fromEntries(Object.keys(FIGURES).map((field) => [field, null]));
  const runs = stored.runs.map((run) => ({
    ...run,
    protocol: withEarlierSettings(run.protocol),
    summary: { ...absent, ...run.summary },
  }));
  return { ...stored, runs };
}
