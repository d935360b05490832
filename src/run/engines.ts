/** Tells the engines what a whole run is, so that they can take the runs of a grid. */
import type { Job } from '../core/engine.js';
import { isOwnCode } from '../core/own-parts.js';
import { type Perform, performer } from '../engines/inline.js';
import { type EngineRequest, type Engines, withRequested } from '../engines/request.js';
import { ownCodesOf } from './execution/learner.js';
import type { RunPlan } from './execution/plan.js';
import { wholeRun } from './execution/table-run.js';

export type { Engines };

export const performJobs: Perform = performer(wholeRun);

async function runsOwnCode({ rows, input }: Job): Promise<boolean> {
  if (rows) return false;
  const { learner, protocol } = input as RunPlan;
  return isOwnCode(protocol.query) || (await ownCodesOf(learner)).length > 0;
}

/** Starts the requested engines, and stops them when `use` is done. */
export function withEngines<T>(request: EngineRequest, use: (engines: Engines) => Promise<T>): Promise<T> {
  return withRequested(request, { perform: performJobs, runsOwnCode }, use);
}
