import type { Revealed } from '../../learner.js';
import { concatenate, gatherRows } from '../../support/arrays.js';

/** A few labelled rows, unscaled: the only features that leave the partitions. */
export interface Sample {
  features: Float32Array;
  labels: Uint16Array;
}

export const NO_SAMPLE: Sample = { features: new Float32Array(0), labels: new Uint16Array(0) };

/** Every `step`th of the labelled rows. */
export function takeSample(features: Float32Array, width: number, revealed: Revealed, step: number): Sample {
  const rows = new Uint32Array(Math.ceil(revealed.rows.length / step));
  const labels = new Uint16Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    rows[at] = revealed.rows[at * step];
    labels[at] = revealed.labels[at * step];
  }
  return { features: gatherRows(features, width, rows), labels };
}

/** The last `most` rows. */
export function latestOf({ features, labels }: Sample, most: number): Sample {
  const from = Math.max(0, labels.length - Math.max(0, most));
  const width = features.length / Math.max(1, labels.length);
  return { features: features.subarray(from * width), labels: labels.subarray(from) };
}

/** The new samples joined, after as many of the earlier one's latest rows as it takes to have `fewest`. */
export function renewSample(earlier: Sample, fresh: readonly Sample[], fewest: number): Sample {
  const lacking = fresh.reduce((count, { labels }) => count - labels.length, fewest);
  const parts = [latestOf(earlier, lacking), ...fresh];
  return {
    features: concatenate(parts.map((part) => part.features)),
    labels: concatenate(parts.map((part) => part.labels)),
  };
}
