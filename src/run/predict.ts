/** Applies a saved model to a stream, and learns nothing. */
import { scoringRules } from '../core/protocol/evaluate.js';
import type { LabelledSource } from '../core/protocol/source.js';
import type { Schema } from '../core/schema.js';
import { readingRequest } from '../core/settings/stream.js';
import type { StreamRequest } from '../core/stream-record.js';
import type { Feedback } from '../core/support/feedback.js';
import type { PartitionedBatch } from '../core/task.js';
import { openStream } from '../data/stream.js';
import { defaultPositiveClass } from '../data/table/classes.js';
import type { EngineRequest } from '../engines/request.js';
import { withSource } from '../engines/table-source.js';
import type { Model } from '../store/model.js';
import { PredictionLines } from '../store/predictions/lines.js';
import { RowNames } from '../store/predictions/row-names.js';
import type { RunPlan } from '../store/run-plan.js';
import { spacedTurns } from '../system/signals.js';
import { withEngines } from './engines.js';
import { checkThreshold } from './execution/checks.js';
import { type Execution, withExecution } from './execution/execution.js';
import { chooseLearner } from './execution/learner.js';
import { modelView } from './execution/memory.js';
import { unseenNotices } from './execution/result.js';
import { positiveOf, withStreamOptions } from './execution/stream.js';
import { checkSameLearner, openModel, streamLike } from './from-model.js';

/** A model that was trained on tiny batches predicts in larger ones, which is much faster. */
const LEAST_BATCH_ROWS = 1000;

export interface PredictRequest {
  model: string;
  /** Needed for a model of a user's learner. */
  learner?: string;
  stream: StreamRequest;
  /** The seed of a generated stream. */
  seed: number;
  /** Default: the model's. */
  threshold?: number;
  engine: EngineRequest;
  offline?: boolean;
}

/** Consecutive rows in the model's schema, with a score for each of its classes. They are valid until the next are asked for. */
export interface PredictedBatch {
  start: number;
  batch: PartitionedBatch;
  scores: Float32Array;
}

/** A model at work on a stream. The plan's stream has the model's classes. */
export interface Predicting {
  model: Model;
  plan: RunPlan;
  source: LabelledSource;
  /** The learner's, which the batches follow. */
  schema: Schema;
  /** Each call is one pass over the stream. */
  batches(): AsyncIterable<PredictedBatch>;
}

async function* predictedBatches(
  { plan, evaluation }: Execution,
  source: LabelledSource,
): AsyncGenerator<PredictedBatch> {
  const { batchSize, partitions } = plan.protocol;
  const size = Math.max(batchSize, LEAST_BATCH_ROWS);
  const turnIfDue = spacedTurns();
  for (let start = 0; start < source.rows; start += size) {
    await turnIfDue();
    const rows = Math.min(size, source.rows - start);
    const batch = evaluation.readable(source.batch(start / size, start, rows, partitions), start + rows);
    yield { start, batch, scores: await evaluation.learner.predict(batch) };
  }
}

/** Opens a model and a stream, which needs no labels, and closes both when `use` is done. */
export async function withPredicting<T>(
  request: PredictRequest,
  feedback: Feedback,
  use: (predicting: Predicting) => Promise<T>,
): Promise<T> {
  const model = await openModel(request.model, request.learner);
  const chosen = await chooseLearner({ ...model.learner, variant: '' });
  const { record: learner } = chosen;
  const rowView = modelView(chosen, model);
  await checkSameLearner(model, learner, [], feedback);
  const { schema, target } = model;
  const protocol = { ...model.protocol, query: 'random', threshold: request.threshold ?? model.protocol.threshold };
  const wanted = streamLike(model, request.stream, 'predicting');
  return withEngines(request.engine, async ({ local, compute: engine }) => {
    const purpose = { known: { schema, target, labelsOptional: true }, offline: request.offline };
    const opened = await openStream(readingRequest(wanted), local, feedback, purpose);
    try {
      const { table, record } = await opened.table(request.seed);
      const stream = withStreamOptions(
        { ...record, classes: schema.classes, positiveClass: defaultPositiveClass(schema.classes) },
        wanted,
        model,
      );
      const plan = { table, stream, learner, protocol, rowView };
      checkThreshold(stream, protocol.threshold);
      for (const notice of unseenNotices(schema, table.schema)) feedback.notice(notice);
      return await withSource(
        table,
        engine,
        (source) =>
          withExecution(plan, source, { engine, model }, (execution) =>
            use({
              model,
              plan,
              source,
              schema: execution.evaluation.learnerSchema,
              batches: () => predictedBatches(execution, source),
            }),
          ),
        rowView,
      );
    } finally {
      await opened.close();
    }
  });
}

async function* csvPieces({ plan: { table, stream, protocol }, batches }: Predicting): AsyncGenerator<Buffer> {
  const rules = scoringRules(stream.classes.length, protocol, positiveOf(stream));
  const lines = new PredictionLines(['row', 'predicted'], stream.classes, table.has);
  const names = new RowNames(table);
  try {
    yield Buffer.from(lines.header);
    for await (const { start, batch, scores } of batches()) {
      yield* lines.ofBatch({ start, rows: batch.rows, scores }, rules, names.read(start, batch.rows));
    }
    yield lines.take();
  } finally {
    names.close();
  }
}

/** Hands `write` the CSV of a prediction for every row. */
export function predictStream(
  request: PredictRequest,
  feedback: Feedback,
  write: (pieces: AsyncIterable<Buffer>) => Promise<void>,
): Promise<void> {
  return withPredicting(request, feedback, (predicting) => write(csvPieces(predicting)));
}
