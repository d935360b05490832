import { setImmediate } from 'node:timers/promises';
import type { Learner } from '../core/learner.js';
import { Evaluation, type Observer, type ProtocolState } from '../core/protocol/evaluate.js';
import { Fold, scoreHeldOut } from '../core/protocol/holdout.js';
import { batchRecords, defined, summarise } from '../core/protocol/summary.js';
import type { RunResult, RunSummary } from '../core/result.js';
import { mean, sampleDeviation, sum } from '../core/support/arrays.js';
import { now } from '../core/support/clock.js';
import type { Snapshot } from '../core/support/snapshot.js';
import type { PartitionedBatch } from '../core/task.js';
import type { Engine, Routine } from '../engines/engine.js';
import { findLearner } from '../plugins/find.js';
import { TableSource } from './hosts/table-source.js';
import type { RunPlan } from './plan.js';

const PAUSE_EVERY_MS = 100;

export interface Execution {
  /** Runs the partitions. Without one they run on this thread. */
  engine?: Engine;
  observer?: Observer;
  resumeFrom?: ProtocolState;
}

/** Creates the plan's learner, and closes it when `use` is done. */
export async function withLearner<T>(
  { table, learner: { name, options }, protocol }: RunPlan,
  snapshot: Snapshot | undefined,
  use: (learner: Learner<PartitionedBatch>) => Promise<T>,
  engine?: Engine,
): Promise<T> {
  const learner = await (await findLearner(name)).create(
    table.schema,
    options,
    protocol.seed,
    snapshot,
    engine?.threads,
  );
  try {
    return await use(learner);
  } finally {
    await learner.close?.();
  }
}

/** Lets the event loop turn now and then, without which Ctrl-C would wait for the end of a run on this thread. */
function withPauses(observer: Observer = {}): Observer {
  let due = now() + PAUSE_EVERY_MS;
  return {
    onSettled: observer.onSettled?.bind(observer),
    betweenBatches(state, rowsDone, moment) {
      const pending = observer.betweenBatches?.(state, rowsDone, moment);
      if (moment < due) return pending;
      due = moment + PAUSE_EVERY_MS;
      return Promise.resolve(pending).then(() => setImmediate());
    },
  };
}

/** One more pass for each fold, each with a learner of its own. They are not part of the run's timing. */
async function crossValidate(
  plan: RunPlan,
  source: TableSource,
): Promise<Pick<RunSummary, 'holdoutAccuracy' | 'holdoutAccuracyStd'>> {
  const { protocol } = plan;
  const accuracies: number[] = [];
  for (let fold = 0; fold < protocol.folds; fold++) {
    const { rows, correct } = await withLearner(plan, undefined, (learner) =>
      scoreHeldOut(new Fold(source, fold, protocol.folds), learner, protocol, withPauses()),
    );
    if (rows > 0) accuracies.push(correct / rows);
  }
  return {
    holdoutAccuracy: defined(mean(accuracies)),
    holdoutAccuracyStd: accuracies.length > 1 ? sampleDeviation(accuracies) : null,
  };
}

/** Takes a learner through the plan's stream. */
export async function executePlan(
  plan: RunPlan,
  learner: Learner<PartitionedBatch>,
  { engine, observer, resumeFrom }: Execution = {},
): Promise<RunResult> {
  const { stream, protocol } = plan;
  const source = new TableSource(plan.table, engine);
  try {
    const started = now();
    const evaluation = new Evaluation(source, learner, protocol, withPauses(observer), resumeFrom);
    const neverArrived = await evaluation.run();
    const seconds = (now() - started) / 1000;
    const batches = batchRecords(evaluation.state);
    const positive = stream.positiveClass === stream.classes[0] ? 0 : 1;
    return {
      stream,
      learner: plan.learner,
      protocol,
      summary: { ...summarise(evaluation.state, neverArrived, positive), ...(await crossValidate(plan, source)) },
      batches,
      timing: {
        seconds,
        trainSeconds: sum(batches.map(({ timing }) => timing.trainSeconds)),
        testSeconds: sum(batches.map(({ timing }) => timing.testSeconds)),
        parallelSeconds: source.parallelSeconds,
      },
    };
  } finally {
    source.close();
  }
}

/** One whole run of a grid, on whichever thread or executor gets it. */
export const wholeRun: Routine<RunPlan, RunResult> = {
  name: 'run',
  run: (plan) => withLearner(plan, undefined, (learner) => executePlan(plan, learner)),
};
