import { copyCells } from '../../../../kernels/memory/copy.js';
import type { Schema } from '../../../schema.js';

/** The stored features, and the numbers per class that a fit keeps for each row, stay within this count. */
const MOST_VALUES = 2 ** 25;

export function capacityFor({ features, classes }: Schema, wanted: number): number {
  return Math.min(wanted, Math.ceil(MOST_VALUES / (features.length + 3 * classes.length)));
}

/** Rows with a class each, oldest first. */
export interface Examples {
  features: Float32Array;
  labels: Uint16Array;
}

/** The latest `capacity` labelled rows, in one piece. Old rows are dropped in bulk, so adding a row takes constant time. */
export class RowStore {
  private features: Float32Array = new Float32Array(0);
  private labels: Uint16Array = new Uint16Array(0);
  private end = 0;

  constructor(
    private readonly width: number,
    /** It may be lowered, which drops the oldest rows. */
    public capacity: number,
  ) {}

  get size(): number {
    return Math.min(this.end, this.capacity);
  }

  add(rows: Examples): void {
    const count = Math.min(rows.labels.length, this.capacity);
    if (this.end + count > this.labels.length) this.makeRoom(count);
    const skipped = rows.labels.length - count;
    copyCells(this.features, this.end * this.width, rows.features, skipped * this.width, count * this.width);
    copyCells(this.labels, this.end, rows.labels, skipped, count);
    this.end += count;
  }

  /** Views of the latest rows, valid until the next `add`. */
  latest(count = this.size): Examples {
    const first = this.end - Math.min(count, this.size);
    return {
      features: this.features.subarray(first * this.width, this.end * this.width),
      labels: this.labels.subarray(first, this.end),
    };
  }

  private makeRoom(count: number): void {
    const kept = this.latest(this.capacity - count);
    const [needed, most] = [kept.labels.length + count, Math.ceil(1.25 * this.capacity)];
    // Pages that are not written cost nothing, while an outgrown array stays until every worker has collected it.
    const rows = 16 * needed > most ? most : 2 * needed;
    if (rows > this.labels.length) {
      // Shared, so that the workers of a fit read the rows in place.
      this.features = new Float32Array(new SharedArrayBuffer(4 * rows * this.width));
      this.labels = new Uint16Array(new SharedArrayBuffer(2 * rows));
    }
    this.features.set(kept.features);
    this.labels.set(kept.labels);
    this.end = kept.labels.length;
  }
}
