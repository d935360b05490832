/**
 * `--tune`: every candidate runs the same first part of the stream, and the run takes the options of the best. All get
 * the labels of the random draw there, whatever the query, so that together they buy no more than one run does.
 */
import type { Engine } from '../../core/engine.js';
import type { Learner } from '../../core/learner.js';
import { findMetric, goodnessOf } from '../../core/metrics/catalogue.js';
import { batchesOf } from '../../core/protocol/batches.js';
import { EVERY_LABEL, onlyTrains } from '../../core/protocol/evaluate.js';
import type { SettledBatch } from '../../core/protocol/labels/unsettled.js';
import type { LabelledSource } from '../../core/protocol/source.js';
import type { LearnerRecord, RunResult } from '../../core/result.js';
import { NO_LABEL } from '../../core/schema.js';
import type { OptionValues } from '../../core/settings/options.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import type { RunPlan } from '../../store/run-plan.js';
import { withExecution } from './execution.js';

type Candidate = NonNullable<LearnerRecord['tuned']>['candidates'][number];

interface Trial {
  plan: RunPlan;
  source: LabelledSource;
  scoresWarmup: boolean;
}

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
  if (!onlyTrains(last, protocol) || (last.index > 0 && protocol.tuneLabels !== 'all')) return rows;
  throw new UserError(
    `${part}, and all of those only train.`,
    'a larger --tune, or a smaller --warmup or --batch-size',
  );
}

/** The labels of the first rows that the warm-up brings or the random draw buys by then. All others are absent. */
async function boughtLabels(plan: RunPlan, source: LabelledSource, rows: number): Promise<Int16Array> {
  const bought = new Int16Array(rows).fill(NO_LABEL);
  const classes = source.schema.classes.length;
  const buyer: Learner = {
    predict: (batch) => new Float32Array(batch.rows * classes),
    learn: (_batch, oracle) => {
      oracle.draw();
      return {};
    },
  };
  const onSettled = ({ start, labels, revealed }: SettledBatch): void => {
    for (let row = 0; row < labels.length; row++) if (revealed[row]) bought[start + row] = labels[row];
  };
  const drawing = { ...plan, protocol: { ...plan.protocol, query: 'random', sameChunk: false } };
  await withExecution(drawing, source, { create: () => buyer, observers: [{ onSettled }] }, async (execution) => {
    await execution.advance(rows);
    execution.evaluation.finish();
  });
  return bought;
}

/** What the candidates run on: a stream that has only the bought labels, so that no other can reach a judgement. */
async function trialOf(plan: RunPlan, source: LabelledSource, rows: number): Promise<Trial> {
  if (plan.protocol.tuneLabels === 'all') return { plan, source, scoresWarmup: false };
  const bought = await boughtLabels(plan, source, rows);
  const { schema, categoryRows, times, labelTimes } = source;
  return {
    plan: { ...plan, protocol: { ...plan.protocol, ...EVERY_LABEL } },
    source: {
      ...{ rows: source.rows, schema, categoryRows, times, labelTimes },
      batch: source.batch.bind(source),
      labels: (start, count) => bought.subarray(start, start + count),
    },
    scoresWarmup: true,
  };
}

function withOptions(plan: RunPlan, options: OptionValues): RunPlan {
  return { ...plan, learner: { ...plan.learner, options: { ...plan.learner.options, ...options } } };
}

/** Of equal candidates, the first wins. A plan without candidates replays a choice: its options are the winner's. */
export async function tunedPlan(plan: RunPlan, source: LabelledSource, engine?: Engine): Promise<RunPlan> {
  const { candidates = [{}], metric = 'accuracy' } = plan.tuning ?? {};
  const rows = tuningRowsOf(plan, source);
  const { scoresWarmup, ...trial } = await trialOf(plan, source, rows);
  const judged: Candidate[] = [];
  for (const options of candidates) {
    const score = await withExecution(
      withOptions(trial.plan, options),
      trial.source,
      { engine, scoresWarmup },
      async (execution) => {
        await execution.advance(rows);
        return findMetric(metric).of(execution.evaluation.measurements() as RunResult);
      },
    );
    judged.push({ options, score });
  }
  const scoreOf = ({ score }: Candidate): number =>
    score === null ? Number.NEGATIVE_INFINITY : goodnessOf(findMetric(metric), score);
  const { options } = judged.reduce((best, other) => (scoreOf(other) > scoreOf(best) ? other : best));
  const { learner } = withOptions(plan, options);
  return { ...plan, learner: { ...learner, tuned: { options, candidates: judged, rows, metric } } };
}
