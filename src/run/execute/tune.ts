/** `--tune`: every candidate runs the same first part of the stream, and the best goes on alone. */
import { findMetric } from '../../core/metrics/catalogue.js';
import { batchesOf } from '../../core/protocol/batches.js';
import { onlyTrains } from '../../core/protocol/evaluate.js';
import type { LearnerRecord, RunResult } from '../../core/result.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import type { RunPlan } from '../../store/run-plan.js';
import { createLearner } from './learner.js';
import { type Execution, Pass } from './pass.js';
import { withSource } from './source.js';

type Candidate = NonNullable<LearnerRecord['tuned']>['candidates'][number];

/** The tuning part ends with a whole batch, so the winner meets the same batches as it would without tuning. */
function tuningRowsOf({ table, stream, protocol }: RunPlan): number {
  const { tune = 0 } = protocol;
  const last = withSource(table, (source) => {
    const next = batchesOf(source, protocol, undefined, Math.max(1, Math.round(tune * table.rows)));
    let span = next();
    for (let later = next(); later; later = next()) span = later;
    return span as NonNullable<typeof span>;
  });
  const rows = last.start + last.rows;
  const part = `--tune ${tune} takes the first ${whole(rows)} of the ${whole(table.rows)} rows of ${stream.name}`;
  if (rows === table.rows)
    throw new UserError(`${part}, and leaves none to score.`, 'a smaller --tune or --batch-size');
  if (!onlyTrains(last, protocol)) return rows;
  throw new UserError(
    `${part}, and all of those only train.`,
    'a larger --tune, or a smaller --warmup or --batch-size',
  );
}

async function discard(pass: Pass | undefined): Promise<void> {
  pass?.close();
  await pass?.learner.close?.();
}

/** Of equal candidates, the first wins. A plan without candidates replays a choice: its options are the winner's. */
export async function tunedRun(plan: RunPlan, execution: Execution): Promise<RunResult> {
  const { candidates = [{}], metric = 'accuracy' } = plan.tuning ?? {};
  const rows = tuningRowsOf(plan);
  const judged: Candidate[] = [];
  let best: (Candidate & { pass: Pass }) | undefined;
  let other: Pass | undefined;
  try {
    for (const options of candidates) {
      const own = { ...plan, learner: { ...plan.learner, options: { ...plan.learner.options, ...options } } };
      other = new Pass(own, await createLearner(own, undefined, execution.engine), execution);
      await other.advance(rows);
      const score = findMetric(metric).of(other.evaluation.measurements() as RunResult);
      judged.push({ options, score });
      if (!best || (score ?? Number.NEGATIVE_INFINITY) > (best.score ?? Number.NEGATIVE_INFINITY)) {
        [best, other] = [{ options, score, pass: other }, best?.pass];
      }
      const loser = other;
      other = undefined;
      await discard(loser);
    }
    const { pass, options } = best as NonNullable<typeof best>;
    pass.evaluation.restartScoring();
    const run = await pass.finish(rows);
    return { ...run, learner: { ...run.learner, tuned: { options, candidates: judged, rows, metric } } };
  } finally {
    await Promise.all([discard(best?.pass), discard(other)]);
  }
}
