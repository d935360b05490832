import { predictClasses } from '../../core/metrics/decision.js';
import type { ScoringRules } from '../../core/metrics/metric.js';
import { csvCell } from '../../core/support/csv-cell.js';
import { writeCount, writeFloat } from '../../core/support/decimal.js';

const PIECE_BYTES = 2 ** 16;
/** The most bytes of a number, with its separator. */
const NUMBER_BYTES = 20;
const [COMMA, NEWLINE] = Buffer.from(',\n');
const NO_NAME = Buffer.alloc(0);

/** The ids and times of consecutive rows, where the stream has them. */
export interface NamedRows {
  ids?: string[];
  times?: Float64Array;
  /** 1 for each row whose label is wanted. */
  asked?: Uint8Array;
}

/** Builds CSV lines with a score per class, and then any id, time and request for the label. */
export class PredictionLines {
  readonly header: string;
  private readonly scoreColumns: number;
  private names: Buffer[] = [];
  private bytes = Buffer.alloc(0);
  private lineBytes = 0;
  private end = 0;

  /** `columns` are those before the scores. */
  constructor(
    private readonly columns: string[],
    classes: string[],
    has: { id?: boolean; time?: boolean; ask?: boolean } = {},
  ) {
    const last = (['id', 'time', 'ask'] as const).filter((column) => has[column]);
    this.header = `${[...columns, ...classes.map((name) => csvCell(`score_${name}`)), ...last].join(',')}\n`;
    this.scoreColumns = classes.length;
    this.nameClasses(classes);
  }

  /** A class that came after the header can be predicted, and has no column for its score. */
  nameClasses(classes: string[]): void {
    this.names = classes.map((name) => Buffer.from(csvCell(name)));
    const widestCell = Math.max(NUMBER_BYTES, ...this.names.map(({ length }) => length + 1));
    this.lineBytes = this.columns.length * widestCell + (this.scoreColumns + 1) * NUMBER_BYTES;
    this.bytes = Buffer.concat([this.bytes], Math.max(this.bytes.length, PIECE_BYTES + this.lineBytes));
  }

  /** Then `take` must be called before the next line. */
  get isFull(): boolean {
    return this.end >= PIECE_BYTES;
  }

  addCount(count: number): void {
    this.end = writeCount(this.bytes, this.end, count);
    this.bytes[this.end++] = COMMA;
  }

  /** The cell is empty for no label. */
  addClass(label: number): void {
    const name = label < 0 ? NO_NAME : this.names[label];
    for (let at = 0; at < name.length; at++) this.bytes[this.end++] = name[at];
    this.bytes[this.end++] = COMMA;
  }

  /** Adds one row of a batch's scores, which has `classes` in a row, or empty cells without any. */
  endLine(scores: Float32Array | undefined, row: number, named?: NamedRows, classes = this.scoreColumns): void {
    const { bytes, scoreColumns } = this;
    for (let label = 0; label < scoreColumns; label++) {
      if (scores) this.end = writeFloat(bytes, this.end, scores[row * classes + label]);
      bytes[this.end++] = COMMA;
    }
    if (named?.ids) this.addText(csvCell(named.ids[row]));
    if (named?.times) this.addText(new Date(named.times[row]).toISOString());
    if (named?.asked) this.addCount(named.asked[row]);
    this.bytes[this.end - 1] = NEWLINE;
  }

  /** Adds a line `row,predicted,score_...` for each row of a batch. It yields the pieces that fill up on the way. */
  *ofBatch(
    batch: { start: number; rows: number; scores: Float32Array },
    rules: ScoringRules,
    named: NamedRows,
    firstRow = 0,
  ): Generator<Buffer> {
    const predicted = predictClasses(batch.scores, rules, new Int16Array(batch.rows));
    for (let row = firstRow; row < batch.rows; row++) {
      this.addCount(batch.start + row + 1);
      this.addClass(predicted[row]);
      this.endLine(batch.scores, row, named, rules.classes);
      if (this.isFull) yield this.take();
    }
  }

  /** The lines since the last call. */
  take(): Buffer {
    const lines = Buffer.from(this.bytes.subarray(0, this.end));
    this.end = 0;
    return lines;
  }

  /** An id may be of any length, so the buffer grows to hold it. */
  private addText(cell: string): void {
    const needed = this.end + 3 * cell.length + this.lineBytes;
    if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], needed);
    this.end += this.bytes.write(cell, this.end);
    this.bytes[this.end++] = COMMA;
  }
}
