/** Which result a run of a joined report came from. */
import type { Environment, Result, RunResult } from '../../core/result.js';

/** The runs of one result share one such object. */
export type Origin = Pick<Environment, 'version' | 'date'> & { runs: number };

/** Without `environment` in a result that was not joined. */
type JoinedRun = RunResult & { environment?: Origin };

export function runsWithOrigin({ runs, environment: { version, date } }: Result): RunResult[] {
  const environment = { version, date, runs: runs.length };
  return runs.map((run): JoinedRun => ({ ...run, environment }));
}

export function originOf({ environment }: JoinedRun): Origin | undefined {
  return environment;
}

/** The runs of each result. */
export function byOrigin(runs: readonly RunResult[]): RunResult[][] {
  const groups = new Map<Origin | undefined, RunResult[]>(runs.map((run) => [originOf(run), []]));
  for (const run of runs) groups.get(originOf(run))?.push(run);
  return [...groups.values()];
}

export function timeOf(run: RunResult): number {
  return Date.parse(originOf(run)?.date ?? '') || 0;
}

/** Of equally new runs, the last. */
export function newest(runs: readonly RunResult[]): RunResult {
  return runs.reduce((latest, run) => (timeOf(run) >= timeOf(latest) ? run : latest));
}
