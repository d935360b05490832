/** The one pipeline: expand a request into cells, plan and run each, and gather the result. */
import { join } from 'node:path';
import type { Result } from '../../core/result.js';
import { type Feedback, SILENT } from '../../core/support/feedback.js';
import type { EngineRequest } from '../../engines/request.js';
import { FinishedRuns } from '../../store/finished-runs.js';
import { newResult } from '../../store/results.js';
import { checkOutFolder } from '../../system/outputs.js';
import { withEngines } from '../engines.js';
import type { RunFiles } from '../single/observed-run.js';
import { describeCell, expandGrid } from './expand.js';
import type { Cell, GridRequest } from './request.js';
import { GridRunner, throwIfAllFailed } from './runner.js';

/** How a grid is run. None of it changes a figure other than time. */
export interface GridExecution {
  engine?: EngineRequest;
  /** Finished runs are kept in this folder's `.runs`. Without it, they are not kept. */
  out?: string;
  /** Skip the runs that are already stored there. */
  resume?: boolean;
  /** Never download. */
  offline?: boolean;
  /** For a grid of one run. */
  files?: RunFiles;
}

/** Runs that fail are listed under `failures`. It throws if all fail. */
export async function runCells(
  cells: Cell[],
  { command = 'compare', config, timed = false, view }: Pick<GridRequest, 'command' | 'config' | 'timed' | 'view'>,
  { engine = {}, out, ...options }: GridExecution,
  feedback: Feedback,
): Promise<Result> {
  if (out !== undefined) checkOutFolder(out);
  const store = out === undefined ? undefined : new FinishedRuns(join(out, '.runs'), timed);
  return withEngines(engine, async (engines) => {
    const outcomes = await new GridRunner(cells, engines, feedback, { ...options, timed, store }).run();
    throwIfAllFailed(outcomes);
    const runs = outcomes.flatMap((outcome) => ('run' in outcome ? outcome.run : []));
    const failures = outcomes.flatMap((outcome, at) =>
      'error' in outcome ? { run: describeCell(cells[at]), ...outcome } : [],
    );
    return { ...newResult(command, engines.compute, runs), config, failures, view };
  });
}

/** Runs a whole grid. It throws if the request is wrong. */
export async function runGrid(
  request: GridRequest,
  execution: GridExecution = {},
  feedback: Feedback = SILENT,
): Promise<Result> {
  return runCells(await expandGrid(request, feedback), request, execution, feedback);
}
