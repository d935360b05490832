/** Remembers the scores of batches until their labels have come, for a query strategy and for the predictions file. */
import { copyCells } from '../../../kernels/memory/copy.js';
import type { BatchSpan } from '../batches.js';
import type { LabelledSource } from '../source.js';

/** Plain data. */
export interface UnsettledBatch {
  index: number;
  start: number;
  /** Absent for a batch that only trains. */
  scores?: Float32Array;
  /** It was predicted before the first labels were due, so its scores do not count. */
  isUnscored?: boolean;
  /** 1 for each row whose label was bought. */
  revealed: Uint8Array;
  /** The rows whose labels may still come. */
  openRows: number;
}

/** A batch whose labels have all been delivered, or will never be. */
export interface SettledBatch extends Omit<UnsettledBatch, 'openRows' | 'isUnscored'> {
  labels: Int16Array;
}

export class UnsettledBatches {
  /** The batches before this one in `batches` have been settled, and are dropped now and then. */
  private first = 0;

  constructor(
    private readonly batches: UnsettledBatch[],
    private readonly source: LabelledSource,
    private readonly rules: { classes: number },
    private readonly onSettled?: (batch: SettledBatch) => void,
  ) {}

  /** The scores are copied, as a learner may reuse its array. */
  add({ index, start, rows }: BatchSpan, scores: Float32Array | undefined, isScored: boolean): void {
    const revealed = new Uint8Array(rows);
    this.batches.push({ index, start, scores: scores?.slice(), isUnscored: !isScored, revealed, openRows: rows });
  }

  /** The scores that these rows got when they arrived: 0 for a row that was not predicted, and undefined if none was. */
  scoresOf(places: number | number[], rows: number): Float32Array | undefined {
    const { classes } = this.rules;
    let gathered: Float32Array | undefined;
    this.eachRun(places, rows, ({ scores }, from, to, count) => {
      if (!scores) return;
      gathered ??= new Float32Array(rows * classes);
      copyCells(gathered, to * classes, scores, from * classes, count * classes);
    });
    return gathered;
  }

  /** Marks rows whose labels have come or never will. `revealed` has a 1 for each that was bought. */
  close(places: number | number[], rows: number, revealed?: Uint8Array): void {
    this.eachRun(places, rows, (batch, from, to, count) => {
      batch.openRows -= count;
      for (let at = 0; revealed && at < count; at++) batch.revealed[from + at] = revealed[to + at];
    });
  }

  /** Reports, in order, the batches that have no open rows, or with `all` every batch. */
  settle(all = false): void {
    const { batches } = this;
    for (; this.first < batches.length && (all || batches[this.first].openRows === 0); this.first++) {
      const { index, start, revealed, isUnscored } = batches[this.first];
      const scores = isUnscored ? undefined : batches[this.first].scores;
      this.onSettled?.({ index, start, scores, revealed, labels: this.source.labels(start, revealed.length) });
    }
    if (2 * this.first >= batches.length) this.dropSettled();
  }

  dropSettled(): void {
    this.batches.splice(0, this.first);
    this.first = 0;
  }

  /** Visits each run of the rows that lies in one batch: `count` rows, from row `from` of the batch and `to` of the given. */
  private eachRun(
    places: number | number[],
    rows: number,
    visit: (batch: UnsettledBatch, from: number, to: number, count: number) => void,
  ): void {
    for (let to = 0; to < rows; ) {
      const row = typeof places === 'number' ? places + to : places[to];
      const batch = this.holding(row);
      const count = typeof places === 'number' ? Math.min(rows - to, batch.start + batch.revealed.length - row) : 1;
      visit(batch, row - batch.start, to, count);
      to += count;
    }
  }

  private holding(row: number): UnsettledBatch {
    const { batches } = this;
    let [low, high] = [this.first, batches.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (batches[middle].start <= row) low = middle;
      else high = middle - 1;
    }
    return batches[low];
  }
}
