import { copyCells } from '../../../kernels/memory/copy.js';
import { type RowView, viewSchema } from '../../features/view.js';
import { viewRows } from '../../features/view-rows.js';
import { NO_LABEL, type Schema } from '../../schema.js';
import { MemoryBatch } from '../../task.js';
import { joinTokens, sliceTokens, type Tokens } from '../../tokens.js';
import { addCategoryRows, knownCategoryRows } from '../growth.js';
import type { LabelledSource } from '../source.js';

/** Consecutive rows of a stream that is still arriving. */
export interface ArrivingRows {
  /** It covers these rows and all before them. */
  schema: Schema;
  features: Float32Array;
  tokens?: Tokens;
  labels: Int16Array;
  /** The stream's clock at each row, which never falls, and the time that the row itself gave. */
  times?: Float64Array;
  ownTimes?: Float64Array;
  labelTimes?: Float64Array;
  ids?: string[];
}

type Cells = Float32Array | Float64Array | Int16Array;
const COLUMNS = ['features', 'labels', 'times', 'labelTimes', 'asked'] as const;
type ColumnName = (typeof COLUMNS)[number];

/** The rows that a live source still needs, from row `first` on. Plain data. */
export interface KeptRows {
  /** As the rows were read. The rest is as the learner sees them. */
  schema: Schema;
  categoryRows: number[][];
  first: number;
  rows: number;
  columns: Partial<Record<ColumnName, Cells>>;
  /** In the pieces in which they came, each with the place of its first row. */
  tokens: { start: number; tokens: Tokens }[];
}

/** Which columns a live source has beside features and labels. */
export interface LiveColumns {
  time?: boolean;
  labelTime?: boolean;
  /** Only the labels that were asked for may be learned. */
  asked?: boolean;
}

/** One column of the rows that are still needed, from row `first` on. */
class Column {
  constructor(
    private cells: Cells,
    private first: number,
    private readonly width = 1,
  ) {}

  /** Stores rows `from` to `to` of `values` from row `start` on. The rows before `needed` may be dropped to make room. */
  write(start: number, values: Cells, from: number, to: number, needed: number): void {
    const { width } = this;
    if ((start + to - from - this.first) * width > this.cells.length) {
      const kept = this.cells.subarray((needed - this.first) * width, (start - this.first) * width);
      const length = kept.length + (to - from) * width;
      if (2 * length > this.cells.length) this.cells = this.newCells(4 * length);
      this.cells.set(kept);
      this.first = needed;
    }
    copyCells(this.cells, (start - this.first) * width, values, from * width, (to - from) * width);
  }

  read<T extends Cells>(start: number, rows: number): T {
    const values = this.newCells(rows * this.width);
    copyCells(values, 0, this.cells, (start - this.first) * this.width, values.length);
    return values as T;
  }

  set(row: number, value: number): void {
    this.cells[row - this.first] = value;
  }

  private newCells(length: number): Cells {
    return new (this.cells.constructor as new (length: number) => Cells)(length);
  }
}

/** A source before its first row. */
export function noRows(schema: Schema, has: LiveColumns, view?: RowView): KeptRows {
  const columns = {
    features: new Float32Array(0),
    labels: new Int16Array(0),
    times: has.time ? new Float64Array(0) : undefined,
    labelTimes: has.labelTime ? new Float64Array(0) : undefined,
    asked: has.asked ? new Int16Array(0) : undefined,
  };
  return {
    schema,
    categoryRows: knownCategoryRows(view ? viewSchema(view, schema) : schema),
    first: 0,
    rows: 0,
    columns,
    tokens: [],
  };
}

/** A stream that does not end. It keeps only the rows that the protocol has yet to finish with. */
export class LiveSource implements LabelledSource {
  readonly isEndless = true;
  readonly categoryRows: number[][];
  readonly times?: LabelledSource['times'];
  readonly labelTimes?: LabelledSource['labelTimes'];
  readonly labelsOnOffer?: LabelledSource['labelsOnOffer'];
  rows: number;
  schema: Schema;
  rawSchema: Schema;
  private readonly columns: Partial<Record<ColumnName, Column>> = {};
  private readonly tokens: KeptRows['tokens'];
  private needed: number;
  private latest?: { start: number; batch: MemoryBatch };

  constructor(
    { schema, categoryRows, first, rows, columns, tokens }: KeptRows,
    private readonly view?: RowView,
  ) {
    this.tokens = tokens;
    this.rawSchema = schema;
    this.schema = view ? viewSchema(view, schema) : schema;
    this.categoryRows = categoryRows;
    this.rows = rows;
    this.needed = first;
    for (const name of COLUMNS) {
      const cells = columns[name];
      if (cells) this.columns[name] = new Column(cells, first, name === 'features' ? this.schema.features.length : 1);
    }
    const { times, labelTimes, asked } = this.columns;
    this.times = times && ((start, count) => times.read(start, count));
    this.labelTimes = labelTimes && ((start, count) => labelTimes.read(start, count));
    this.labelsOnOffer =
      asked &&
      ((start, count) => {
        const marks = asked.read(start, count);
        return this.labels(start, count).map((label, row) => (marks[row] ? label : NO_LABEL));
      });
  }

  kept(): KeptRows {
    const { rawSchema: schema, categoryRows, needed: first, rows, tokens } = this;
    const columns = Object.fromEntries(COLUMNS.map((name) => [name, this.columns[name]?.read(first, rows - first)]));
    return { schema, categoryRows, first, rows, columns, tokens };
  }

  /** Takes the schema of rows that have been read, and gives them as the learner sees them. */
  viewed(rows: ArrivingRows): ArrivingRows {
    const { view } = this;
    const { schema, labels, features, tokens } = rows;
    if (schema !== this.rawSchema) this.schema = view ? viewSchema(view, schema) : schema;
    this.rawSchema = schema;
    return { ...rows, schema: this.schema, ...(view && viewRows(view, schema, labels.length, features, tokens)) };
  }

  /** Adds rows `from` to `to` of viewed `rows`. Nothing before row `needed` of the stream will be read again. */
  append(rows: ArrivingRows, from: number, to: number, needed: number): void {
    const { columns, rows: start } = this;
    const width = rows.schema.features.length;
    this.needed = needed;
    addCategoryRows(this.categoryRows, rows.schema, rows.features.subarray(from * width, to * width), start);
    for (const name of ['features', 'labels', 'times', 'labelTimes'] as const) {
      columns[name]?.write(start, rows[name] as Cells, from, to, needed);
    }
    columns.asked?.write(start, new Int16Array(to - from).fill(1), 0, to - from, needed);
    if (rows.tokens) {
      this.tokens.splice(0, Math.max(0, this.pieceOf(needed)));
      this.tokens.push({ start, tokens: sliceTokens(rows.tokens, from, to) });
    }
    this.rows += to - from;
  }

  setLabel(row: number, label: number): void {
    this.columns.labels?.set(row, label);
  }

  /** A row counts as asked for until this says otherwise, as those of the warm-up do. */
  setAsked(row: number, mark: number): void {
    this.columns.asked?.set(row, mark);
  }

  labels(start: number, rows: number): Int16Array {
    return (this.columns.labels as Column).read(start, rows);
  }

  /** A batch that arrived in one piece stays the same object, so that a learner can reuse the work of predicting it. */
  batch(index: number, start: number, rows: number): MemoryBatch {
    const { latest } = this;
    if (latest?.start === start && latest.batch.rows === rows && latest.batch.index === index) return latest.batch;
    const features = (this.columns.features as Column).read<Float32Array>(start, rows);
    this.latest = { start, batch: new MemoryBatch(index, rows, features, 1, this.tokensOf(start, start + rows)) };
    return this.latest.batch;
  }

  private tokensOf(start: number, end: number): Tokens | undefined {
    if (this.tokens.length === 0) return undefined;
    const pieces = this.tokens.slice(this.pieceOf(start), this.pieceOf(end - 1) + 1);
    return joinTokens(
      pieces.map(({ start: first, tokens }) =>
        sliceTokens(tokens, Math.max(0, start - first), Math.min(tokens.ends.length, end - first)),
      ),
    );
  }

  /** Which piece of tokens has this row. */
  private pieceOf(row: number): number {
    let [low, high] = [0, this.tokens.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.tokens[middle].start <= row) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }
}
