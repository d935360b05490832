import { on } from 'node:events';
import { crc32, createInflateRaw } from 'node:zlib';
import { whole } from '../../../core/support/wording.js';
import { CutOff } from '../../table/cells/fault.js';
import { CHUNK_BYTES, damaged } from './bytes.js';

const MAGIC = Buffer.of(0x1f, 0x8b);
const DEFLATE = 8;
const FLAG = { headerChecksum: 2, extra: 4, name: 8, comment: 16 };
const SMALLEST_CHUNK_BYTES = 2 ** 16;
/** zlib works on a thread of its own but waits for this one after each chunk, so the chunks are large. */
const INFLATED_CHUNK_BYTES = 4 * CHUNK_BYTES;
const QUEUE = { close: ['end'], highWaterMark: 2, lowWaterMark: 2 };

/** Compressed bytes from which a reader can take a little, and put back what it has not used. */
class Input {
  private readonly chunks: AsyncIterator<Buffer>;
  private held?: Buffer;

  constructor(
    readonly name: string,
    chunks: AsyncIterable<Buffer>,
  ) {
    this.chunks = chunks[Symbol.asyncIterator]();
  }

  /** Undefined at the end. */
  async next(): Promise<Buffer | undefined> {
    const { held } = this;
    this.held = undefined;
    return held ?? (await this.chunks.next()).value;
  }

  /** The rest of the chunk that `next` last gave. */
  putBack(rest: Buffer): void {
    if (rest.length > 0) this.held = rest;
  }

  /** Unless the bytes `mayEnd` here, it is an error if there are fewer. */
  async take(count: number, mayEnd = false): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let left = count; left > 0; left -= parts[parts.length - 1].length) {
      const chunk = await this.next();
      if (!chunk && mayEnd) break;
      if (!chunk) throw new CutOff(this.name);
      parts.push(chunk.subarray(0, left));
      this.putBack(chunk.subarray(left));
    }
    return Buffer.concat(parts);
  }

  /** Goes on to just past the next zero byte. */
  async skipString(): Promise<void> {
    for (let chunk = await this.next(); chunk; chunk = await this.next()) {
      if (chunk.includes(0)) return this.putBack(chunk.subarray(chunk.indexOf(0) + 1));
    }
  }

  /** Does not wait, since a read from an idle pipe may never return. */
  close(): void {
    this.chunks.return?.().catch(() => {});
  }
}

/**
 * Inflates one deflate stream, and leaves what follows it in the input.
 * The chunks are zlib's own, in order: iterating over the stream would copy them together.
 */
async function* inflateNext(input: Input, chunkSize: number): AsyncGenerator<Buffer> {
  const inflater = createInflateRaw({ chunkSize, readableHighWaterMark: CHUNK_BYTES } as { chunkSize: number });
  let last: Buffer = Buffer.alloc(0);
  let fed = 0;
  async function feed(): Promise<void> {
    while (inflater.bytesWritten === fed && !inflater.destroyed) {
      const chunk = await input.next();
      if (!chunk) return void inflater.end();
      last = chunk;
      fed += chunk.length;
      await new Promise((resolve) => inflater.write(chunk, resolve));
    }
  }
  feed().catch((error) => inflater.destroy(error));
  try {
    for await (const [chunk] of on(inflater, 'data', QUEUE)) yield chunk;
    input.putBack(last.subarray(last.length - (fed - inflater.bytesWritten)));
  } catch (error) {
    const buffered: Buffer | null = inflater.read();
    if (buffered) yield buffered;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'Z_BUF_ERROR') throw new CutOff(input.name);
    throw code?.startsWith('Z_') ? damaged(input.name, message) : error;
  } finally {
    inflater.destroy();
  }
}

/** The contents of a bare deflate stream, as a zip holds it. */
export function inflate(name: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  return inflateNext(new Input(name, chunks), INFLATED_CHUNK_BYTES);
}

/** Passes over a member's header (RFC 1952), whose first two bytes have been taken. */
async function skipHeader(input: Input): Promise<void> {
  const [method, flags] = await input.take(8);
  if (method !== DEFLATE) throw damaged(input.name, 'its compression method is unknown');
  if (flags & FLAG.extra) await input.take((await input.take(2)).readUInt16LE());
  if (flags & FLAG.name) await input.skipString();
  if (flags & FLAG.comment) await input.skipString();
  if (flags & FLAG.headerChecksum) await input.take(2);
}

/** Zeros and line ends are padding. Anything else may be a damaged member, so the user is told. */
async function restNotice(start: Buffer, input: Input): Promise<string | undefined> {
  let count = 0;
  let isPadding = true;
  for (let chunk: Buffer | undefined = start; chunk; chunk = await input.next()) {
    count += chunk.length;
    isPadding &&= chunk.every((byte) => byte === 0 || byte === 10 || byte === 13);
  }
  return isPadding ? undefined : `Ignored ${whole(count)} bytes after the end of the compressed data in ${input.name}.`;
}

/**
 * The contents of all the members of a gzip file. zlib inflates them, but they are told apart here: Node's own gunzip
 * fails on bytes after the last one, and drops the end of the text when it does.
 */
export async function* gunzip(
  name: string,
  chunks: AsyncIterable<Buffer>,
  notice?: (text: string) => void,
): AsyncGenerator<Buffer> {
  const input = new Input(name, chunks);
  try {
    let start = await input.take(MAGIC.length);
    for (let chunkSize = INFLATED_CHUNK_BYTES; start.equals(MAGIC); start = await input.take(MAGIC.length, true)) {
      await skipHeader(input);
      let checksum = 0;
      let size = 0;
      for await (const chunk of inflateNext(input, chunkSize)) {
        checksum = crc32(chunk, checksum);
        size += chunk.length;
        yield chunk;
      }
      const end = await input.take(8);
      if (end.readUInt32LE(0) !== checksum || end.readUInt32LE(4) !== size % 2 ** 32) {
        throw damaged(name, 'its checksum is wrong');
      }
      chunkSize = Math.min(INFLATED_CHUNK_BYTES, size + SMALLEST_CHUNK_BYTES);
    }
    const text = await restNotice(start, input);
    if (text) notice?.(text);
  } finally {
    input.close();
  }
}
