/** LIBSVM and Vowpal Wabbit's text list only the features that a row has. A first pass finds out which there are. */
import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Engine } from '../../../../core/engine.js';
import { UserError } from '../../../../core/support/errors.js';
import { whole } from '../../../../core/support/wording.js';
import { faultAt, RowFault } from '../../../table/cells/fault.js';
import type { RowSource } from '../../../table/columns/row-source.js';
import { checkColumns } from '../../../table/limits.js';
import type { ReadOptions } from '../../../table/reading.js';
import { sizeText } from '../../../wording.js';
import { type Bytes, fileBytes, spool } from '../../bytes/bytes.js';
import type { Head } from '../head.js';
import { linesOf, textOf } from '../lines.js';
import { streamPieces } from '../parsing/pieces.js';
import type { Survey } from '../parsing/syntax.js';
import { textSources } from '../parsing/text-blocks.js';

function checkRoom(name: string, rows: number, features: number, folder: string): void {
  const { bavail, bsize } = statfsSync(folder);
  const needed = rows * features * Float32Array.BYTES_PER_ELEMENT;
  if (needed <= bavail * bsize) return;
  throw new UserError(
    `${name} has ${whole(rows)} rows of ${whole(features)} features. Stored dense they take ${sizeText(needed)}, ` +
      `and the disk has ${sizeText(bavail * bsize)} free.`,
    '--limit, or move the cache with WESCATTER_HOME',
  );
}

export async function* openSparse(
  source: Bytes,
  head: Head,
  survey: Survey,
  { options, engine }: { options: ReadOptions; engine: Engine },
): AsyncGenerator<RowSource> {
  const { name } = source;
  const { limit = Number.POSITIVE_INFINITY, known } = options;
  const start = head.after(0);
  let { lines } = start;
  let rows = 0;

  /** Passes the text on, up to the piece that has a row beyond the limit. */
  async function* surveyed(): AsyncGenerator<Buffer> {
    for await (const piece of streamPieces(source, start.bytes, 1)) {
      for (const line of linesOf(textOf(piece.bytes))) {
        if (rows < limit ? survey.add(line) : survey.isRow(line)) rows++;
        checkColumns(name, survey.features);
        lines++;
      }
      yield piece.bytes;
      if (rows > limit) return;
    }
  }

  const { path, release } = await spool(surveyed()).catch((error) => {
    throw error instanceof RowFault ? faultAt(`${name}, line ${lines + 1}`, error) : error;
  });
  const bytes = fileBytes(name, path);
  try {
    const text = survey.describe(name, known?.schema.features.map((feature) => feature.name) ?? []);
    checkRoom(name, Math.min(limit, rows), text.source.names.length, dirname(path));
    yield* textSources(bytes, { ...text, start: { bytes: 0, lines: start.lines } }, options, engine);
  } finally {
    bytes.close();
    release();
  }
}
