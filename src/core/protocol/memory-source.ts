import type { Learner } from '../learner.js';
import type { Schema } from '../schema.js';
import { type ProtocolRequest, type ProtocolSettings, withDefaultSettings } from '../settings/protocol.js';
import { MemoryBatch, type PartitionedBatch } from '../task.js';
import { sliceTokens, type Tokens } from '../tokens.js';
import { Evaluation, type EvaluationOptions, type Observer } from './evaluate.js';
import { addCategoryRows, knownCategoryRows } from './growth.js';
import { countLabelled } from './labels/oracle.js';
import type { Measurements } from './record/summary.js';
import type { LabelledSource } from './source.js';

/** A whole stream in memory. */
export interface MemoryStream
  extends Pick<EvaluationOptions, 'positive' | 'drifts'>,
    Pick<LabelledSource, 'hostsOf' | 'isEndless'> {
  schema: Schema;
  /** The part of `schema` that a learner which can grow starts with. Default: all of it. */
  firstSchema?: Schema;
  features: Float32Array;
  tokens?: Tokens;
  labels: Int16Array;
  times?: Float64Array;
  labelTimes?: Float64Array;
}

export function memorySource(stream: MemoryStream): LabelledSource {
  const { schema, firstSchema = schema, features, tokens, labels, times, labelTimes } = stream;
  const width = schema.features.length;
  const categoryRows = knownCategoryRows(firstSchema);
  addCategoryRows(categoryRows, schema, features, 0);
  return {
    categoryRows,
    hostsOf: stream.hostsOf,
    isEndless: stream.isEndless,
    rows: labels.length,
    schema,
    labels: (start, rows) => labels.slice(start, start + rows),
    batch: (index, start, rows, partitions) =>
      new MemoryBatch(
        index,
        rows,
        features.slice(start * width, (start + rows) * width),
        partitions,
        tokens && sliceTokens(tokens, start, start + rows),
      ),
    times: times && ((start, rows) => times.subarray(start, start + rows)),
    labelTimes: labelTimes && ((start, rows) => labelTimes.subarray(start, start + rows)),
  };
}

/** All labels, batches of 500 and one partition, unless the request says otherwise. */
export function plainSettings({ labels }: MemoryStream, request: ProtocolRequest = {}): ProtocolSettings {
  return withDefaultSettings(
    { partitions: 1, ...request },
    {
      rows: labels.length,
      labelledRows: countLabelled(labels),
      batchSizes: { default: 500 },
      learner: { defaultLabels: 1 },
      windows: 100,
    },
  );
}

/** The protocol without files or threads. */
export async function evaluateInMemory(
  stream: MemoryStream,
  learner: Learner<PartitionedBatch>,
  request: ProtocolRequest = {},
  observer?: Observer,
): Promise<Measurements> {
  const { positive, drifts, firstSchema: schema } = stream;
  const options = { positive, drifts, schema, labelledRows: countLabelled(stream.labels), observer };
  const evaluation = new Evaluation(memorySource(stream), learner, plainSettings(stream, request), options);
  await evaluation.run();
  return evaluation.finish();
}
