import { predictClasses } from '../../core/metrics/decision.js';
import type { ScoringRules } from '../../core/metrics/metric.js';
import { csvCell } from '../../core/support/csv-cell.js';
import { LineText, type PredictedRows } from '../../kernels/lines/index.js';

const PIECE_BYTES = 2 ** 18;

/** The ids and times of consecutive rows, where the stream has them. */
export interface NamedRows {
  ids?: string[];
  times?: Float64Array;
  /** 1 for each row whose label is wanted. */
  asked?: Uint8Array;
}

/** The cells after the scores of rows `from` to `to`, if there are any. No cell holds the zero that ends each row's. */
function tailsOf({ ids, times, asked }: NamedRows, from: number, to: number): Buffer | undefined {
  if (!ids && !times && !asked) return undefined;
  let tails = '';
  for (let row = from; row < to; row++) {
    const cells = [ids && csvCell(ids[row]), times && new Date(times[row]).toISOString(), asked?.[row]];
    tails += `${cells.filter((cell) => cell !== undefined).join(',')}\0`;
  }
  return Buffer.from(tails);
}

/** Builds CSV lines with a score per class, and then any id, time and request for the label. */
export class PredictionLines {
  readonly header: string;
  private readonly text: LineText;

  /** `columns` are those before the scores. */
  constructor(columns: string[], classes: string[], has: { id?: boolean; time?: boolean; ask?: boolean } = {}) {
    const last = (['id', 'time', 'ask'] as const).filter((column) => has[column]);
    this.header = `${[...columns, ...classes.map((name) => csvCell(`score_${name}`)), ...last].join(',')}\n`;
    this.text = new LineText(classes.length);
    this.nameClasses(classes);
  }

  /** A class that came after the header can be predicted, and has no column for its score. */
  nameClasses(classes: string[]): void {
    this.text.nameClasses(classes.map((name) => Buffer.from(`${csvCell(name)},`)));
  }

  /** Adds the lines of rows `from` to `to`. `write` gets each piece that fills up, which is valid only during the call. */
  add(rows: PredictedRows, named: NamedRows, from: number, to: number, write: (piece: Uint8Array) => void): void {
    const { text } = this;
    const step = Math.ceil(PIECE_BYTES / text.lineBytes);
    for (let first = from; first < to; first += step) {
      const end = Math.min(first + step, to);
      text.add(rows, first, end, tailsOf(named, first, end));
      if (text.length >= PIECE_BYTES) write(text.take());
    }
  }

  /** Adds a line `row,predicted,score_...` for each row of a batch. Returns the pieces that have filled up. */
  ofBatch(
    { start, rows, scores }: { start: number; rows: number; scores: Float32Array },
    rules: ScoringRules,
    named: NamedRows,
    firstRow = 0,
  ): Buffer[] {
    const predicted = predictClasses(scores, rules, new Int16Array(rows));
    const pieces: Buffer[] = [];
    this.add({ start, predicted, scores, classes: rules.classes }, named, firstRow, rows, (piece) => {
      pieces.push(Buffer.from(piece));
    });
    return pieces;
  }

  /** The lines since the last call. */
  take(): Buffer {
    return Buffer.from(this.text.take());
  }
}
