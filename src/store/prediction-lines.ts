import { csvCell } from '../core/support/csv-cell.js';
import { writeFloat } from '../data/generators/text.js';

const PIECE_BYTES = 2 ** 16;
/** The most bytes of a number, with its separator. */
const NUMBER_BYTES = 20;
/** Up to here, `writeFloat` gives every digit of a whole number. */
const EXACT_COUNTS = 1e9;
const [COMMA, NEWLINE] = Buffer.from(',\n');
const NO_NAME = Buffer.alloc(0);

/** Builds CSV lines that end in a score per class. It makes no strings, which would cost more than predicting does. */
export class PredictionLines {
  readonly header: string;
  private readonly names: Buffer[];
  private readonly bytes: Buffer;
  private end = 0;

  /** `columns` are those before the scores. */
  constructor(columns: string[], classes: string[]) {
    this.header = `${[...columns, ...classes.map((name) => csvCell(`score_${name}`))].join(',')}\n`;
    this.names = classes.map((name) => Buffer.from(csvCell(name)));
    const widestCell = Math.max(NUMBER_BYTES, ...this.names.map(({ length }) => length + 1));
    this.bytes = Buffer.alloc(PIECE_BYTES + columns.length * widestCell + classes.length * NUMBER_BYTES);
  }

  /** Then `take` must be called before the next line. */
  get isFull(): boolean {
    return this.end >= PIECE_BYTES;
  }

  addCount(count: number): void {
    if (count < EXACT_COUNTS) this.end = writeFloat(this.bytes, this.end, count);
    else this.end += this.bytes.write(String(count), this.end);
    this.bytes[this.end++] = COMMA;
  }

  /** The cell is empty for no label. */
  addClass(label: number): void {
    const name = label < 0 ? NO_NAME : this.names[label];
    for (let at = 0; at < name.length; at++) this.bytes[this.end++] = name[at];
    this.bytes[this.end++] = COMMA;
  }

  /** Adds one row of a batch's scores, or empty cells without any. */
  endLine(scores: Float32Array | undefined, row: number): void {
    const { bytes, names } = this;
    for (let label = 0; label < names.length; label++) {
      if (scores) this.end = writeFloat(bytes, this.end, scores[row * names.length + label]);
      bytes[this.end++] = COMMA;
    }
    bytes[this.end - 1] = NEWLINE;
  }

  /** The lines since the last call. */
  take(): Buffer {
    const lines = Buffer.from(this.bytes.subarray(0, this.end));
    this.end = 0;
    return lines;
  }
}
