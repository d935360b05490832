import { createWriteStream, renameSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { UserError } from '../../core/support/errors.js';
import { draftOf, writing } from '../../system/files.js';
import type { StreamGenerator } from './generator.js';
import { streamText, type TextFormat } from './text.js';

/** Writes a stream in the format that the file's name ends in. */
export async function saveStream(generator: StreamGenerator, seed: number, path: string): Promise<void> {
  const [, format, zipped] = /\.(csv|arff|jsonl)(\.gz)?$/.exec(path.toLowerCase()) ?? [];
  if (!format) {
    throw new UserError(
      `The name "${path}" does not say which format to write.`,
      'a file name that ends in .csv, .arff or .jsonl, with .gz after it to compress',
    );
  }
  const draft = draftOf(path);
  const text = streamText(generator, seed, format as TextFormat);
  const file = createWriteStream(draft);
  await writing(path, async () => {
    await (zipped ? pipeline(text, createGzip({ level: 1 }), file) : pipeline(text, file));
    renameSync(draft, path);
  });
}
