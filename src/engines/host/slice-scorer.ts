import { predictClasses } from '../../core/metrics/decision.js';
import { addRows, emptySums } from '../../core/metrics/registry.js';
import type { ScoredSlice, ScoringTerms } from '../../core/protocol/hosted.js';
import { NO_LABEL } from '../../core/schema.js';
import { countLabelled } from '../../kernels/scoring/index.js';

let [predicted, majority] = [new Int16Array(0), new Int16Array(0)];

/** Scores consecutive rows of a batch on their host, with one slice of sums for each window that they reach into. */
export class SliceScorer {
  readonly slices: ScoredSlice[] = [];
  private rowsInWindow: number;

  /** `labels` are those of the whole batch, and `next` is the first row to be scored. */
  constructor(
    private readonly terms: ScoringTerms,
    private readonly labels: Int16Array,
    private next: number,
  ) {
    this.rowsInWindow = (terms.rowsInWindow + countLabelled(labels.subarray(0, next))) % terms.windowSize;
  }

  /** Scores the next rows. */
  add(scores: Float32Array, rows: number): void {
    const { labels, next: first } = this;
    const { rules, commonest, windowSize } = this.terms;
    if (predicted.length < rows) [predicted, majority] = [new Int16Array(rows + 1), new Int16Array(rows + 1)];
    predictClasses(scores, rules, predicted.subarray(0, rows));
    majority.fill(commonest, 0, rows);
    this.next += rows;
    for (let from = this.labelledFrom(first); from < this.next; ) {
      const { to, labelled } = this.stretch(from, windowSize - this.rowsInWindow);
      const scored = {
        scores: scores.subarray((from - first) * rules.classes, (to - first) * rules.classes),
        labels: labels.subarray(from, to),
        predicted: predicted.subarray(from - first, to - first),
        majority: majority.subarray(0, to - from),
        previousLabel: this.labelBefore(from),
      };
      const slice = this.sliceAt(from);
      addRows(slice.sums, scored, rules);
      slice.rows += labelled;
      this.rowsInWindow = (this.rowsInWindow + labelled) % windowSize;
      from = this.labelledFrom(to);
    }
  }

  /** The longest stretch of the rows being scored that starts at `from` and has no more than `most` labels. */
  private stretch(from: number, most: number): { to: number; labelled: number } {
    const { labels, next } = this;
    let to = Math.min(next, from + most);
    let labelled = countLabelled(labels.subarray(from, to));
    for (; to < next && labelled < most; to++) if (labels[to] !== NO_LABEL) labelled++;
    return { to, labelled };
  }

  private sliceAt(start: number): ScoredSlice {
    const { slices, terms } = this;
    if (slices.length === 0 || this.rowsInWindow === 0) {
      slices.push({ start, rows: 0, sums: emptySums(terms.rules, terms.windowSize) });
    }
    return slices[slices.length - 1];
  }

  private labelledFrom(start: number): number {
    let row = start;
    while (row < this.next && this.labels[row] === NO_LABEL) row++;
    return row;
  }

  private labelBefore(start: number): number {
    for (let row = start - 1; row >= 0; row--) if (this.labels[row] !== NO_LABEL) return this.labels[row];
    return this.terms.previousLabel;
  }
}
