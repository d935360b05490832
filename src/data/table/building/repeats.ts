import type { Block } from '../cells/block.js';
import { hashText } from '../cells/words.js';
import { SAMPLE_ROWS } from '../columns/row-source.js';

/** A column is judged on this many values at most, as reading one that names each row is slow. */
const MOST_VALUES = 2 ** 19;
/** With this share of values that have occurred before, a column holds categories. */
const USUAL_REPEATS = 0.1;
/** Where more rows follow, this share is enough. It is far above that of hashes that are equal by chance. */
const EARLY_REPEATS = 0.001;

/** Finds out whether the values of a column repeat, when its first ones nearly all differ. */
export class Repeats {
  private readonly hashes: number[] = [];
  private nextCheck = 2 * SAMPLE_ROWS;

  constructor(private readonly slot: number) {}

  /** Whether the values repeat, or undefined while that is open. It does not depend on where blocks end. */
  add({ features, words }: Block, width: number): boolean | undefined {
    for (let at = this.slot; at < features.length; at += width) {
      const { name } = words[features[at]];
      if (name === null || this.hashes.push(hashText(name) | 0) < this.nextCheck) continue;
      if (this.nextCheck === MOST_VALUES) return this.finish(true);
      if (this.finish(false)) return true;
      this.nextCheck = Math.min(MOST_VALUES, 2 * this.nextCheck);
    }
    return undefined;
  }

  finish(moreMayFollow: boolean): boolean {
    const sorted = Int32Array.from(this.hashes).sort();
    const repeats = sorted.reduce((count, hash, at) => count + Number(hash === sorted[at - 1]), 0);
    return repeats >= (moreMayFollow ? EARLY_REPEATS : USUAL_REPEATS) * sorted.length;
  }
}
