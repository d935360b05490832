import type { Rise } from '../cells/block.js';

/** Fewer rises than this may be chance, or a setting that was turned up now and then. */
const FEWEST_RISES = 9;

/** Undefined if the feature falls anywhere in these rows. */
function riseOf(features: Float32Array, width: number, slot: number): Rise | undefined {
  let at = slot;
  while (at < features.length && Number.isNaN(features[at])) at += width;
  const first = at < features.length ? features[at] : Number.NaN;
  let [last, rises] = [first, 0];
  for (; at < features.length; at += width) {
    const value = features[at];
    if (value < last) return undefined;
    if (value > last) {
      rises++;
      last = value;
    }
  }
  return { slot, first, last, rises };
}

/** Those of the `slots` that never fall in these rows. */
export function risesIn(features: Float32Array, width: number, slots: readonly number[]): Rise[] {
  return slots.flatMap((slot) => riseOf(features, width, slot) ?? []);
}

/** Watches for features that never fall, such as row numbers and time stamps. Each drops out at its first fall. */
export class RisingWatch {
  private candidates: Omit<Rise, 'first'>[];

  constructor(slots: number[]) {
    this.candidates = slots.map((slot) => ({ slot, last: Number.NaN, rises: 0 }));
  }

  /** The features that have not fallen yet. */
  watched(): number[] {
    return this.candidates.map(({ slot }) => slot);
  }

  /** Takes the rises of the next rows. */
  add(rises: Rise[]): void {
    const bySlot = new Map(rises.map((rise) => [rise.slot, rise]));
    this.candidates = this.candidates.filter((candidate) => {
      const next = bySlot.get(candidate.slot);
      if (!next || next.first < candidate.last) return false;
      candidate.rises += next.rises + Number(next.first > candidate.last);
      if (!Number.isNaN(next.last)) candidate.last = next.last;
      return true;
    });
  }

  drop(slot: number): void {
    this.candidates = this.candidates.filter((candidate) => candidate.slot !== slot);
  }

  slots(): number[] {
    return this.candidates.filter(({ rises }) => rises >= FEWEST_RISES).map(({ slot }) => slot);
  }
}
