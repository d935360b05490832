import { closeSync, openSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLE_ROWS } from '../columns/row-source.js';
import { MAX_COLUMNS } from '../limits.js';
import { appendTo } from '../write.js';
import type { TableWriter } from '../writer.js';

const PAIRS_AT_ONCE = 2 ** 16;
/** Bounds the sample of a table that has very many columns of large numbers. */
const SAMPLE_VALUES = 2 ** 22;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** One row from each of `count` equal stretches, at places that no period in the data lines up with. */
function spreadRows(rows: number, count: number): number[] {
  if (rows <= count) return [...new Array(rows).keys()];
  return Array.from({ length: count }, (_, at) => Math.floor(((at + ((at * GOLDEN_RATIO) % 1)) * rows) / count));
}

/**
 * Keeps, in a file beside a table that is being written, the large numbers that float32 has rounded. With them a
 * column can get another offset once all of it has been seen, even if it came through a pipe.
 */
export class RoundedNumbers {
  /** The features that have any. */
  readonly slots = new Set<number>();
  private readonly path: string;

  constructor(private readonly writer: TableWriter) {
    this.path = join(writer.folder, 'rounded.f64');
  }

  /** Takes the `rounded` of a block that starts at this row of the table. Later blocks may be wider. */
  add(pairs: Float64Array, start: number, width: number): void {
    if (pairs.length === 0) return;
    for (let at = 0; at < pairs.length; at += 2) {
      const slot = pairs[at] % width;
      this.slots.add(slot);
      pairs[at] = (start + Math.floor(pairs[at] / width)) * MAX_COLUMNS + slot;
    }
    appendTo(this.path, pairs);
  }

  /** Each number with its index among the table's values, row by row. */
  *entries(width: number): Generator<[index: number, number: number], undefined> {
    if (this.slots.size === 0) return;
    const [file, pairs] = [openSync(this.path, 'r'), new Float64Array(2 * PAIRS_AT_ONCE)];
    try {
      for (let bytes = readSync(file, pairs); bytes > 0; bytes = readSync(file, pairs)) {
        for (let at = 0; at < bytes / pairs.BYTES_PER_ELEMENT; at += 2) {
          yield [Math.floor(pairs[at] / MAX_COLUMNS) * width + (pairs[at] % MAX_COLUMNS), pairs[at + 1]];
        }
      }
    } finally {
      closeSync(file);
    }
  }

  /** For each of `slots`, the source's numbers in rows from all over the table. `offsets` is by slot. */
  sample(offsets: number[]): Map<number, number[]> {
    const { writer, slots } = this;
    const width = offsets.length;
    const samples = new Map([...slots].map((slot): [number, number[]] => [slot, []]));
    if (slots.size === 0) return samples;
    const rows = spreadRows(writer.rows, Math.min(SAMPLE_ROWS, Math.floor(SAMPLE_VALUES / slots.size)));
    const stored = new Float32Array(width);
    for (const row of rows) {
      writer.readFeatures(stored, row * width);
      for (const [slot, values] of samples) values.push(stored[slot] + offsets[slot]);
    }
    let next = 0;
    for (const [index, number] of this.entries(width)) {
      const row = Math.floor(index / width);
      while (rows[next] < row) next++;
      for (let at = next; rows[at] === row; at++) (samples.get(index % width) as number[])[at] = number;
    }
    return samples;
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
