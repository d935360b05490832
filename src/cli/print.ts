import { pipeline } from 'node:stream/promises';

/** Writes long output piece by piece. A reader that closes the pipe early, such as `head`, is not an error. */
export async function print(pieces: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<void> {
  await pipeline(pieces, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
