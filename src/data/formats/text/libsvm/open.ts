import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Engine } from '../../../../core/engine.js';
import { UserError } from '../../../../core/support/errors.js';
import { whole } from '../../../../core/support/wording.js';
import { PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { faultAt, RowFault } from '../../../table/cells/fault.js';
import type { RowSource, SourceStart } from '../../../table/columns/row-source.js';
import { checkColumns, MAX_CLASSES } from '../../../table/limits.js';
import type { ReadOptions } from '../../../table/reading.js';
import { sizeText, weightsNotice } from '../../../wording.js';
import { type Bytes, fileBytes, spool } from '../../bytes/bytes.js';
import type { Head } from '../head.js';
import { linesOf, textOf } from '../lines.js';
import { streamPieces } from '../parsing/pieces.js';
import { textSource } from '../parsing/text-blocks.js';
import { libsvmTokens, showsWeight, takeLabel } from './rows.js';

const PAIR = /^\d+:[^,;:|]+$/;

export function isLibsvm(text: string): boolean {
  const lines = text.split('\n').filter((line) => !line.startsWith('#'));
  const rows = lines.slice(0, 100).map((line) => libsvmTokens(line).slice(1, 50));
  const tokens = rows.flat();
  const pairs = tokens.filter((token) => PAIR.test(token)).length;
  const allEndInPair = rows.every((row) => row.length === 0 || PAIR.test(row[row.length - 1]));
  return pairs > (allEndInPair ? 0.6 : 0.75) * tokens.length;
}

/** What a first pass finds out, since the format does not say how many features there are. */
class Extent {
  lines = 0;
  rows = 0;
  /** The tokens of the first two rows. */
  readonly sample: string[][] = [];
  /** The lowest and highest index, among the first tokens of the lines and among the others. */
  private readonly leading = { first: 1, last: 0 };
  private readonly later = { first: 1, last: 0 };

  private hasClearWeight = false;
  /** The labels that stand alone, and the indices that start a line and that come later, as far as they may be classes. */
  private readonly seen = { labels: new Set<number>(), leading: new Set<number>(), later: new Set<number>() };

  /** Whether some lines start with label:weight. That is so if they start with a class that is never a feature. */
  get weighted(): boolean {
    const { labels, leading, later } = this.seen;
    const isOnlyClass = (index: number): boolean => labels.has(index) && !later.has(index);
    return this.hasClearWeight || (leading.size > 0 && [...leading].every(isOnlyClass));
  }

  /** Passes the text on, up to the piece that has a row beyond the limit. */
  async *measure(bytes: Bytes, limit: number): AsyncGenerator<Buffer> {
    for await (const piece of streamPieces(bytes, 0, 1)) {
      for (const line of linesOf(textOf(piece.bytes))) this.add(libsvmTokens(line), limit);
      checkColumns(bytes.name, this.later.last);
      yield piece.bytes;
      if (this.rows > limit) return;
    }
  }

  include(index: number, range = this.later): void {
    if (index > range.last) range.last = index;
    if (index === 0) range.first = 0;
  }

  /** The first and last index of the features. */
  range(): { first: number; last: number } {
    const { leading, later } = this;
    return this.weighted
      ? later
      : { first: Math.min(leading.first, later.first), last: Math.max(leading.last, later.last) };
  }

  private add(tokens: string[], limit: number): void {
    this.lines++;
    if (tokens.length === 0 || ++this.rows > limit) return;
    this.hasClearWeight ||= showsWeight(tokens);
    tokens.forEach((token, at) => {
      const [index, isPair] = [Number.parseInt(token, 10), token.includes(':')];
      if (isPair) this.include(index, at === 0 ? this.leading : this.later);
      const kind = at > 0 ? 'later' : isPair ? 'leading' : 'labels';
      if (Math.abs(index) <= MAX_CLASSES || kind === 'leading') this.seen[kind].add(Math.min(index, MAX_CLASSES + 1));
    });
    if (this.rows <= 2) this.sample.push(tokens);
  }
}

function sampleRow(tokens: string[], indices: number[], weighted: boolean): string[] {
  const label = takeLabel(tokens, weighted);
  const values = new Map(tokens.map((pair) => [Number.parseInt(pair, 10), pair.split(':')[1]]));
  return [...indices.map((index) => values.get(index) ?? '0'), label];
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
  const { path, release } = await spool(extent.measure(source, limit)).catch((error) => {
    throw error instanceof RowFault ? faultAt(`${name}, line ${extent.lines + 1}`, error) : error;
  });
  const bytes = fileBytes(name, path);
  try {
    for (const feature of known?.schema.features ?? []) extent.include(Number(/^x(\d+)$/.exec(feature.name)?.[1]));
    const [{ weighted }, { first: firstIndex, last: lastIndex }] = [extent, extent.range()];
    checkColumns(name, lastIndex);
    const indices = Array.from({ length: lastIndex - firstIndex + 1 }, (_, at) => firstIndex + at);
    checkRoom(name, Math.min(limit, extent.rows), indices.length, dirname(path));
    const start: SourceStart = {
      name,
      names: [...indices.map((index) => `x${index}`), 'class'],
      header: null,
      declarations: new Array(indices.length + 1).fill('numeric'),
      sample: extent.sample.map((tokens) => sampleRow(tokens, indices, weighted)),
      numbers: PLAIN_NUMBERS,
      notices: weighted ? [weightsNotice(name)] : [],
      labelColumn: indices.length,
    };
    yield textSource(
      bytes,
      { source: start, syntax: { format: 'libsvm', firstIndex, weighted }, start: head.after(0) },
      engine,
    );
  } finally {
    bytes.close();
    release();
  }
}
