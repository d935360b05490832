import { copyCells } from '../../../kernels/memory/copy.js';
import type { Schema } from '../../schema.js';
import { MemoryBatch } from '../../task.js';
import type { LabelledSource } from '../source.js';

/** Consecutive rows of a stream that is still arriving. */
export interface ArrivingRows {
  features: Float32Array;
  labels: Int16Array;
  times?: Float64Array;
  labelTimes?: Float64Array;
  ids?: string[];
}

type Cells = Float32Array | Float64Array | Int16Array;

/** One column of the rows that are still needed, from row `first` on. */
class Column<T extends Cells> {
  private cells: T;
  private first = 0;

  constructor(
    private readonly Type: new (length: number) => T,
    private readonly width = 1,
  ) {
    this.cells = new Type(0);
  }

  /** Stores rows `from` to `to` of `values` from row `start` on. The rows before `needed` may be dropped to make room. */
  write(start: number, values: T, from: number, to: number, needed: number): void {
    const { width } = this;
    if ((start + to - from - this.first) * width > this.cells.length) {
      const kept = this.cells.subarray((needed - this.first) * width, (start - this.first) * width);
      const length = kept.length + (to - from) * width;
      if (2 * length > this.cells.length) this.cells = new this.Type(4 * length);
      this.cells.set(kept);
      this.first = needed;
    }
    copyCells(this.cells, (start - this.first) * width, values, from * width, (to - from) * width);
  }

  read(start: number, rows: number): T {
    const values = new this.Type(rows * this.width);
    copyCells(values, 0, this.cells, (start - this.first) * this.width, values.length);
    return values;
  }

  set(row: number, value: number): void {
    this.cells[row - this.first] = value;
  }
}

/** A stream that does not end. It keeps only the rows that the protocol has yet to finish with. */
export class LiveSource implements LabelledSource {
  rows = 0;
  readonly isEndless = true;
  readonly times?: LabelledSource['times'];
  readonly labelTimes?: LabelledSource['labelTimes'];
  private readonly columns: Record<'features' | 'labels' | 'times' | 'labelTimes', Column<Cells>>;
  private latest?: { start: number; batch: MemoryBatch };

  constructor(
    readonly schema: Schema,
    has: { time?: boolean; labelTime?: boolean },
  ) {
    const [times, labelTimes] = [new Column(Float64Array), new Column(Float64Array)];
    this.columns = {
      features: new Column(Float32Array, schema.features.length),
      labels: new Column(Int16Array),
      times,
      labelTimes,
    };
    if (has.time) this.times = times.read.bind(times);
    if (has.labelTime) this.labelTimes = labelTimes.read.bind(labelTimes);
  }

  /** Adds rows `from` to `to` of `rows`. Nothing before row `needed` of the stream will be read again. */
  append(rows: ArrivingRows, from: number, to: number, needed: number): void {
    for (const name of ['features', 'labels', 'times', 'labelTimes'] as const) {
      const values = rows[name];
      if (values) this.columns[name].write(this.rows, values, from, to, needed);
    }
    this.rows += to - from;
  }

  setLabel(row: number, label: number): void {
    this.columns.labels.set(row, label);
  }

  labels(start: number, rows: number): Int16Array {
    return this.columns.labels.read(start, rows) as Int16Array;
  }

  /** A batch that arrived in one piece stays the same object, so that a learner can reuse the work of predicting it. */
  batch(index: number, start: number, rows: number): MemoryBatch {
    const { latest } = this;
    if (latest?.start === start && latest.batch.rows === rows && latest.batch.index === index) return latest.batch;
    this.latest = {
      start,
      batch: new MemoryBatch(index, rows, this.columns.features.read(start, rows) as Float32Array),
    };
    return this.latest.batch;
  }
}
