import { type Tally, tallyPredictions } from '../metrics/decision.js';
import { gatherRows } from '../support/arrays.js';
import { MemoryBatch, type PartitionedBatch } from '../task.js';
import { gatherTokens } from '../tokens.js';
import { type BatchSpan, batchesOf } from './batches.js';
import type { Evaluation } from './evaluate.js';
import type { LabelledSource } from './source.js';

/** A stream without every `folds`th row, counting from row `fold`. Those are held out. */
export class Fold implements LabelledSource {
  readonly rows: number;
  readonly categoryRows?: number[][];
  readonly times?: LabelledSource['times'];
  readonly labelTimes?: LabelledSource['labelTimes'];

  constructor(
    private readonly whole: LabelledSource,
    private readonly fold: number,
    private readonly folds: number,
  ) {
    this.rows = this.keptAmong(whole.rows);
    this.categoryRows = whole.categoryRows?.map((rows) => rows.map((row) => this.keptAmong(row)));
    this.times = whole.times && this.ofKeptRows(whole.times.bind(whole));
    this.labelTimes = whole.labelTimes && this.ofKeptRows(whole.labelTimes.bind(whole));
  }

  get schema(): LabelledSource['schema'] {
    return this.whole.schema;
  }

  labels(start: number, rows: number, heldOut = false): Int16Array {
    const { from, length, chosen } = this.stretch(start, rows, heldOut);
    const labels = this.whole.labels(from, length);
    return Int16Array.from(chosen, (row) => labels[row]);
  }

  batch(index: number, start: number, rows: number, partitions: number, heldOut = false): PartitionedBatch {
    const { from, length, chosen } = this.stretch(start, rows, heldOut);
    const all = this.whole.batch(index, from, length, 1);
    const features = gatherRows(all.features(), this.schema.features.length, chosen);
    return new MemoryBatch(
      index,
      chosen.length,
      features,
      partitions,
      all.tokens && gatherTokens(all.tokens(), chosen),
    );
  }

  /** How many of the whole stream's first `rows` rows are kept. */
  keptAmong(rows: number): number {
    return rows - Math.ceil((rows - this.fold) / this.folds);
  }

  private ofKeptRows(
    read: (start: number, rows: number) => Float64Array,
  ): (start: number, rows: number) => Float64Array {
    return (start, rows) => {
      const { from, length, chosen } = this.stretch(start, rows, false);
      const values = read(from, length);
      return Float64Array.from(chosen, (row) => values[row]);
    };
  }

  /** The part of the whole stream that a range of kept rows spans, and which of its rows are kept, or held out. */
  private stretch(
    start: number,
    rows: number,
    heldOut: boolean,
  ): { from: number; length: number; chosen: Uint32Array } {
    const from = start === 0 ? 0 : this.placeOf(start);
    const length = Math.min(this.whole.rows, this.placeOf(start + rows)) - from;
    const chosen: number[] = [];
    for (let row = 0; row < length; row++) if (((from + row) % this.folds === this.fold) === heldOut) chosen.push(row);
    return { from, length, chosen: new Uint32Array(chosen) };
  }

  private placeOf(keptRow: number): number {
    const within = keptRow % (this.folds - 1);
    return Math.floor(keptRow / (this.folds - 1)) * this.folds + within + +(within >= this.fold);
  }
}

/**
 * Streams a fold to an untrained learner, and after each batch scores the rows that were held out of that stretch.
 * On a stationary stream this estimates the mean, over batches, of the accuracy on the whole held-out set, at a linear
 * cost. On a drifting one it tests each model on its own concept. The warm-up and the first `tuningRows` are not scored.
 */
export async function scoreHeldOut(fold: Fold, evaluation: Evaluation, tuningRows = 0): Promise<Tally> {
  const { settings, rules } = evaluation;
  const tally = { rows: 0, correct: 0 };
  const next = batchesOf(fold, settings);
  let learned: BatchSpan | undefined;
  async function score({ index, start, rows, isWarmup }: BatchSpan): Promise<void> {
    const labels = fold.labels(start, rows, true);
    if (labels.length === 0 || isWarmup || !evaluation.isScoring || start < fold.keptAmong(tuningRows)) return;
    const batch = fold.batch(index, start, rows, settings.partitions, true);
    tallyPredictions(tally, await evaluation.predict(batch, Number.POSITIVE_INFINITY), labels, rules);
  }
  await evaluation.run(async () => {
    if (learned) await score(learned);
    learned = next();
    return learned;
  });
  return tally;
}
