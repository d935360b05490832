import type { Learner } from '../learner.js';
import { gatherRows } from '../support/arrays.js';
import { MemoryBatch, type PartitionedBatch } from '../task.js';
import { Evaluation, type LabelledSource, type Observer } from './evaluate.js';
import { type Tally, tallyPredictions } from './scoreboard.js';
import type { ProtocolSettings } from './settings.js';

/** A stream without every `folds`th row, counting from row `fold`. Those are held out. */
export class Fold implements LabelledSource {
  readonly rows: number;

  constructor(
    private readonly whole: LabelledSource,
    private readonly fold: number,
    private readonly folds: number,
  ) {
    this.rows = whole.rows - Math.ceil((whole.rows - fold) / folds);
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
    const features = this.whole.batch(index, from, length, 1).features();
    return new MemoryBatch(index, chosen.length, gatherRows(features, this.schema.features.length, chosen), partitions);
  }

  /** The stretch of the whole stream that a range of kept rows spans, and which of its rows are kept, or held out. */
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
 * cost. On a drifting one it tests each model on its own concept.
 */
export async function scoreHeldOut(
  fold: Fold,
  learner: Learner<PartitionedBatch>,
  settings: ProtocolSettings,
  observer: Observer = {},
): Promise<Tally> {
  const tally = { rows: 0, correct: 0 };
  const betweenBatches: Observer['betweenBatches'] = async (state, rowsDone, moment) => {
    const index = state.nextBatch - 1;
    const start = index * settings.batchSize;
    const labels = fold.labels(start, rowsDone - start, true);
    if (labels.length > 0) {
      const batch = fold.batch(index, start, rowsDone - start, settings.partitions, true);
      tallyPredictions(tally, await learner.predict(batch), labels);
    }
    await observer.betweenBatches?.(state, rowsDone, moment);
  };
  await new Evaluation(fold, learner, { ...settings, sameChunk: false }, { betweenBatches }).run();
  return tally;
}
