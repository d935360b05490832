import { CHUNK_BYTES, damaged } from './bytes.js';

const HEADER_BYTES = 3;
const FIRST_BITS = 9;
const MOST_BITS = 16;
const CLEAR = 256;

/** The dictionary of Unix compress: each code stands for an earlier code and one more byte. */
class Decoder {
  bits = FIRST_BITS;
  private output = Buffer.allocUnsafe(CHUNK_BYTES + 8 * 2 ** MOST_BITS);
  filled = 0;
  private readonly prefixes = new Uint16Array(2 ** MOST_BITS);
  private readonly suffixes = new Uint8Array(2 ** MOST_BITS).map((_, code) => code);
  private readonly lengths = new Uint32Array(2 ** MOST_BITS).fill(1, 0, 256);
  private readonly firsts = this.suffixes.slice();
  private readonly mostBits: number;
  private readonly clears: boolean;
  private next: number;
  private previous = -1;

  constructor(
    private readonly name: string,
    flags: number,
  ) {
    this.mostBits = flags & 0x1f;
    this.clears = (flags & 0x80) !== 0;
    this.next = this.clears ? CLEAR + 1 : CLEAR;
    if (this.mostBits < FIRST_BITS || this.mostBits > MOST_BITS) throw damaged(name, 'its header is not valid');
  }

  /** Codes come in groups of eight. When their width changes, the rest of the group is padding. */
  decodeGroup(group: Buffer): void {
    const { bits } = this;
    for (let bit = 0; bit + bits <= group.length * 8; bit += bits) {
      const at = bit >> 3;
      const window = group[at] | (group[at + 1] << 8) | ((group[at + 2] ?? 0) << 16);
      const code = (window >> (bit & 7)) & ((1 << bits) - 1);
      if (code === CLEAR && this.clears) {
        [this.bits, this.next, this.previous] = [FIRST_BITS, CLEAR + 1, -1];
        return;
      }
      this.decode(code);
      if (this.next >= 1 << bits && bits < this.mostBits) {
        this.bits++;
        return;
      }
    }
  }

  take(): Buffer {
    const taken = Buffer.from(this.output.subarray(0, this.filled));
    this.filled = 0;
    return taken;
  }

  private decode(code: number): void {
    const { previous, next, prefixes, suffixes, lengths, firsts, output } = this;
    if (code > (previous < 0 ? 255 : next)) throw damaged(this.name, 'it has an unknown code');
    if (previous >= 0 && next < 1 << this.mostBits) {
      prefixes[next] = previous;
      firsts[next] = firsts[previous];
      suffixes[next] = firsts[code];
      lengths[next] = lengths[previous] + 1;
      this.next++;
    }
    for (let at = this.filled + lengths[code] - 1, link = code; at >= this.filled; at--, link = prefixes[link]) {
      output[at] = suffixes[link];
    }
    this.filled += lengths[code];
    this.previous = code;
  }
}

/** Decodes a `.Z` file, which zlib cannot. */
export async function* uncompress(name: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: Decoder | undefined;
  let held = Buffer.alloc(0);
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    if (!decoder && held.length < HEADER_BYTES) continue;
    let at = decoder ? 0 : HEADER_BYTES;
    decoder ??= new Decoder(name, held[2]);
    while (at + decoder.bits <= held.length) {
      const group = held.subarray(at, at + decoder.bits);
      at += group.length;
      decoder.decodeGroup(group);
      if (decoder.filled >= CHUNK_BYTES) yield decoder.take();
    }
    held = held.subarray(at);
  }
  decoder?.decodeGroup(held);
  if (decoder) yield decoder.take();
}
