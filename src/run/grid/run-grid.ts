import { join } from 'node:path';
import type { Result } from '../../core/result.js';
import { type Feedback, SILENT } from '../../core/support/feedback.js';
import { newResult } from '../../store/results.js';
import { type EngineRequest, withEngines } from '../hosts/engines.js';
import { describeCell, expandGrid } from './expand.js';
import type { GridRequest } from './request.js';
import { GridRunner, throwIfAllFailed } from './runner.js';
import { RunStore } from './store.js';

/** How a grid is run. None of it changes a figure other than time. */
export interface GridExecution {
  engine?: EngineRequest;
  /** Finished runs are kept in this folder's `.runs`. Without it, nothing is written. */
  out?: string;
  /** Do only the runs that are not kept there. */
  resume?: boolean;
}

/** Runs a whole grid. Runs that fail are listed under `failures`; it throws if the request is wrong or all fail. */
export async function runGrid(
  request: GridRequest,
  { engine = {}, out, resume }: GridExecution = {},
  feedback: Feedback = SILENT,
): Promise<Result> {
  const { command = 'compare', timed = false, view } = request;
  const cells = await expandGrid(request);
  const store = out === undefined ? undefined : new RunStore(join(out, '.runs'), timed);
  return withEngines(engine, async (engines) => {
    const outcomes = await new GridRunner(cells, engines, feedback, { timed, store, resume }).run();
    throwIfAllFailed(outcomes);
    const runs = outcomes.flatMap((outcome) => ('run' in outcome ? outcome.run : []));
    const failures = outcomes.flatMap((outcome, at) =>
      'error' in outcome ? { run: describeCell(cells[at]), ...outcome } : [],
    );
    return { ...newResult(command, engines.compute, runs), failures, view };
  });
}
