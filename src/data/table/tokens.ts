/** A table's tokens, which are stored sparsely beside its dense columns. */
import type { Tokens } from '../../core/tokens.js';
import { finishChecksum } from '../../kernels/reading/checksum.js';
import { RowReader, type Table, tokenEndFile, tokenHashFile, tokenValueFile } from './table.js';
import { appendTo, claim, emptyTail, type FeatureTail, writeTo } from './write.js';

const ROWS_AT_ONCE = 2 ** 16;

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
    for (const [at, items] of [hashes.subarray(0, count), values.subarray(0, count)].entries()) {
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

/** Reads the tokens of a table that has them. */
export class TokenReader {
  private readonly ends: RowReader<Float64Array>;
  private readonly hashes: RowReader<Uint32Array>;
  private readonly values: RowReader<Float32Array>;

  constructor(table: Pick<Table, 'folder' | 'rows'>) {
    this.ends = new RowReader(tokenEndFile(table), Float64Array, 1, table.rows);
    const total = new Float64Array(1);
    this.ends.fill(total, table.rows - 1);
    this.hashes = new RowReader(tokenHashFile(table), Uint32Array, 1, total[0]);
    this.values = new RowReader(tokenValueFile(table), Float32Array, 1, total[0]);
  }

  /** Fresh arrays. Small ranges that follow each other need no system call each. */
  read(start: number, rows: number): Tokens {
    const bounds = start === 0 ? this.ends.read(0, rows) : this.ends.read(start - 1, rows + 1);
    const [first, skipped] = start === 0 ? [0, 0] : [bounds[0], 1];
    const ends = new Uint32Array(rows);
    for (let row = 0; row < rows; row++) ends[row] = bounds[row + skipped] - first;
    const count = ends[rows - 1] ?? 0;
    return { ends, hashes: this.hashes.read(first, count), values: this.values.read(first, count) };
  }

  /** As `read`, for rows in any order: it reads nothing ahead. */
  readAlone(start: number, rows: number): Tokens {
    const bounds = new Float64Array(rows + 1);
    this.ends.fill(start === 0 ? bounds.subarray(1) : bounds, Math.max(0, start - 1));
    const ends = new Uint32Array(rows).map((_, row) => bounds[row + 1] - bounds[0]);
    const [hashes, values] = [new Uint32Array(ends[rows - 1]), new Float32Array(ends[rows - 1])];
    this.hashes.fill(hashes, bounds[0]);
    this.values.fill(values, bounds[0]);
    return { ends, hashes, values };
  }

  close(): void {
    for (const reader of [this.ends, this.hashes, this.values]) reader.close();
  }
}

export function readTokens(table: Pick<Table, 'folder' | 'rows'>): TokenReader {
  return new TokenReader(table);
}
