import type { Writable } from 'node:stream';
import { DefaultDeserializer } from 'node:v8';

const COUNT_BYTES = 4;

function countBytes(value: number): Buffer {
  const bytes = Buffer.alloc(COUNT_BYTES);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** A message is its number of parts, then each part's length and bytes. Numbers are little-endian uint32. */
export function writeMessage(stream: Writable, parts: Uint8Array[]): void {
  stream.write(Buffer.concat([countBytes(parts.length), ...parts.flatMap((part) => [countBytes(part.length), part])]));
}

export class MessageReader {
  private readonly chunks: AsyncIterator<Buffer>;
  private rest: Buffer = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Buffer>) {
    this.chunks = stream[Symbol.asyncIterator]();
  }

  /** The parts of the next message. Rejects when the stream ends first. */
  async next(): Promise<Buffer[]> {
    const parts: Buffer[] = [];
    for (let left = await this.count(); left > 0; left--) parts.push(await this.take(await this.count()));
    return parts;
  }

  /** The next bytes as they are. */
  async take(length: number): Promise<Buffer> {
    const pieces: Buffer[] = [];
    for (let missing = length; missing > 0; ) {
      if (this.rest.length === 0) {
        const { done, value } = await this.chunks.next();
        if (done) throw new Error('The other side hung up.');
        this.rest = value;
      }
      const piece = this.rest.subarray(0, missing);
      this.rest = this.rest.subarray(piece.length);
      missing -= piece.length;
      pieces.push(piece);
    }
    return Buffer.concat(pieces);
  }

  private async count(): Promise<number> {
    return (await this.take(COUNT_BYTES)).readUInt32LE();
  }
}

declare module 'v8' {
  interface DefaultDeserializer {
    _readHostObject(): Uint8Array;
  }
}

/** Node's deserializer returns views of the message, so a model that kept one array would keep the whole message in memory. */
class CopyingDeserializer extends DefaultDeserializer {
  override _readHostObject(): Uint8Array {
    return super._readHostObject().slice();
  }
}

/** Reads what `v8.serialize` wrote. Every typed array gets a buffer of its own. */
export function deserialize<T>(bytes: Buffer): T {
  const deserializer = new CopyingDeserializer(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
}
