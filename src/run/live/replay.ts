/** Recognises the lines that a sender repeats after a restart, by hashes of the latest lines. */
import type { ArrivingRows } from '../../core/protocol/live/source.js';
import { countBelow } from '../../core/support/arrays.js';
import type { SeenLines } from '../../store/formats.js';

/** At least this many lines are remembered, and at most twice as many. */
export const REMEMBERED_LINES = 500_000;

/** Two 32-bit hashes with different multipliers, which end as one whole number of 53 bits. */
class LineHash {
  private low = 0;
  private high = 0;
  private readonly float = new Float64Array(1);
  private readonly words = new Int32Array(this.float.buffer);

  addNumber(value: number): void {
    this.float[0] = Number.isNaN(value) ? Number.POSITIVE_INFINITY : value;
    this.addWord(this.words[0]);
    this.addWord(this.words[1]);
  }

  addText(text: string): void {
    for (let at = 0; at < text.length; at++) this.addWord(text.charCodeAt(at));
  }

  /** Gives the hash, and starts the next. */
  take(): number {
    const hash = (this.high >>> 11) * 2 ** 32 + (this.low >>> 0);
    this.low = 0;
    this.high = 0;
    return hash;
  }

  private addWord(word: number): void {
    const low = Math.imul(this.low ^ word, 0x9e3779b1) + 1;
    const high = Math.imul(this.high ^ word, 0x85ebca6b) + 1;
    this.low = low ^ (low >>> 15);
    this.high = high ^ (high >>> 13);
  }
}

export function noSeenLines(): SeenLines {
  const lines = { older: new Float64Array(0), newer: new Float64Array(0), newerCount: 0, forgotten: 0 };
  return { ...lines, first: Number.NaN, olderTime: Number.NaN, newerTime: Number.NaN, latestTime: Number.NaN };
}

/** Only lines from before the restart can be repeats, and each of them only once. */
export class ReplayWatch {
  private readonly hash = new LineHash();
  /** The hashes from before the restart in ascending order, with a 1 for each that has come again. */
  private readonly before: Float64Array;
  private readonly hasComeAgain: Uint8Array;
  /** Without ids, equal rows may be separate events. Then an equal row at the latest time is no proof of a replay. */
  private readonly hasEqualRows: boolean;
  private readonly restartTime: number;
  private isReplaying = false;
  private isAtStart = true;
  /** The rest of a replay from the stream's first line, as far as its lines are forgotten. */
  private toPass = 0;

  /** `seen` is changed in place. */
  constructor(
    readonly seen: SeenLines,
    hasIds: boolean,
  ) {
    const before = new Float64Array(seen.older.length + seen.newerCount);
    before.set(seen.older);
    before.set(seen.newer.subarray(0, seen.newerCount), seen.older.length);
    this.before = before.sort();
    this.hasComeAgain = new Uint8Array(before.length);
    this.hasEqualRows = !hasIds && before.some((hash, at) => hash === before[at - 1]);
    this.restartTime = seen.latestTime;
  }

  /** Whether row `at` came before the restart. Otherwise it is remembered. */
  isRepeatedRow({ schema, features, tokens, labels, ids, times, ownTimes }: ArrivingRows, at: number): boolean {
    const { hash, seen } = this;
    const width = schema.features.length;
    const time = ownTimes?.[at] ?? Number.NaN;
    for (let cell = at * width; cell < (at + 1) * width; cell++) hash.addNumber(features[cell]);
    for (let cell = tokens?.ends[at - 1] ?? 0; tokens && cell < tokens.ends[at]; cell++) {
      hash.addNumber(tokens.hashes[cell] + tokens.values[cell]);
    }
    hash.addNumber(labels[at]);
    hash.addNumber(time);
    hash.addText(ids?.[at] ?? '');
    const isForgotten = this.isAtStart && seen.forgotten > 0 && time <= seen.olderTime;
    const isDoubtful = this.hasEqualRows && time === this.restartTime;
    if (this.isRepeat(hash.take(), isDoubtful, isForgotten)) return true;
    if (times) seen.latestTime = times[at];
    return false;
  }

  /** The same for a label line or a bad line. These can recur, so they count as repeats only among other repeats. */
  isRepeatedLine(text: string, mayRecur: boolean): boolean {
    this.hash.addText(text);
    return this.isRepeat(this.hash.take(), mayRecur, this.isAtStart && this.isReplaying && this.seen.forgotten > 0);
  }

  private isRepeat(hash: number, isDoubtful: boolean, isForgotten: boolean): boolean {
    if (this.isAtStart && !this.isReplaying && hash === this.seen.first) this.toPass = this.seen.forgotten;
    if (this.toPass > 0) {
      this.toPass--;
      this.isReplaying = true;
    } else {
      const isRemembered = (this.isReplaying || !isDoubtful) && this.claim(hash);
      this.isReplaying = isRemembered || isForgotten;
      if (isRemembered) this.isAtStart = false;
    }
    if (!this.isReplaying) this.remember(hash);
    return this.isReplaying;
  }

  private claim(hash: number): boolean {
    const { before, hasComeAgain } = this;
    let at = countBelow(before, hash);
    while (before[at] === hash && hasComeAgain[at]) at++;
    if (before[at] !== hash) return false;
    hasComeAgain[at] = 1;
    return true;
  }

  private remember(hash: number): void {
    const { seen } = this;
    this.isAtStart = false;
    if (Number.isNaN(seen.first)) seen.first = hash;
    if (seen.newerCount === REMEMBERED_LINES) {
      seen.forgotten += seen.older.length;
      Object.assign(seen, { older: seen.newer, olderTime: seen.newerTime, newer: new Float64Array(0), newerCount: 0 });
      seen.newerTime = seen.latestTime;
    }
    if (seen.newerCount === seen.newer.length) {
      const longer = new Float64Array(Math.min(REMEMBERED_LINES, 2 * seen.newerCount + 64));
      longer.set(seen.newer);
      seen.newer = longer;
    }
    seen.newer[seen.newerCount++] = hash;
  }
}
