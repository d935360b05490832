import { defined } from '../../core/metrics/registry.js';
import { Fold, scoreHeldOut } from '../../core/protocol/holdout.js';
import type { LabelledSource } from '../../core/protocol/source.js';
import type { RunSummary } from '../../core/result.js';
import { mean, sampleDeviation } from '../../core/support/arrays.js';
import type { RunPlan } from '../../store/run-plan.js';
import { nextTurn } from '../../system/signals.js';
import { positiveOf } from '../plan/stream.js';
import { withLearner } from './learner.js';
import { withPauses } from './pauses.js';

/** One more pass for each fold, each with a learner of its own. They are not part of the run's timing. */
export async function crossValidate(
  plan: RunPlan,
  source: LabelledSource,
  tuningRows: number,
): Promise<Pick<RunSummary, 'holdoutAccuracy' | 'holdoutAccuracyStd'>> {
  const { protocol } = plan;
  const accuracies: number[] = [];
  for (let fold = 0; fold < protocol.folds; fold++) {
    const { rows, correct } = await withLearner(plan, undefined, async (learner) => {
      await nextTurn();
      const options = { observer: withPauses(), positive: positiveOf(plan.stream), tuningRows };
      return scoreHeldOut(new Fold(source, fold, protocol.folds), learner, protocol, options);
    });
    if (rows > 0) accuracies.push(correct / rows);
  }
  return { holdoutAccuracy: defined(mean(accuracies)), holdoutAccuracyStd: defined(sampleDeviation(accuracies)) };
}
