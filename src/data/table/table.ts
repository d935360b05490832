import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Schema } from '../../core/schema.js';
import { Failure } from '../../core/support/errors.js';
import { copyCells } from '../../kernels/memory/copy.js';

/** Rows on disk, in a folder of the files below. Plain data, so it can travel to a worker. */
export interface Table {
  /** Absolute. */
  folder: string;
  rows: number;
  labelledRows: number;
  schema: Schema;
  fingerprint: string;
  /** Whether the rows have left the source's order, so that the folder has a source-row file. */
  reordered: boolean;
}

/** Float32, rows x features. */
export const featureFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'features.f32');
/** Int16 per row: a class, or -1. */
export const labelFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'labels.i16');
/** Uint32 per row: its place among the source's data rows, from 0. */
export const sourceRowFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'source-rows.u32');

/** Fills `target` from byte `position` of an open table file. */
export function readInto(descriptor: number, target: ArrayBufferView, position: number): void {
  const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
  for (let done = 0; done < bytes.length; ) {
    const count = readSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), position + done);
    if (count === 0) throw new Failure('A stored table ends early.', 'wescatter cache clear');
    done += count;
  }
}

type Cells = Float32Array | Int16Array | Uint32Array;
const READ_AHEAD_CELLS = 65_536;

/** Reads row ranges of one table file. Small ranges are served from a window, which saves a system call for each. */
export class RowReader<T extends Cells> {
  private readonly descriptor: number;
  private window: T;
  private windowStart = 0;

  constructor(
    path: string,
    private readonly Type: new (length: number) => T,
    private readonly width: number,
    private readonly totalRows: number,
  ) {
    this.descriptor = openSync(path, 'r');
    this.window = new Type(0);
  }

  /** A fresh array that holds nothing but these rows. */
  read(start: number, rows: number): T {
    const [first, count] = [start * this.width, rows * this.width];
    if (count > READ_AHEAD_CELLS / 8) return this.load(first, count);
    if (first < this.windowStart || first + count > this.windowStart + this.window.length) {
      this.window = this.load(first, Math.min(READ_AHEAD_CELLS, this.totalRows * this.width - first));
      this.windowStart = first;
    }
    const cells = new this.Type(count);
    copyCells(cells, 0, this.window, first - this.windowStart, count);
    return cells;
  }

  /** Fills `target` with the rows from `start` on. */
  fill(target: T, start: number): void {
    readInto(this.descriptor, target, start * this.width * target.BYTES_PER_ELEMENT);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private load(first: number, count: number): T {
    const cells = new this.Type(count);
    readInto(this.descriptor, cells, first * cells.BYTES_PER_ELEMENT);
    return cells;
  }
}

export function readFeatures(table: Table): RowReader<Float32Array> {
  return new RowReader(featureFile(table), Float32Array, table.schema.features.length, table.rows);
}

/** For the protocol, and for making one table from another. */
export function readLabels(table: Table): RowReader<Int16Array> {
  return new RowReader(labelFile(table), Int16Array, 1, table.rows);
}
