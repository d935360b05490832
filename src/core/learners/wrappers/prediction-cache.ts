import type { PartitionedBatch } from '../../task.js';
import { andThen } from '../../task.js';
import type { BaseLearner } from './wrapper.js';

/** Keeps a base's latest scores until it changes, so that a wrapper need not have the same batch predicted twice. */
export class PredictionCache {
  private latest?: { batch: PartitionedBatch; index: number; offset?: number; scores: Float32Array };

  predict(base: BaseLearner, batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    const { index, offset } = batch;
    return andThen(base.predict(batch), (scores) => {
      this.latest = { batch, index, offset, scores: scores.slice() };
      return scores;
    });
  }

  /** A copy of the base's present scores for the batch. It empties the cache, as the base is about to change. */
  async take(base: BaseLearner, batch: PartitionedBatch): Promise<Float32Array> {
    const { latest } = this;
    this.clear();
    const isKept = latest?.batch === batch && latest.index === batch.index && latest.offset === batch.offset;
    return isKept ? latest.scores : (await base.predict(batch)).slice();
  }

  clear(): void {
    this.latest = undefined;
  }
}
