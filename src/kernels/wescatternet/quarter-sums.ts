import { CHUNK_ROWS, type EncodedRows, type RowSource } from '../linear/encoded-rows.js';
import type { Address } from '../linear/kernels.js';

export const QUARTERS = 4;

/** Consecutive rows, with each input summed over them. Plain data. */
export interface Segment {
  rows: number;
  sums: Float64Array;
}

/** What the drift test (equation 8) knows of some rows. Plain data. */
export interface InputStatistics {
  segments: Segment[];
  /** The lows of the dense inputs, then their highs. Only those of the numeric inputs mean anything. */
  ranges: Float32Array;
}

/** Encodes the rows of a partition, and on the way sums their inputs by the quarter of the batch that they lie in. */
export class QuarterSums {
  private readonly sums: Address;
  private readonly counts = new Array<number>(QUARTERS).fill(0);
  private batchRows = 0;
  private quarter = 0;

  constructor(private readonly rows: EncodedRows) {
    this.sums = rows.heap.allocate(QUARTERS * rows.encoding.inputs * 8);
  }

  start(batchRows: number): void {
    const { rows } = this;
    this.batchRows = batchRows;
    this.quarter = 0;
    this.counts.fill(0);
    rows.heap.fillFloats(this.sums, 0, 2 * QUARTERS * rows.encoding.inputs);
    rows.resetRanges();
  }

  /** Encodes `count` rows of `source` from row `start`, which is row `batchRow` of the batch. */
  encodeFrom(source: RowSource, start: number, count: number, batchRow: number): void {
    const { rows } = this;
    rows.readPiece(source, start, count);
    for (let from = 0; from < count; ) {
      const quarterEnd = Math.round(((this.quarter + 1) * this.batchRows) / QUARTERS) - batchRow;
      if (quarterEnd <= from) {
        this.quarter++;
        continue;
      }
      // Sums are float32 within a chunk, so the figures depend on where chunks end.
      const to = Math.min(count, quarterEnd, from - (from % CHUNK_ROWS) + CHUNK_ROWS);
      rows.encodeAndSum(from, to - from, this.sums + this.quarter * rows.encoding.inputs * 8);
      this.counts[this.quarter] += to - from;
      from = to;
    }
  }

  /** Four segments, of which some may be empty. */
  read(): InputStatistics {
    const { heap, encoding, ranges } = this.rows;
    const { inputs } = encoding;
    const segments = this.counts.map((rows, at) => ({
      rows,
      sums: heap.f64(this.sums + at * inputs * 8, inputs).slice(),
    }));
    return { segments, ranges: ranges().slice() };
  }
}
