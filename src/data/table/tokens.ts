/** A table's tokens, which are stored sparsely beside its dense columns. */
import { statSync } from 'node:fs';
import type { Tokens } from '../../core/tokens.js';
import { finishChecksum } from '../../kernels/reading/checksum.js';
import { RowReader, type Table, tokenEndFile, tokenHashFile, tokenValueFile } from './table.js';
import { appendTo, claim, emptyTail, type FeatureTail, writeTo } from './write.js';

const ROWS_AT_ONCE = 2 ** 16;

/**
 * What the next tokens add to the files of hashes and of values. The values are stored from the first that is not 1, as
 * many sparse files have no other.
 */
export function storedParts({ hashes, values }: Tokens, [, valueTail]: FeatureTail[]): (Uint32Array | Float32Array)[] {
  let first = 0;
  if (valueTail.values[0] === 0) while (first < values.length && values[first] === 1) first++;
  return [hashes, values.subarray(first)];
}

/** Adds tokens to the files in a table's folder. Rows that were never given any have none. */
export class TokenWriter {
  private rows = 0;
  private count = 0;
  /** Of the hashes and of the values. Other threads may add to them, and then pass only the ends to `append`. */
  readonly tails: FeatureTail[];

  constructor(private readonly table: Pick<Table, 'folder'>) {
    this.tails = [tokenHashFile, tokenValueFile].map((file) => emptyTail(file(table)));
    for (const { path } of this.tails) appendTo(path, '');
  }

  /** Takes the tokens of the rows from `start` on. */
  append({ ends, hashes, values }: Tokens, start: number): void {
    this.fillUpTo(start);
    const count = ends[ends.length - 1] ?? 0;
    const placed = new Float64Array(ends.length);
    for (let row = 0; row < ends.length; row++) placed[row] = this.count + ends[row];
    appendTo(tokenEndFile(this.table), placed);
    const used = { ends, hashes: hashes.subarray(0, count), values: values.subarray(0, count) };
    for (const [at, items] of storedParts(used, this.tails).entries()) {
      if (items.length > 0) writeTo(this.tails[at].path, items, claim(this.tails[at], items));
    }
    this.rows += ends.length;
    this.count += count;
  }

  /** Returns the checksums of the hashes and the values. */
  finish(rows: number): Uint8Array[] {
    this.fillUpTo(rows);
    return this.tails.map(({ checksum }) => finishChecksum(checksum));
  }

  private fillUpTo(rows: number): void {
    for (; this.rows < rows; this.rows = Math.min(rows, this.rows + ROWS_AT_ONCE)) {
      appendTo(tokenEndFile(this.table), new Float64Array(Math.min(ROWS_AT_ONCE, rows - this.rows)).fill(this.count));
    }
  }
}

/** The last `rows` of some stored ends, counted from token `first`. */
function endsFrom(first: number, bounds: Float64Array, rows: number): Uint32Array {
  const skipped = bounds.length - rows;
  const ends = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) ends[row] = bounds[row + skipped] - first;
  return ends;
}

/** Reads the tokens of a table that has them. */
export class TokenReader {
  /** The mean number of tokens. */
  readonly perRow: number;
  private readonly ends: RowReader<Float64Array>;
  private readonly hashes: RowReader<Uint32Array>;
  private readonly values: RowReader<Float32Array>;
  /** The tokens before the first stored value. */
  private readonly leadingOnes: number;
  private kept = new ArrayBuffer(0);

  constructor(table: Pick<Table, 'folder' | 'rows'>) {
    this.ends = new RowReader(tokenEndFile(table), Float64Array, 1, table.rows);
    const total = new Float64Array(1);
    this.ends.fill(total, table.rows - 1);
    this.perRow = total[0] / table.rows;
    this.hashes = new RowReader(tokenHashFile(table), Uint32Array, 1, total[0]);
    const storedValues = statSync(tokenValueFile(table)).size / Float32Array.BYTES_PER_ELEMENT;
    this.values = new RowReader(tokenValueFile(table), Float32Array, 1, storedValues);
    this.leadingOnes = total[0] - storedValues;
  }

  /** Fresh arrays. Small ranges that follow each other need no system call each. */
  read(start: number, rows: number): Tokens {
    const bounds = start === 0 ? this.ends.read(0, rows) : this.ends.read(start - 1, rows + 1);
    const first = start === 0 ? 0 : bounds[0];
    const ends = endsFrom(first, bounds, rows);
    const count = ends[rows - 1] ?? 0;
    const stored = first - this.leadingOnes;
    const values = stored >= 0 ? this.values.read(stored, count) : this.fillValues(new Float32Array(count), first);
    return { ends, hashes: this.hashes.read(first, count), values };
  }

  /** As `read`, for rows in any order: it reads nothing ahead. */
  readAlone(start: number, rows: number): Tokens {
    return this.readInto(start, rows, (bytes) => new ArrayBuffer(bytes));
  }

  /** As `readAlone`, into memory that the next call uses again. Fresh memory would cost more than the reading does. */
  readBriefly(start: number, rows: number): Tokens {
    return this.readInto(start, rows, (bytes) => {
      if (this.kept.byteLength < bytes) this.kept = new ArrayBuffer(2 * bytes);
      return this.kept;
    });
  }

  close(): void {
    for (const reader of [this.ends, this.hashes, this.values]) reader.close();
  }

  private readInto(start: number, rows: number, memoryFor: (bytes: number) => ArrayBuffer): Tokens {
    const bounds = new Float64Array(rows + 1);
    this.ends.fill(start === 0 ? bounds.subarray(1) : bounds, Math.max(0, start - 1));
    const ends = endsFrom(bounds[0], bounds, rows);
    const count = ends[rows - 1];
    const memory = memoryFor(8 * count);
    const [hashes, values] = [new Uint32Array(memory, 0, count), new Float32Array(memory, 4 * count, count)];
    this.hashes.fill(hashes, bounds[0]);
    return { ends, hashes, values: this.fillValues(values, bounds[0]) };
  }

  private fillValues(values: Float32Array, first: number): Float32Array {
    const ones = Math.max(0, this.leadingOnes - first);
    this.values.fill(values.subarray(ones), first + ones - this.leadingOnes);
    return values.fill(1, 0, ones);
  }
}

export function readTokens(table: Pick<Table, 'folder' | 'rows'>): TokenReader {
  return new TokenReader(table);
}
