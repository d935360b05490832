import type { Routine } from '../core/engine.js';
import type { Learner } from '../core/learner.js';
import type { RunResult } from '../core/result.js';
import type { PartitionedBatch } from '../core/task.js';
import type { RunPlan } from '../store/run-plan.js';
import { withLearner } from './execute/learner.js';
import { type Execution, Pass } from './execute/pass.js';
import { tunedRun } from './execute/tune.js';

export { withLearner };

/** Runs the plan's learner on its stream. */
export async function executePlan(
  plan: RunPlan,
  learner: Learner<PartitionedBatch>,
  execution?: Execution,
): Promise<RunResult> {
  const pass = new Pass(plan, learner, execution);
  try {
    return await pass.finish();
  } finally {
    pass.close();
  }
}

/** Runs a plan from the start, with a learner that it creates. */
export function performRun(plan: RunPlan, execution: Execution = {}): Promise<RunResult> {
  if (plan.protocol.tune !== undefined) return tunedRun(plan, execution);
  return withLearner(plan, undefined, (learner) => executePlan(plan, learner, execution), execution.engine);
}

/** One whole run of a grid, on whichever thread or executor gets it. */
export const wholeRun: Routine<RunPlan, RunResult> = { name: 'run', run: (plan) => performRun(plan) };
