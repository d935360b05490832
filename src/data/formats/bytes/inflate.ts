import { on } from 'node:events';
import { createInflateRaw } from 'node:zlib';
import { UserError } from '../../../core/support/errors.js';
import { CutOff } from '../../table/cells/fault.js';
import { CHUNK_BYTES } from './bytes.js';
import type { Input } from './input.js';

export function damaged(name: string, reason: string): UserError {
  return new UserError(`${name} is damaged: ${reason}.`, 'download or copy the file again');
}

/** zlib works on a thread of its own but waits for this one after each chunk, so the chunks are large. */
export const INFLATED_CHUNK_BYTES = 4 * CHUNK_BYTES;
const QUEUE = { close: ['end'], highWaterMark: 2, lowWaterMark: 2 };

/**
 * Inflates one deflate stream, and leaves what follows it in the input.
 * The chunks are zlib's own, in order: iterating over the stream would copy them together.
 */
export async function* inflate(name: string, input: Input, chunkSize = INFLATED_CHUNK_BYTES): AsyncGenerator<Buffer> {
  const inflater = createInflateRaw({ chunkSize, readableHighWaterMark: CHUNK_BYTES } as { chunkSize: number });
  let last: Buffer = Buffer.alloc(0);
  let fed = 0;
  async function feed(): Promise<void> {
    while (inflater.bytesWritten === fed && !inflater.destroyed) {
      const chunk = await input.next();
      if (!chunk) return void inflater.end();
      [last, fed] = [chunk, fed + chunk.length];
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
    if (code === 'Z_BUF_ERROR') throw new CutOff(name);
    throw code?.startsWith('Z_') ? damaged(name, message) : error;
  } finally {
    inflater.destroy();
  }
}
