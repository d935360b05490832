import type { Engine } from '../../core/engine.js';
import type { Learner } from '../../core/learner.js';
import { batchesOf } from '../../core/protocol/batches.js';
import { Evaluation, type Observer } from '../../core/protocol/evaluate.js';
import type { ProtocolState } from '../../core/protocol/state.js';
import type { RunResult } from '../../core/result.js';
import { now } from '../../core/support/clock.js';
import type { PartitionedBatch } from '../../core/task.js';
import type { RunPlan } from '../../store/run-plan.js';
import { nextTurn } from '../../system/signals.js';
import { positiveOf } from '../plan/stream.js';
import { crossValidate } from './folds.js';
import { withPauses } from './pauses.js';
import { modelBytesOf, runResult } from './run-result.js';
import { TimedSource } from './source.js';

export interface Execution {
  /** Runs the partitions. Without one they run on this thread. */
  engine?: Engine;
  observer?: Observer;
  resumeFrom?: ProtocolState;
}

/** One learner on its way through a plan's stream. */
export class Pass {
  readonly evaluation: Evaluation;
  private readonly source: TimedSource;
  private seconds = 0;

  constructor(
    readonly plan: RunPlan,
    readonly learner: Learner<PartitionedBatch>,
    { engine, observer, resumeFrom }: Execution = {},
  ) {
    const { table, stream, protocol } = plan;
    this.source = new TimedSource(table, engine);
    this.evaluation = new Evaluation(this.source, learner, protocol, {
      positive: positiveOf(stream),
      drifts: stream.drifts,
      labelledRows: table.labelledRows,
      observer: withPauses(observer),
      resumeFrom,
    });
  }

  /** Goes on through the batches that start before `endRow`. */
  async advance(endRow?: number): Promise<void> {
    await nextTurn();
    const started = now();
    await this.evaluation.run(batchesOf(this.source, this.plan.protocol, this.evaluation.state, endRow));
    this.seconds += (now() - started) / 1000;
  }

  /** Goes on to the end of the stream. The first `tuningRows` rows are not scored in the folds either. */
  async finish(tuningRows = 0): Promise<RunResult> {
    const { plan, source } = this;
    await this.advance();
    const clock = { seconds: this.seconds, parallelSeconds: source.parallelSeconds };
    const measured = this.evaluation.finish();
    measured.summary.modelBytes ??= await modelBytesOf(this.learner);
    Object.assign(measured.summary, await crossValidate(plan, source, tuningRows));
    return runResult(plan, measured, clock);
  }

  /** The learner is its creator's to close. */
  close(): void {
    this.source.close();
  }
}
