import { crc32 } from 'node:zlib';
import { whole } from '../../../core/support/wording.js';
import { CutOff } from '../../table/cells/fault.js';
import { damaged, INFLATED_CHUNK_BYTES, inflate } from './inflate.js';
import { Input } from './input.js';

const MAGIC = Buffer.of(0x1f, 0x8b);
const DEFLATE = 8;
const FLAG = { headerChecksum: 2, extra: 4, name: 8, comment: 16 };
const SMALLEST_CHUNK_BYTES = 2 ** 16;

async function takeAll(name: string, input: Input, count: number): Promise<Buffer> {
  const bytes = await input.take(count);
  if (bytes.length < count) throw new CutOff(name);
  return bytes;
}

/** Passes over a member's header (RFC 1952), whose first two bytes have been taken. */
async function skipHeader(name: string, input: Input): Promise<void> {
  const [method, flags] = await takeAll(name, input, 8);
  if (method !== DEFLATE) throw damaged(name, 'its compression method is unknown');
  if (flags & FLAG.extra) await input.take((await takeAll(name, input, 2)).readUInt16LE());
  if (flags & FLAG.name) await input.skipString();
  if (flags & FLAG.comment) await input.skipString();
  if (flags & FLAG.headerChecksum) await input.take(2);
}

/** Zeros and line ends are padding. Anything else may be a damaged member, so the user is told. */
async function restNotice(name: string, start: Buffer, input: Input): Promise<string | undefined> {
  let [count, isPadding] = [0, true];
  for (let chunk: Buffer | undefined = start; chunk; chunk = await input.next()) {
    count += chunk.length;
    isPadding &&= chunk.every((byte) => byte === 0 || byte === 10 || byte === 13);
  }
  return isPadding ? undefined : `Ignored ${whole(count)} bytes after the end of the compressed data in ${name}.`;
}

/**
 * The contents of all the members of a gzip file. The members are told apart here because Node's own gunzip fails on
 * bytes after the last one, and drops the end of the text when it does.
 */
export async function* gunzip(
  name: string,
  chunks: AsyncIterable<Buffer>,
  notice?: (text: string) => void,
): AsyncGenerator<Buffer> {
  const input = new Input(chunks);
  try {
    let start = await input.take(MAGIC.length);
    for (let chunkSize = INFLATED_CHUNK_BYTES; start.equals(MAGIC); start = await input.take(MAGIC.length)) {
      await skipHeader(name, input);
      let [checksum, size] = [0, 0];
      for await (const chunk of inflate(name, input, chunkSize)) {
        [checksum, size] = [crc32(chunk, checksum), size + chunk.length];
        yield chunk;
      }
      const end = await takeAll(name, input, 8);
      if (end.readUInt32LE(0) !== checksum || end.readUInt32LE(4) !== size % 2 ** 32) {
        throw damaged(name, 'its checksum is wrong');
      }
      chunkSize = Math.min(INFLATED_CHUNK_BYTES, size + SMALLEST_CHUNK_BYTES);
    }
    const text = await restNotice(name, start, input);
    if (text) notice?.(text);
  } finally {
    input.close();
  }
}
