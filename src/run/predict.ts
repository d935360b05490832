import type { Learner } from '../core/learner.js';
import type { StreamRequest } from '../core/stream-record.js';
import { argmax } from '../core/support/arrays.js';
import type { Feedback } from '../core/support/feedback.js';
import type { PartitionedBatch } from '../core/task.js';
import { openStream } from '../data/stream.js';
import { type Model, openModel, streamLike } from '../store/model.js';
import { PredictionLines } from '../store/prediction-lines.js';
import { withLearner } from './execute.js';
import { type EngineRequest, withEngines } from './hosts/engines.js';
import { TableSource } from './hosts/table-source.js';

/** Scores do not depend on how the rows are cut, so tiny training batches need not slow predicting down. */
const LEAST_BATCH_ROWS = 1000;

export interface PredictRequest {
  model: string;
  /** Needed for a model of an own learner. */
  learner?: string;
  stream: StreamRequest;
  /** Of a generator's rows. */
  seed: number;
  engine: EngineRequest;
}

async function* csvPieces(
  source: TableSource,
  learner: Learner<PartitionedBatch>,
  { schema, protocol }: Model,
): AsyncGenerator<Buffer> {
  const classes = schema.classes.length;
  const size = Math.max(protocol.batchSize, LEAST_BATCH_ROWS);
  const lines = new PredictionLines(['row', 'predicted'], schema.classes);
  yield Buffer.from(lines.header);
  for (let start = 0; start < source.rows; start += size) {
    const batch = source.batch(start / size, start, Math.min(size, source.rows - start), protocol.partitions);
    const scores = await learner.predict(batch);
    for (let row = 0; row < batch.rows; row++) {
      lines.addCount(start + row + 1);
      lines.addClass(argmax(scores, row * classes, classes));
      lines.endLine(scores, row);
      if (lines.isFull) yield lines.take();
    }
  }
  yield lines.take();
}

/** Applies a saved model to every row of a stream, and hands the CSV to `write`. */
export async function predictStream(
  request: PredictRequest,
  feedback: Feedback,
  write: (pieces: AsyncIterable<Buffer>) => Promise<void>,
): Promise<void> {
  const model = await openModel(request.model, { name: request.learner }, feedback);
  const { schema, target, protocol, snapshot } = model;
  const rows = streamLike(model, request.stream);
  await withEngines(request.engine, async ({ local, compute }) => {
    const stream = await openStream(rows, local, feedback, { known: { schema, target, labelsOptional: true } });
    try {
      const { table, record } = await stream.table(request.seed);
      const source = new TableSource(table, compute);
      const plan = { table, stream: record, learner: model.chosen.record, protocol };
      await withLearner(plan, snapshot, (learner) => write(csvPieces(source, learner, model))).finally(() =>
        source.close(),
      );
    } finally {
      await stream.close();
    }
  });
}
