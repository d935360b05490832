import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '../../../../core/support/errors.js';
import { whole } from '../../../../core/support/wording.js';
import type { Engine } from '../../../../engines/engine.js';
import { PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { faultAt, RowFault } from '../../../table/cells/fault.js';
import type { RowSource } from '../../../table/columns/row-source.js';
import { checkColumns } from '../../../table/limits.js';
import type { ReadOptions } from '../../../table/reading.js';
import { sizeText } from '../../../wording.js';
import { type Bytes, fileBytes, spool } from '../../bytes/bytes.js';
import type { Head } from '../head.js';
import { linesOf, textOf } from '../lines.js';
import { streamPieces } from '../parsing/pieces.js';
import { type Body, textBlocks } from '../parsing/text-blocks.js';
import { libsvmTokens } from './rows.js';

const PAIR = /^\d+:[^,;:|]+$/;

export function isLibsvm(text: string): boolean {
  const tokens = text.split('\n', 100).flatMap((line) => libsvmTokens(line).slice(1, 50));
  return tokens.filter((token) => PAIR.test(token)).length > 0.75 * tokens.length;
}

/** What a first pass finds out, since the format does not say how many features there are. */
class Extent {
  lines = 0;
  rows = 0;
  firstIndex = 1;
  lastIndex = 0;
  /** The pairs of the first two rows. */
  readonly sample: Map<number, string>[] = [];

  /** Passes the text on, up to the piece that has a row beyond the limit. */
  async *survey(bytes: Bytes, limit: number): AsyncGenerator<Buffer> {
    for await (const piece of streamPieces(bytes, 0, 1)) {
      for (const line of linesOf(textOf(piece.bytes))) this.add(libsvmTokens(line), limit);
      checkColumns(bytes.name, this.lastIndex);
      yield piece.bytes;
      if (this.rows > limit) return;
    }
  }

  include(index: number): void {
    if (index > this.lastIndex) this.lastIndex = index;
    if (index === 0) this.firstIndex = 0;
  }

  private add(tokens: string[], limit: number): void {
    this.lines++;
    if (tokens.length === 0 || ++this.rows > limit) return;
    const pairs = tokens.filter((token) => token.includes(':'));
    for (const pair of pairs) this.include(Number.parseInt(pair, 10));
    if (this.rows <= 2) this.sample.push(new Map(pairs.map((pair) => [Number.parseInt(pair, 10), pair.split(':')[1]])));
  }
}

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

/** Features are called x1, x2 and so on after their index, and the label comes last. */
export async function* openLibsvm(
  source: Bytes,
  head: Head,
  options: ReadOptions,
  engine: Engine,
): AsyncGenerator<RowSource> {
  const { name } = source;
  const { limit = Number.POSITIVE_INFINITY, known } = options;
  const extent = new Extent();
  const { path, release } = await spool(extent.survey(source, limit)).catch((error) => {
    throw error instanceof RowFault ? faultAt(`${name}, line ${extent.lines + 1}`, error) : error;
  });
  const bytes = fileBytes(name, path);
  try {
    for (const feature of known?.schema.features ?? []) extent.include(Number(/^x(\d+)$/.exec(feature.name)?.[1]));
    const { firstIndex, lastIndex } = extent;
    const indices = Array.from({ length: lastIndex - firstIndex + 1 }, (_, at) => firstIndex + at);
    checkRoom(name, Math.min(limit, extent.rows), indices.length, dirname(path));
    const body: Body = { bytes, syntax: { format: 'libsvm', firstIndex }, start: head.after(0) };
    yield {
      name,
      names: [...indices.map((index) => `x${index}`), 'class'],
      header: null,
      declarations: new Array(indices.length + 1).fill('numeric'),
      sample: extent.sample.map((pairs) => [...indices.map((index) => pairs.get(index) ?? '0'), '']),
      numbers: PLAIN_NUMBERS,
      notices: [],
      labelColumn: indices.length,
      blocks: (layout, rows) => textBlocks(body, layout, rows, engine),
    };
  } finally {
    bytes.close();
    release();
  }
}
