/** A whole run on a table: its tuning, its pass through the stream, and its folds. */
import { defined } from '../../core/metrics/registry.js';
import { Fold, scoreHeldOut } from '../../core/protocol/holdout.js';
import type { LabelledSource } from '../../core/protocol/source.js';
import type { RunResult, RunSummary } from '../../core/result.js';
import { mean, sampleDeviation } from '../../core/support/arrays.js';
import { withSource } from '../../engines/table-source.js';
import type { RunPlan } from '../../store/run-plan.js';
import { type Execution, type ExecutionOptions, withExecution } from './execution.js';
import { tunedPlan } from './tuning.js';

export interface RunOptions extends ExecutionOptions {
  /** Called before the first batch. */
  onStart?(execution: Execution): void;
  /** Called after the last batch, while the learner is still open. */
  onEnd?(execution: Execution): Promise<void>;
}

/** One more pass for each fold, each with a learner of its own. They are not part of the run's timing. */
async function crossValidate(
  plan: RunPlan,
  source: LabelledSource,
): Promise<Pick<RunSummary, 'holdoutAccuracy' | 'holdoutAccuracyStd'>> {
  const { folds, warmup } = plan.protocol;
  const accuracies: number[] = [];
  for (let index = 0; index < folds; index++) {
    const fold = new Fold(source, index, folds);
    const protocol = { ...plan.protocol, sameChunk: false, warmup: fold.keptAmong(warmup) };
    const { rows, correct } = await withExecution({ ...plan, protocol }, fold, {}, ({ evaluation }) =>
      scoreHeldOut(fold, evaluation, plan.learner.tuned?.rows),
    );
    if (rows > 0) accuracies.push(correct / rows);
  }
  return { holdoutAccuracy: defined(mean(accuracies)), holdoutAccuracyStd: defined(sampleDeviation(accuracies)) };
}

export function performRun(given: RunPlan, options: RunOptions = {}): Promise<RunResult> {
  return withSource(
    given.table,
    options.engine,
    async (source) => {
      const plan = given.protocol.tune === undefined ? given : await tunedPlan(given, source, options.engine);
      const tuningRows = plan.learner.tuned?.rows;
      const drawsUntil = plan.protocol.tuneLabels === 'all' ? 0 : tuningRows;
      const run = await withExecution(plan, source, { ...options, drawsUntil }, async (execution) => {
        options.onStart?.(execution);
        if (tuningRows) {
          await execution.advance(tuningRows);
          execution.evaluation.restartScoring();
        }
        await execution.advance();
        await execution.endStream();
        await options.onEnd?.(execution);
        return execution.finish();
      });
      return { ...run, summary: { ...run.summary, ...(await crossValidate(plan, source)) } };
    },
    given.rowView,
  );
}
