import type { Engine } from '../core/engine.js';
import type { Learner } from '../core/learner.js';
import { scoringRules } from '../core/protocol/evaluate.js';
import { readingRequest } from '../core/settings/stream.js';
import type { StreamRequest } from '../core/stream-record.js';
import type { Feedback } from '../core/support/feedback.js';
import type { PartitionedBatch } from '../core/task.js';
import { openStream } from '../data/stream.js';
import type { EngineRequest } from '../engines/request.js';
import { TableSource } from '../engines/table-source.js';
import { PredictionLines } from '../store/predictions/lines.js';
import { RowNames } from '../store/predictions/row-names.js';
import type { RunPlan } from '../store/run-plan.js';
import { spacedTurns } from '../system/signals.js';
import { withEngines } from './engines.js';
import { withLearner } from './execute/learner.js';
import { checkThreshold } from './plan/checks.js';
import { chooseLearner } from './plan/learner.js';
import { positiveOf, withStreamOptions } from './plan/stream.js';
import { checkSameLearner, openModel, streamLike } from './single/from-model.js';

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

async function* csvPieces(
  { table, stream, protocol }: RunPlan,
  learner: Learner<PartitionedBatch>,
  engine: Engine,
): AsyncGenerator<Buffer> {
  const rules = scoringRules(stream.classes.length, protocol, positiveOf(stream));
  const size = Math.max(protocol.batchSize, LEAST_BATCH_ROWS);
  const lines = new PredictionLines(['row', 'predicted'], stream.classes, table.has);
  const [source, names] = [new TableSource(table, engine), new RowNames(table)];
  const turnIfDue = spacedTurns();
  try {
    yield Buffer.from(lines.header);
    for (let start = 0; start < source.rows; start += size) {
      await turnIfDue();
      const batch = source.batch(start / size, start, Math.min(size, source.rows - start), protocol.partitions);
      yield* lines.ofBatch(
        { start, rows: batch.rows, scores: await learner.predict(batch) },
        rules,
        names.read(start, batch.rows),
      );
    }
    yield lines.take();
  } finally {
    source.close();
    names.close();
  }
}

/** Applies a saved model to every row of a stream, and hands the CSV to `write`. */
export async function predictStream(
  request: PredictRequest,
  feedback: Feedback,
  write: (pieces: AsyncIterable<Buffer>) => Promise<void>,
): Promise<void> {
  const model = await openModel(request.model, request.learner);
  const { record: learner } = await chooseLearner({ ...model.learner, variant: '' });
  checkSameLearner(model, learner, [], feedback);
  const { schema, target, snapshot } = model;
  const protocol = { ...model.protocol, threshold: request.threshold ?? model.protocol.threshold };
  const wanted = streamLike(model, request.stream, 'predicting');
  await withEngines(request.engine, async ({ local, compute }) => {
    const purpose = { known: { schema, target, labelsOptional: true }, offline: request.offline };
    const stream = await openStream(readingRequest(wanted), local, feedback, purpose);
    try {
      const { table, record } = await stream.table(request.seed);
      const plan = { table, stream: withStreamOptions(record, wanted), learner, protocol };
      checkThreshold(plan.stream, protocol.threshold);
      await withLearner(plan, snapshot, (loaded) => write(csvPieces(plan, loaded, compute)), compute);
    } finally {
      await stream.close();
    }
  });
}
