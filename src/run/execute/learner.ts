import type { Engine } from '../../core/engine.js';
import type { Learner } from '../../core/learner.js';
import type { Snapshot } from '../../core/support/snapshot.js';
import type { PartitionedBatch } from '../../core/task.js';
import type { RunPlan } from '../../store/run-plan.js';
import { definitionOf } from '../plan/learner.js';

/** The part of a plan from which its learner is made. */
export type LearnerPlan = Pick<RunPlan, 'learner' | 'protocol'> & { table: Pick<RunPlan['table'], 'schema'> };

export async function createLearner(
  { table, learner, protocol }: LearnerPlan,
  snapshot?: Snapshot,
  engine?: Engine,
): Promise<Learner<PartitionedBatch>> {
  return (await definitionOf(learner)).create(table.schema, learner.options, protocol.seed, snapshot, engine?.threads);
}

/** Creates the plan's learner, and closes it when `use` is done. */
export async function withLearner<T>(
  plan: LearnerPlan,
  snapshot: Snapshot | undefined,
  use: (learner: Learner<PartitionedBatch>) => Promise<T>,
  engine?: Engine,
): Promise<T> {
  const learner = await createLearner(plan, snapshot, engine);
  try {
    return await use(learner);
  } finally {
    await learner.close?.();
  }
}
