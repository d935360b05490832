import { on } from 'node:events';
import { pipeline, type Transform } from 'node:stream';
import { createGunzip, createInflateRaw } from 'node:zlib';
import { UserError } from '../../../core/support/errors.js';
import { CutOff } from '../../table/cells/fault.js';
import { CHUNK_BYTES } from './bytes.js';

export function damaged(name: string, reason: string): UserError {
  return new UserError(`${name} is damaged: ${reason}.`, 'download or copy the file again');
}

/** zlib works on a thread of its own but waits for this one after each chunk, so the chunks are large. */
const OPTIONS = {
  chunkSize: 4 * CHUNK_BYTES,
  readableHighWaterMark: CHUNK_BYTES,
  writableHighWaterMark: 2 * CHUNK_BYTES,
};
const QUEUE = { close: ['end'], highWaterMark: 2, lowWaterMark: 2 };

/** The chunks are zlib's own, in order: iterating over the stream would copy them together. */
export async function* inflate(
  name: string,
  chunks: AsyncIterable<Buffer>,
  format: 'gzip' | 'deflate',
): AsyncGenerator<Buffer> {
  const inflater: Transform = format === 'gzip' ? createGunzip(OPTIONS) : createInflateRaw(OPTIONS);
  pipeline(chunks, inflater, () => {});
  try {
    for await (const [chunk] of on(inflater, 'data', QUEUE)) yield chunk;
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
