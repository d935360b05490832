/** Fewer rises than this may be chance, or a setting that was turned up now and then. */
const FEWEST_RISES = 9;

/** Watches for features that never fall, such as row numbers and time stamps. Each drops out at its first fall. */
export class RisingWatch {
  private candidates: { slot: number; last: number; rises: number }[];

  constructor(
    slots: number[],
    private readonly width: number,
  ) {
    this.candidates = slots.map((slot) => ({ slot, last: Number.NaN, rises: 0 }));
  }

  add(features: Float32Array): void {
    this.candidates = this.candidates.filter((candidate) => {
      for (let at = candidate.slot; at < features.length; at += this.width) {
        const value = features[at];
        if (value < candidate.last) return false;
        if (value > candidate.last) candidate.rises++;
        if (!Number.isNaN(value)) candidate.last = value;
      }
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
