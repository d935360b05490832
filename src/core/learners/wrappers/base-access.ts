// How a wrapper stands between the protocol and its base: it keeps the base's scores and purchases.

import type { LabelOracle, LoadedCode, Revealed } from '../../learner.js';
import { BatchOracle, countLabelled } from '../../protocol/labels/oracle.js';
import { NO_LABEL } from '../../schema.js';
import { sum } from '../../support/arrays.js';
import { andThen, MemoryBatch, type PartitionedBatch } from '../../task.js';
import { sliceTokens } from '../../tokens.js';
import type { BaseLearner } from './wrapper.js';

/** Passes a base's purchases on to `oracle`, and keeps them in `bought`, which has one entry per row. */
export function recordPurchases(oracle: LabelOracle, rows: number): { oracle: LabelOracle; bought: Int16Array } {
  const bought = new Int16Array(rows).fill(NO_LABEL);
  const record = (revealed: Revealed): Revealed => {
    for (let at = 0; at < revealed.rows.length; at++) bought[revealed.rows[at]] = revealed.labels[at];
    return revealed;
  };
  const recording: LabelOracle = {
    get remaining() {
      return oracle.remaining;
    },
    available: () => oracle.available(),
    draw: (count) => record(oracle.draw(count)),
    ask: (wanted) => record(oracle.ask(wanted)),
    countCorrect: oracle.countCorrect?.bind(oracle),
  };
  return { oracle: recording, bought };
}

type Part = Pick<BaseLearner, 'finish' | 'peakBytes' | 'loaded' | 'close'>;

/** Lets a wrapper finish and close its parts, and report the memory and the code of those that are a user's. */
export function speakFor(wrapper: object, parts: () => Part[]): void {
  const each = <T>(ask: (part: Part) => Promise<T> | undefined) => Promise.all(parts().map(ask));
  const methods: Part = {
    finish: async () => void (await each((part) => part.finish?.())),
    close: async () => void (await each((part) => part.close?.())),
  };
  if (parts().some((part) => part.peakBytes)) {
    methods.peakBytes = async () => sum((await each((part) => part.peakBytes?.())).map((bytes) => bytes ?? 0));
  }
  if (parts().some((part) => part.loaded)) {
    methods.loaded = async () => {
      const all = await each((part) => part.loaded?.());
      const merged = (kind: keyof LoadedCode) =>
        all.some((one) => one?.[kind]) ? Object.assign({}, ...all.map((one) => one?.[kind])) : undefined;
      return { files: merged('files'), packages: merged('packages') };
    };
  }
  Object.assign(wrapper, methods);
}

/** The rows of a batch from `first` on, without their places in the stream. */
export function rowsFrom(batch: PartitionedBatch, first: number): PartitionedBatch {
  const features = batch.features();
  const tokens = batch.tokens && sliceTokens(batch.tokens(), first, batch.rows);
  return new MemoryBatch(
    batch.index,
    batch.rows - first,
    features.subarray(first * (features.length / batch.rows)),
    1,
    tokens,
  );
}

/** Gives away labels that the wrapper already holds: bought ones or pseudo-labels. It has no hidden ones. */
export function freeOracle(labels: Int16Array, seed: number, batch: number): LabelOracle {
  return new BatchOracle(labels, { allowance: countLabelled(labels), seed, batch, readsHiddenLabels: true });
}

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
