/** Tells the engines what a whole run is, so that they can take the runs of a grid. */
import type { Job } from '../core/engine.js';
import { isOwnCode } from '../core/own-parts.js';
import { type Perform, performer } from '../engines/inline.js';
import { type EngineRequest, type Engines, withRequested } from '../engines/request.js';
import { ownCodesOf } from './execution/learner.js';
import { type GridRun, wholeRun } from './grid/whole-run.js';

export type { Engines };

export const performJobs: Perform = performer(wholeRun);

/** Such a run needs the user's files, as does one that writes predictions. */
async function runsOwnCode({ rows, input }: Job): Promise<boolean> {
  if (rows) return false;
  const { learner, protocol, predictions } = input as GridRun;
  return predictions !== undefined || isOwnCode(protocol.query) || (await ownCodesOf(learner)).length > 0;
}

/** Starts the requested engines, and stops them when `use` is done. */
export function withEngines<T>(request: EngineRequest, use: (engines: Engines) => Promise<T>): Promise<T> {
  return withRequested(request, { perform: performJobs, runsOwnCode }, use);
}
