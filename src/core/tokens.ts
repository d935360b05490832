/** Sparse rows, as pairs of a hash and a value. */
import { sum } from './support/arrays.js';

/** The tokens of consecutive rows. Row `i` has those from `ends[i - 1]`, or 0, up to `ends[i]`. Plain data. */
export interface Tokens {
  ends: Uint32Array;
  hashes: Uint32Array;
  values: Float32Array;
}

/** A column's first categories have names and codes. Any further one is kept only as its hash. */
export const DICTIONARY_SIZE = 50_000;

/** What a cell holds for a category that is not in the dictionary: a whole number that a float32 holds exactly. */
export function hashedCell(hash: number): number {
  return DICTIONARY_SIZE + ((hash >>> 0) % (2 ** 24 - DICTIONARY_SIZE));
}

/** Murmur3's finaliser, after which every bit depends on every other. */
export function finalise(hash: number): number {
  let mixed = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 16)) >>> 0;
}

/** Rows `from` to `to`. They share the memory of `tokens`. */
export function sliceTokens({ ends, hashes, values }: Tokens, from: number, to: number): Tokens {
  const [first, last] = [ends[from - 1] ?? 0, ends[to - 1] ?? 0];
  return {
    ends: ends.subarray(from, to).map((end) => end - first),
    hashes: hashes.subarray(first, last),
    values: values.subarray(first, last),
  };
}

/** A copy of the rows of all the parts, in their order. */
export function joinTokens(parts: readonly Tokens[]): Tokens {
  const count = sum(parts.map(({ hashes }) => hashes.length));
  const ends = new Uint32Array(sum(parts.map((part) => part.ends.length)));
  const joined = { ends, hashes: new Uint32Array(count), values: new Float32Array(count) };
  let row = 0;
  let first = 0;
  for (const part of parts) {
    for (let at = 0; at < part.ends.length; at++) ends[row++] = first + part.ends[at];
    joined.hashes.set(part.hashes, first);
    joined.values.set(part.values, first);
    first += part.hashes.length;
  }
  return joined;
}

/** A copy of the chosen rows. */
export function gatherTokens(tokens: Tokens, rows: ArrayLike<number>): Tokens {
  const ends = new Uint32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    count += tokens.ends[rows[at]] - (tokens.ends[rows[at] - 1] ?? 0);
    ends[at] = count;
  }
  const [hashes, values] = [new Uint32Array(count), new Float32Array(count)];
  for (let at = 0, to = 0; at < rows.length; at++) {
    for (let from = tokens.ends[rows[at] - 1] ?? 0; to < ends[at]; from++, to++) {
      hashes[to] = tokens.hashes[from];
      values[to] = tokens.values[from];
    }
  }
  return { ends, hashes, values };
}

/** The tokens of single rows that are kept for a while, each in a slot: its hashes, and then the bits of its values. */
export type TokenSlots = Uint32Array[];

export function keepTokens(slots: TokenSlots, slot: number, { ends, hashes, values }: Tokens, row: number): void {
  const [from, to] = [ends[row - 1] ?? 0, ends[row]];
  const kept = new Uint32Array(2 * (to - from));
  kept.set(hashes.subarray(from, to));
  kept.set(new Uint32Array(values.buffer, values.byteOffset + 4 * from, to - from), to - from);
  slots[slot] = kept;
}

/** The rows in the chosen slots. Undefined if no row has been kept with tokens. */
export function keptTokens(slots: TokenSlots | undefined, chosen: readonly number[]): Tokens | undefined {
  if (!slots?.length) return undefined;
  const ends = new Uint32Array(chosen.length);
  const count = sum(chosen.map((slot) => slots[slot].length / 2));
  const [hashes, bits] = [new Uint32Array(count), new Uint32Array(count)];
  chosen.forEach((slot, row) => {
    const [first, size] = [ends[row - 1] ?? 0, slots[slot].length / 2];
    hashes.set(slots[slot].subarray(0, size), first);
    bits.set(slots[slot].subarray(size), first);
    ends[row] = first + size;
  });
  return { ends, hashes, values: new Float32Array(bits.buffer) };
}
