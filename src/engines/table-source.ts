import { dirname, join } from 'node:path';
import type { Engine, Job, RowSpan } from '../core/engine.js';
import { type RowView, viewSchema } from '../core/features/view.js';
import type { SendOrder } from '../core/protocol/hosted.js';
import type { LabelledSource } from '../core/protocol/source.js';
import { NO_LABEL, type Schema } from '../core/schema.js';
import { sum } from '../core/support/arrays.js';
import { MemoryBatch, type PartitionedBatch, partitionRanges, type Range, type Task } from '../core/task.js';
import type { Tokens } from '../core/tokens.js';
import { scratchFolder } from '../data/cache/home.js';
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
import { writeWhole } from '../system/files.js';
import { ownTag, remove } from '../system/leftovers.js';
import { runJob } from './host/host.js';
import { OWN_VIEWS, ViewedTable } from './host/viewed-table.js';

/** Up to this many values, a batch is cut from a window of the file; a larger one is read partition by partition. */
const SMALL_BATCH_VALUES = 4096;
const NEAR_LABELS = 4096;

function viewedCategoryRows({ columns, limits, width }: RowView, categoryRows: number[][]): number[][] {
  const kept = columns.map((column, at) => categoryRows[column].slice(0, limits[at]));
  return [...kept, ...Array.from({ length: width }, () => [])];
}

/** A table as the protocol reads it, with its batches' tasks on an engine or, without one, on this thread. */
export class TableSource implements LabelledSource {
  readonly rows: number;
  readonly schema: Schema;
  readonly rawSchema: Schema;
  readonly categoryRows?: number[][];
  readonly times?: LabelledSource['times'];
  readonly labelTimes?: LabelledSource['labelTimes'];
  /** How long tasks have been running on the engine. */
  parallelSeconds = 0;
  private readonly featureReader: Pick<RowReader<Float32Array>, 'read' | 'fill' | 'close'>;
  private readonly viewed?: ViewedTable;
  /** What hosts know the view by, once a job has needed it. */
  private viewName?: string;
  private readonly labelReader: RowReader<Int16Array>;
  private readonly timeReaders: (RowReader<Float64Array> | undefined)[];
  /** Batches of one row share these arrays, one for no label and one for each class. The protocol only reads them. */
  private readonly singleLabels: Int16Array[];
  private nearLabels: Int16Array = new Int16Array(0);
  private nearStart = 0;

  constructor(
    private readonly table: Table,
    private readonly engine?: Engine,
    view?: RowView,
  ) {
    this.rows = table.rows;
    this.rawSchema = table.schema;
    this.schema = view ? viewSchema(view, table.schema) : table.schema;
    this.categoryRows = view && table.categoryRows ? viewedCategoryRows(view, table.categoryRows) : table.categoryRows;
    const times = table.has?.time ? readTimes(table) : undefined;
    const labelTimes = table.has?.labelTime ? readLabelTimes(table) : undefined;
    this.times = times?.read.bind(times);
    this.labelTimes = labelTimes?.read.bind(labelTimes);
    this.timeReaders = [times, labelTimes];
    this.viewed = view && new ViewedTable(table, view);
    this.featureReader = this.viewed?.changesColumns ? this.viewed : readFeatures(table);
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
    const viewed = this.viewed?.hasTokens ? this.viewed : undefined;
    const hasManyTokens = viewed !== undefined && rows > viewed.tokenPieceRows;
    if (!engine && !hasManyTokens && rows * width <= SMALL_BATCH_VALUES) {
      return new MemoryBatch(
        index,
        rows,
        this.featureReader.read(start, rows),
        partitions,
        viewed?.tokens(start, rows),
      );
    }
    let features: Float32Array | undefined;
    let tokens: Tokens | undefined;
    return {
      index,
      rows,
      tokens:
        viewed &&
        (() => {
          tokens ??= viewed.tokens(start, rows);
          return tokens;
        }),
      readTokens: hasManyTokens ? (first) => viewed.tokenPiece(start + first, rows - first) : undefined,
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
          rows: { ...this.spanAt(start), part },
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
    const span = this.spanAt(start);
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
    if (this.viewed !== this.featureReader) this.viewed?.close();
    if (this.viewName === undefined) return;
    OWN_VIEWS.delete(this.viewName);
    if (this.engine) remove(dirname(this.viewName));
  }

  private spanAt(batchStart: number): Omit<RowSpan, 'part'> {
    if (this.viewed?.changesColumns) this.viewName ??= this.nameView(this.viewed);
    return { file: featureFile(this.table), view: this.viewName, width: this.schema.features.length, batchStart };
  }

  /** An engine's hosts find the view in a file of that name, in the folder that they share. */
  private nameView(viewed: ViewedTable): string {
    const name = this.engine ? join(scratchFolder(), 'view.json') : ownTag();
    if (this.engine) writeWhole(name, JSON.stringify({ table: viewed.table, view: viewed.view }));
    OWN_VIEWS.set(name, viewed);
    return name;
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
  view?: RowView,
): Promise<T> {
  const source = new TableSource(table, engine, view);
  try {
    return await use(source);
  } finally {
    source.close();
  }
}
