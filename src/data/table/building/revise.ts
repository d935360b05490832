import type { Feature } from '../../../core/schema.js';
import { betterOffset, mergesValues } from '../columns/offsets.js';
import type { TableWriter } from '../writer.js';
import type { RoundedNumbers } from './rounded-numbers.js';

/** Each feature's offset before and after the whole table was seen, by slot. */
export interface Revision {
  before: number[];
  offsets: number[];
  /** Of each feature with large numbers, whether float32 still merges its values. */
  merges: Map<number, boolean>;
}

/** Keeps each offset unless it merges values and another does better. Those of a saved model are `fixed`. */
export function reviseOffsets(features: Feature[], rounded: RoundedNumbers, fixed: boolean): Revision {
  const before = features.map((feature) => (feature.kind === 'numeric' ? feature.offset : 0));
  const offsets = [...before];
  const merges = new Map<number, boolean>();
  for (const [slot, values] of rounded.sample(before)) {
    if (!fixed && mergesValues(values, before[slot])) offsets[slot] = betterOffset(values, before[slot]);
    merges.set(slot, mergesValues(values, offsets[slot]));
  }
  return { before, offsets, merges };
}

/** Stores the features again with their new offsets and with only the `kept` slots, if that changes anything. */
export async function applyRevision(
  writer: TableWriter,
  rounded: RoundedNumbers,
  { before, offsets }: Revision,
  kept: number[],
): Promise<void> {
  const width = before.length;
  const moved = kept.filter((slot) => offsets[slot] !== before[slot]);
  if (moved.length === 0 && kept.length === width) return;
  const entries = rounded.entries(width);
  let entry = entries.next().value;
  await writer.rewriteFeatures(width, (features, start) => {
    for (const slot of moved) {
      for (let at = slot; at < features.length; at += width) features[at] = features[at] + before[slot] - offsets[slot];
    }
    for (; entry && entry[0] < start * width + features.length; entry = entries.next().value) {
      features[entry[0] - start * width] = entry[1] - offsets[entry[0] % width];
    }
    let filled = 0;
    for (let at = 0; at < features.length; at += width)
      for (const slot of kept) features[filled++] = features[at + slot];
    return features.subarray(0, filled);
  });
}
