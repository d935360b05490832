/** The one pipeline: expand a request into cells, plan and run each, and gather the result. */
import type { Result } from '../../core/result.js';
import { groupBy } from '../../core/support/collections.js';
import { type Feedback, SILENT } from '../../core/support/feedback.js';
import type { EngineRequest } from '../../engines/request.js';
import { FinishedRuns } from '../../store/finished-runs.js';
import { PredictionFolder } from '../../store/predictions/folder.js';
import { newResult } from '../../store/results.js';
import { type GridHeading, GridLog } from '../../store/unfinished-grids.js';
import { shortHash } from '../../system/leftovers.js';
import { checkOutFolder } from '../../system/outputs.js';
import { withEngines } from '../engines.js';
import { outputsBeside } from '../inputs.js';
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
  /** The folder for a file of each run's predictions. */
  predictions?: string;
  /** Lets an output replace a file of another kind. */
  force?: boolean;
  /** Never download. */
  offline?: boolean;
  /** For a grid of one run. */
  files?: RunFiles;
}

type Grid = Pick<GridRequest, 'command' | 'config' | 'timed' | 'view'>;

function predictionFolder(
  cells: Cell[],
  { config }: Grid,
  { predictions, force }: GridExecution,
): PredictionFolder | undefined {
  if (predictions === undefined) return undefined;
  const unique = <T>(items: T[]): T[] => groupBy(items, (item) => item).map(([first]) => first);
  const [streams, learners] = [
    unique(cells.map(({ stream }) => stream)),
    unique(cells.map(({ learner }) => learner.record)),
  ];
  const folder = new PredictionFolder(predictions);
  folder.prepare(outputsBeside({ streams, learners, files: [config] }, force));
  return folder;
}

function loggedRun(cell: Cell): GridHeading['runs'][number] {
  const { stream, learner, protocol, pinned } = cell;
  const id = shortHash([stream, { ...learner.record, hash: undefined }, protocol]);
  return { id, description: describeCell(cell), pinned };
}

/** Runs that fail are listed under `failures`. It throws if all fail. */
export async function runCells(
  cells: Cell[],
  grid: Grid,
  execution: GridExecution,
  feedback: Feedback,
): Promise<Result> {
  const { command = 'compare', config, timed = false, view } = grid;
  const { engine = {}, out, resume, offline, files } = execution;
  if (out !== undefined) checkOutFolder(out);
  const predictions = predictionFolder(cells, grid, execution);
  const store = out === undefined ? undefined : new FinishedRuns(out, timed);
  const log = out === undefined ? undefined : new GridLog(out, { command, config, view, runs: cells.map(loggedRun) });
  return withEngines(engine, async (engines) => {
    const options = { resume, offline, files, timed, store, log, predictions };
    const outcomes = await new GridRunner(cells, engines, feedback, options).run();
    log?.end();
    throwIfAllFailed(outcomes);
    const described = outcomes.map((outcome, at) => ({ ...outcome, description: describeCell(cells[at]) }));
    const finished = described.flatMap((one) => ('run' in one ? one : []));
    const failures = described.flatMap((one) => ('error' in one ? { run: one.description, error: one.error } : []));
    predictions?.writeIndex(finished);
    const runs = finished.map(({ run }) => run);
    return { ...newResult(command, engines.compute, runs), config, failures, view };
  });
}

/** The cells that `--resume` would still run. */
export function remainingCells(cells: Cell[], { timed = false }: Grid, execution: GridExecution): Promise<Cell[]> {
  const { engine = {}, out = '.', predictions: folder } = execution;
  const predictions = folder === undefined ? undefined : new PredictionFolder(folder);
  const options = { resume: true, offline: true, store: new FinishedRuns(out, timed), predictions };
  return withEngines({ workers: engine.workers }, (engines) =>
    new GridRunner(cells, engines, SILENT, options).remaining(),
  );
}

/** Runs a whole grid. It throws if the request is wrong. */
export async function runGrid(
  request: GridRequest,
  execution: GridExecution = {},
  feedback: Feedback = SILENT,
): Promise<Result> {
  return runCells(await expandGrid(request, feedback), request, execution, feedback);
}
