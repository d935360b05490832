/** Murmur3's finaliser: every input bit affects every output bit. */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/**
 * A seeded random stream (sfc32), keyed by what it is for and where it is used.
 * No stream depends on how far another has been read, so the order of work cannot change a result.
 */
export class Random {
  private a: number;
  private b: number;
  private c: number;
  private counter = 1;

  constructor(seed: number, purpose: string, batch = 0, partition = 0) {
    let key = 0;
    for (let at = 0; at < purpose.length; at++) key = Math.imul(key ^ purpose.charCodeAt(at), 0x01000193);
    this.a = scramble(seed ^ 0x9e3779b9);
    this.b = scramble(this.a ^ key ^ Math.imul(partition, 0x27d4eb2f));
    this.c = scramble(this.b + batch);
    for (let round = 0; round < 8; round++) this.bits();
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const result = (this.a + this.b + this.counter) | 0;
    this.counter = (this.counter + 1) | 0;
    this.a = this.b ^ (this.b >>> 9);
    this.b = (this.c + (this.c << 3)) | 0;
    this.c = (((this.c << 21) | (this.c >>> 11)) + result) | 0;
    return result;
  }

  /** Uniform on [0, 1). */
  uniform(): number {
    return (this.bits() >>> 0) * 2 ** -32;
  }

  /** A whole number from 0 to `bound` - 1. */
  below(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  /** Standard normal, by Box and Muller's transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Does steps `from` to `to` of an in-place Fisher-Yates shuffle. Doing the rest later gives the same permutation. */
  shuffle(values: Uint32Array, from = 0, to = values.length): Uint32Array {
    for (let at = from; at < to; at++) {
      const other = at + ((this.uniform() * (values.length - at)) >>> 0);
      const value = values[other];
      values[other] = values[at];
      values[at] = value;
    }
    return values;
  }
}
