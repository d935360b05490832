import type { RowSpan } from '../../core/engine.js';
import type { Revealed } from '../../core/learner.js';
import { pieceRows } from '../../core/passes.js';
import type { LabelledRows, Rows } from '../../core/task.js';
import { readInto } from '../../data/table/table.js';
import { RowGather } from '../../kernels/labels/gather.js';
import { withFile } from '../../system/files.js';
import { viewedTableOf } from './viewed-table.js';

/** Fills `target` with a table's rows from row `start` on. */
export type FillRows = (target: Float32Array, start: number) => void;

/** Opens the features that a job names, until `use` returns. */
export function withFeatures<T>({ file, view, width }: RowSpan, use: (fill: FillRows) => T): T {
  if (view !== undefined) return use((target, start) => viewedTableOf(view).fill(target, start));
  return withFile(file, (descriptor) =>
    use((target, start) => readInto(descriptor, target, start * width * Float32Array.BYTES_PER_ELEMENT)),
  );
}

/** One partition's rows in a table. */
export class FileRows implements Rows {
  /** `first` is the partition's first row in the table. */
  constructor(
    private readonly fill: FillRows,
    private readonly first: number,
    readonly count: number,
    readonly width: number,
  ) {}

  read(target: Float32Array, start: number, count: number): void {
    if (start < 0 || start + count > this.count) throw new RangeError('A task read rows outside its partition.');
    this.fill(target.subarray(0, count * this.width), this.first + start);
  }
}

/** Some rows of a partition, read from the file when they are asked for. */
export class ChosenFileRows implements LabelledRows {
  readonly count: number;
  readonly width: number;
  readonly labels: Uint16Array;

  constructor(
    private readonly source: Rows,
    private readonly chosen: Revealed,
  ) {
    this.count = chosen.rows.length;
    this.width = source.width;
    this.labels = chosen.labels;
  }

  read(target: Float32Array, first: number, count: number): void {
    const { source, width } = this;
    if (count === 0) return;
    const rows = this.chosen.rows.subarray(first, first + count);
    const limit = rows[count - 1] + 1;
    if (limit - rows[0] === count) {
      source.read(target, rows[0], count);
      return;
    }
    const step = pieceRows(width);
    const gather = new RowGather(rows, width);
    while (gather.done < count) {
      const start = rows[gather.done];
      const length = Math.min(step, limit - start);
      gather.take(start, length, (piece) => source.read(piece, start, length));
    }
    gather.read(target, 0, count);
    gather.release();
  }
}

/**
 * A partition's rows for a test pass. While each piece is in the processor's cache, it copies out the rows that the
 * train pass will need, so that the file is read once.
 */
export class GatheringRows implements Rows {
  readonly count: number;
  readonly width: number;
  private readonly gather: RowGather;

  constructor(
    private readonly source: Rows,
    private readonly chosen: Revealed,
  ) {
    this.count = source.count;
    this.width = source.width;
    this.gather = new RowGather(chosen.rows, source.width);
  }

  read(target: Float32Array, start: number, count: number): void {
    target.set(this.gather.take(start, count, (piece) => this.source.read(piece, start, count)));
  }

  /** The chosen rows, unless the pass skipped some. */
  result(): LabelledRows | undefined {
    const { gather, width } = this;
    const { labels } = this.chosen;
    if (gather.done < labels.length) return undefined;
    return { count: labels.length, width, labels, read: (target, start, count) => gather.read(target, start, count) };
  }
}
