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
  /** How many rows each class has. */
  classRows: number[];
  /**
   * For each feature and each category code, the first row that holds that code or a higher one. It is 0 for a category
   * that was known beforehand, and `rows` if no row does. Absent when all were known beforehand.
   */
  categoryRows?: number[][];
  /** For each feature, how many categories were known beforehand. It comes with `categoryRows`. */
  knownCategories?: number[];
  fingerprint: string;
  /** Whether the rows have left the source's order, so that the folder has a source-row file. */
  reordered: boolean;
  /** The columns that are stored beside the features. Absent when there are none. */
  has?: { time?: boolean; labelTime?: boolean; id?: boolean; tokens?: boolean };
}

/** Consecutive rows: rows x features values, and a label for each. */
export interface RowBlock {
  features: Float32Array;
  labels: Int16Array;
}

/** Float32, rows x features. */
export const featureFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'features.f32');
/** Int16 per row: a class, or -1. */
export const labelFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'labels.i16');
/** Uint32 per row: its place among the source's data rows, from 0. */
export const sourceRowFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'source-rows.u32');
/** Float64 per row: when it happened, in milliseconds since 1970 in UTC. */
export const timeFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'times.f64');
/** Float64 per row: when its label came, or Infinity if it never did. Without times, it counts the rows before that. */
export const labelTimeFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'label-times.f64');
/** The ids in UTF-8, with nothing between them. */
export const idFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'ids.utf8');
/** Float64 per row: the byte of the id file at which its id ends. */
export const idEndFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'id-ends.f64');
/** Float64 per row: how many tokens it and all rows before it have. */
export const tokenEndFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'token-ends.f64');
/** Uint32 per token. */
export const tokenHashFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'token-hashes.u32');
/** Float32 per token, from the first whose value is not 1. */
export const tokenValueFile = (table: Pick<Table, 'folder'>): string => join(table.folder, 'token-values.f32');

/** The table's time and id files, and where each row's tokens end. */
export function extraFiles(table: Pick<Table, 'folder' | 'has'>): string[] {
  const { time, labelTime, id, tokens } = table.has ?? {};
  const files = [time && timeFile, labelTime && labelTimeFile, id && idFile, id && idEndFile, tokens && tokenEndFile];
  return files.flatMap((file) => (file ? file(table) : []));
}

/** Every file that the table's folder holds. */
export function filesOf(table: Pick<Table, 'folder' | 'reordered' | 'has'>): string[] {
  return [
    featureFile(table),
    labelFile(table),
    ...(table.reordered ? [sourceRowFile(table)] : []),
    ...extraFiles(table),
    ...(table.has?.tokens ? [tokenHashFile(table), tokenValueFile(table)] : []),
  ];
}

/** Fills `target` from byte `position` of an open table file. */
export function readInto(descriptor: number, target: ArrayBufferView, position: number): void {
  const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
  for (let done = 0; done < bytes.length; ) {
    const count = readSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), position + done);
    if (count === 0) throw new Failure('A stored table ends early.', 'wescatter cache clear');
    done += count;
  }
}

type Cells = Float64Array | Float32Array | Int16Array | Uint32Array;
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

/** Reads a whole file of one value a row, and closes it. */
export function readAll<T extends Cells>(reader: RowReader<T>, { rows }: Table): T {
  try {
    return reader.read(0, rows);
  } finally {
    reader.close();
  }
}

export function readFeatures(table: Table): RowReader<Float32Array> {
  return new RowReader(featureFile(table), Float32Array, table.schema.features.length, table.rows);
}

/** For the protocol, and for making one table from another. */
export function readLabels(table: Table): RowReader<Int16Array> {
  return new RowReader(labelFile(table), Int16Array, 1, table.rows);
}

/** For a table that has times. They never fall from one row to the next. */
export function readTimes(table: Table): RowReader<Float64Array> {
  return new RowReader(timeFile(table), Float64Array, 1, table.rows);
}

/** For a table that has label times. Infinity stands for never. */
export function readLabelTimes(table: Table): RowReader<Float64Array> {
  return new RowReader(labelTimeFile(table), Float64Array, 1, table.rows);
}

export interface IdReader {
  read(start: number, rows: number): string[];
  close(): void;
}

/** For a table that has ids. Each is the text that the source wrote. */
export function readIds(table: Table): IdReader {
  const ends = new RowReader(idEndFile(table), Float64Array, 1, table.rows);
  const file = openSync(idFile(table), 'r');
  return {
    read(start: number, rows: number): string[] {
      const bounds = new Float64Array(rows + 1);
      ends.fill(start === 0 ? bounds.subarray(1) : bounds, Math.max(0, start - 1));
      const bytes = Buffer.allocUnsafe(bounds[rows] - bounds[0]);
      readInto(file, bytes, bounds[0]);
      return Array.from({ length: rows }, (_, row) =>
        bytes.toString('utf8', bounds[row] - bounds[0], bounds[row + 1] - bounds[0]),
      );
    },
    close(): void {
      ends.close();
      closeSync(file);
    },
  };
}
