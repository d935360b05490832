/** `--tune`: every candidate runs the same first part of the stream, and the run takes the options of the best. */
import type { Engine } from '../../core/engine.js';
import { findMetric } from '../../core/metrics/catalogue.js';
import { batchesOf } from '../../core/protocol/batches.js';
import { onlyTrains } from '../../core/protocol/evaluate.js';
import type { LabelledSource } from '../../core/protocol/source.js';
import type { LearnerRecord, RunResult } from '../../core/result.js';
import type { OptionValues } from '../../core/settings/options.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import type { RunPlan } from '../../store/run-plan.js';
import { withExecution } from './execution.js';

type Candidate = NonNullable<LearnerRecord['tuned']>['candidates'][number];

/** The tuning part ends with a whole batch, so the winner meets the same batches as it would without tuning. */
function tuningRowsOf({ stream, protocol }: RunPlan, source: LabelledSource): number {
  const { tune = 0 } = protocol;
  const next = batchesOf(source, protocol, undefined, Math.max(1, Math.round(tune * source.rows)));
  let last = next() as NonNullable<ReturnType<typeof next>>;
  for (let later = next(); later; later = next()) last = later;
  const rows = last.start + last.rows;
  const part = `--tune ${tune} takes the first ${whole(rows)} of the ${whole(source.rows)} rows of ${stream.name}`;
  if (rows === source.rows)
    throw new UserError(`${part}, and leaves none to score.`, 'a smaller --tune or --batch-size');
  if (!onlyTrains(last, protocol)) return rows;
  throw new UserError(
    `${part}, and all of those only train.`,
    'a larger --tune, or a smaller --warmup or --batch-size',
  );
}

function withOptions(plan: RunPlan, options: OptionValues): RunPlan {
  return { ...plan, learner: { ...plan.learner, options: { ...plan.learner.options, ...options } } };
}

/** Of equal candidates, the first wins. A plan without candidates replays a choice: its options are the winner's. */
export async function tunedPlan(plan: RunPlan, source: LabelledSource, engine?: Engine): Promise<RunPlan> {
  const { candidates = [{}], metric = 'accuracy' } = plan.tuning ?? {};
  const rows = tuningRowsOf(plan, source);
  const judged: Candidate[] = [];
  for (const options of candidates) {
    const score = await withExecution(withOptions(plan, options), source, { engine }, async (execution) => {
      await execution.advance(rows);
      return findMetric(metric).of(execution.evaluation.measurements() as RunResult);
    });
    judged.push({ options, score });
  }
  const scoreOf = ({ score }: Candidate): number => score ?? Number.NEGATIVE_INFINITY;
  const { options } = judged.reduce((best, other) => (scoreOf(other) > scoreOf(best) ? other : best));
  const { learner } = withOptions(plan, options);
  return { ...plan, learner: { ...learner, tuned: { options, candidates: judged, rows, metric } } };
}
