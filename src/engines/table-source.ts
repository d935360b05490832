import type { Engine, Job } from '../core/engine.js';
import type { SendOrder } from '../core/protocol/hosted.js';
import type { LabelledSource } from '../core/protocol/source.js';
import { NO_LABEL, type Schema } from '../core/schema.js';
import { sum } from '../core/support/arrays.js';
import { MemoryBatch, type PartitionedBatch, partitionRanges, type Range, type Task } from '../core/task.js';
import {
  featureFile,
  labelFile,
  type RowReader,
  readFeatures,
  readLabels,
  readLabelTimes,
  readTimes,
  type Table,
} from '../data/table/table.js';
import { runJob } from './host/host.js';

/** Up to this many values, a batch is cut from a window of the file; a larger one is read partition by partition. */
const SMALL_BATCH_VALUES = 4096;
const NEAR_LABELS = 4096;

/** A table as the protocol reads it, with its batches' tasks on an engine or, without one, on this thread. */
export class TableSource implements LabelledSource {
  readonly rows: number;
  readonly schema: Schema;
  readonly categoryRows?: number[][];
  readonly times?: LabelledSource['times'];
  readonly labelTimes?: LabelledSource['labelTimes'];
  /** How long tasks have been running on the engine. */
  parallelSeconds = 0;
  private readonly featureReader: RowReader<Float32Array>;
  private readonly labelReader: RowReader<Int16Array>;
  private readonly timeReaders: (RowReader<Float64Array> | undefined)[];
  /** Batches of one row share these arrays, one for no label and one for each class. The protocol only reads them. */
  private readonly singleLabels: Int16Array[];
  private nearLabels: Int16Array = new Int16Array(0);
  private nearStart = 0;

  constructor(
    private readonly table: Table,
    private readonly engine?: Engine,
  ) {
    this.rows = table.rows;
    this.schema = table.schema;
    this.categoryRows = table.categoryRows;
    const times = table.has?.time ? readTimes(table) : undefined;
    const labelTimes = table.has?.labelTime ? readLabelTimes(table) : undefined;
    this.times = times?.read.bind(times);
    this.labelTimes = labelTimes?.read.bind(labelTimes);
    this.timeReaders = [times, labelTimes];
    this.featureReader = readFeatures(table);
    this.labelReader = readLabels(table);
    this.singleLabels = [NO_LABEL, ...table.schema.classes.keys()].map((label) => Int16Array.of(label));
  }

  labels(start: number, rows: number): Int16Array {
    if (rows !== 1) return this.labelReader.read(start, rows);
    if (start < this.nearStart || start >= this.nearStart + this.nearLabels.length) {
      this.nearStart = start;
      this.nearLabels = this.labelReader.read(start, Math.min(NEAR_LABELS, this.rows - start));
    }
    return this.singleLabels[this.nearLabels[start - this.nearStart] + 1];
  }

  batch(index: number, start: number, rows: number, partitions: number): PartitionedBatch {
    const width = this.schema.features.length;
    const engine = this.engineFor(rows);
    if (!engine && rows * width <= SMALL_BATCH_VALUES) {
      return new MemoryBatch(index, rows, this.featureReader.read(start, rows), partitions);
    }
    const file = featureFile(this.table);
    let features: Float32Array | undefined;
    return {
      index,
      rows,
      features: () => {
        features ??= this.featureReader.read(start, rows);
        return features;
      },
      readFeatures: (target) => this.featureReader.fill(target, start),
      readRows: (first, count) => {
        const values = new Float32Array(count * width);
        this.featureReader.fill(values, start + first);
        return values;
      },
      map: <I, O>(task: Task<I, O>, input: (part: Range) => I) => {
        const jobs = partitionRanges(rows, partitions).map((part) => ({
          name: task.name,
          input: input(part),
          rows: { file, width, batchStart: start, part },
        }));
        return this.perform(task, jobs, engine) as Promise<O[]>;
      },
    };
  }

  /** Each host gets one job: its consecutive share of the partitions. */
  hostsOf(start: number, rows: number, partitions: number): SendOrder {
    const { table } = this;
    const engine = this.engineFor(rows);
    const all = partitionRanges(rows, partitions);
    const span = { file: featureFile(table), width: table.schema.features.length, batchStart: start };
    const shares = partitionRanges(all.length, engine?.workers ?? 1).map((share) => {
      const parts = all.slice(share.start, share.start + share.rows);
      const part = { index: share.index, start: parts[0].start, rows: sum(parts.map((range) => range.rows)) };
      return { rows: { ...span, part }, share: { labelFile: labelFile(table), batchRows: rows, parts } };
    });
    return (task, input, order) => {
      const jobs = shares.map((job) => ({ name: task.name, input, rows: job.rows, share: { ...job.share, order } }));
      return this.perform(task, jobs, engine);
    };
  }

  close(): void {
    for (const reader of [this.featureReader, this.labelReader, ...this.timeReaders]) reader?.close();
  }

  private async perform(task: Task<never, unknown>, jobs: Job[], engine: Engine | undefined): Promise<unknown[]> {
    if (!engine) return jobs.map((job) => runJob(task, job));
    const started = performance.now();
    const outputs = await engine.run(jobs);
    this.parallelSeconds += (performance.now() - started) / 1000;
    return outputs;
  }

  private engineFor(rows: number): Engine | undefined {
    const { engine } = this;
    return engine && rows * this.schema.features.length >= engine.smallestBatch ? engine : undefined;
  }
}

export async function withSource<T>(
  table: Table,
  engine: Engine | undefined,
  use: (source: LabelledSource) => T | Promise<T>,
): Promise<T> {
  const source = new TableSource(table, engine);
  try {
    return await use(source);
  } finally {
    source.close();
  }
}
