/**
 * The file in which the Python package hands over a table: a mark, plain little-endian arrays, a footer in JSON, and the
 * footer's length as four bytes.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { UserError } from '../../../core/support/errors.js';

const TYPES = { f8: Float64Array, f4: Float32Array, i4: Int32Array };
const LENGTH_BYTES = 4;

const arraySchema = z.object({ type: z.enum(['f8', 'f4', 'i4']), at: z.int().min(0) });
const columnSchema = z.object({
  name: z.string(),
  /** A time counts milliseconds since 1970. The last three hold codes into `names`, and -1 where a value is missing. */
  kind: z.enum(['number', 'time', 'text', 'category', 'index']),
  values: arraySchema,
  names: z.array(z.string()).default([]),
});
const footerSchema = z.object({
  rows: z.int().min(0),
  columns: z.array(columnSchema),
  /** Compressed sparse rows. `ends` has, for each row, the number of cells up to its end. */
  sparse: z.object({ ends: arraySchema, indices: arraySchema, values: arraySchema }).optional(),
});

export type StoredColumn = z.infer<typeof columnSchema>;

export class ArrayFile {
  readonly footer: z.infer<typeof footerSchema>;
  private readonly file: number;
  private readonly size: number;

  constructor(
    private readonly name: string,
    path: string,
  ) {
    this.file = openSync(path, 'r');
    this.size = fstatSync(this.file).size;
    try {
      const end = this.size - LENGTH_BYTES;
      const length = this.bytes(end, LENGTH_BYTES).readUInt32LE();
      this.footer = footerSchema.parse(JSON.parse(this.bytes(end - length, length).toString()));
    } catch {
      this.close();
      throw this.damaged();
    }
  }

  /** Items `start` to `start + count` of an array. */
  read({ type, at }: StoredColumn['values'], start: number, count: number): Float64Array {
    const Type = TYPES[type];
    const { buffer } = this.bytes(at + start * Type.BYTES_PER_ELEMENT, count * Type.BYTES_PER_ELEMENT);
    const values = new Type(buffer as ArrayBuffer);
    return values instanceof Float64Array ? values : new Float64Array(values);
  }

  close(): void {
    closeSync(this.file);
  }

  damaged(): UserError {
    return new UserError(`${this.name} is cut off or damaged.`, 'pass the table from Python again');
  }

  private bytes(start: number, count: number): Buffer {
    if (!(start >= 0 && count >= 0 && start + count <= this.size)) throw this.damaged();
    const bytes = Buffer.allocUnsafeSlow(count);
    if (readSync(this.file, bytes, 0, count, start) < count) throw this.damaged();
    return bytes;
  }
}
