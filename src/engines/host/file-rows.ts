import type { Revealed } from '../../core/learner.js';
import { pieceRows } from '../../core/passes.js';
import type { LabelledRows, Rows } from '../../core/task.js';
import { readInto } from './read.js';

const BYTES = Float32Array.BYTES_PER_ELEMENT;

/** One partition's rows in an open feature file. */
export class FileRows implements Rows {
  /** `first` is the partition's first row in the file. */
  constructor(
    private readonly descriptor: number,
    private readonly first: number,
    readonly count: number,
    readonly width: number,
  ) {}

  read(target: Float32Array, start: number, count: number): void {
    const rowBytes = this.width * BYTES;
    if (start < 0 || start + count > this.count) throw new RangeError('A task read rows outside its partition.');
    readInto(this.descriptor, target, (this.first + start) * rowBytes, count * rowBytes);
  }
}

/**
 * Copies chosen rows out of `piece`, which holds the rows from `start` up to `end`. It begins with `chosen[from]`,
 * which goes to row `from` of `target`, and returns the place in `chosen` of the first row that is left.
 */
function gather(
  { piece, start, end, width }: { piece: Float32Array; start: number; end: number; width: number },
  chosen: Uint32Array,
  from: number,
  target: Float32Array,
): number {
  let at = from;
  for (let to = at * width; at < chosen.length && chosen[at] < end; at++) {
    let cell = (chosen[at] - start) * width;
    for (const last = cell + width; cell < last; ) target[to++] = piece[cell++];
  }
  return at;
}

let piece = new Float32Array(0);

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
    if (piece.length < step * width) piece = new Float32Array(step * width);
    for (let at = 0; at < count; ) {
      const start = rows[at];
      const end = Math.min(limit, start + step);
      source.read(piece, start, end - start);
      at = gather({ piece, start, end, width }, rows, at, target);
    }
  }
}

/**
 * A partition's rows for a test pass. While each piece is in the processor's cache, it copies out the rows that the
 * train pass will need, so that the file is read once.
 */
export class GatheringRows implements Rows {
  readonly count: number;
  readonly width: number;
  private gathered = 0;

  /** `store` has room for the chosen rows. */
  constructor(
    private readonly source: Rows,
    private readonly chosen: Revealed,
    private readonly store: Float32Array,
  ) {
    this.count = source.count;
    this.width = source.width;
  }

  read(target: Float32Array, start: number, count: number): void {
    const { width, gathered } = this;
    const { rows } = this.chosen;
    this.source.read(target, start, count);
    if (gathered === rows.length || rows[gathered] < start) return;
    this.gathered = gather({ piece: target, start, end: start + count, width }, rows, gathered, this.store);
  }

  /** The chosen rows, unless the pass skipped some. */
  result(): LabelledRows | undefined {
    const { store, width, gathered: count } = this;
    const { labels } = this.chosen;
    if (count < labels.length) return undefined;
    return {
      count,
      width,
      labels,
      read: (target, start, rows) => target.set(store.subarray(start * width, (start + rows) * width)),
    };
  }
}
