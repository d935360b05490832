import { columnMoments } from '../../../kernels/moments/index.js';
import type { Schema } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import type { PartitionedBatch } from '../../task.js';
import { isFrozen, momentsTask, type Scaler, scalerOf, WARM_UP_ROWS } from '../scaler.js';
import { bulkOf, quartileRange, sortedColumn } from './bulk.js';
import { type DormantColumn, isSettled, newDormantColumn, watchDormant } from './dormant.js';
import { type ColumnRange, type MovedColumns, newColumnRange, watchRanges } from './range.js';

/** During the warm-up, the scaling is estimated again whenever the rows have grown by this factor. */
const GROWTH = 1.2;
/** The most rows of one batch from which outliers are found. */
const FENCE_ROWS = 1024;
/** After the warm-up, one row in every (rows since the scaling last moved / this) is watched, but at least one in `LONGEST_STEP`. */
const STEP_DIVISOR = 2048;
const LONGEST_STEP = 1021;
const MOST_WATCHED_ROWS = 128;
/** Ranges are judged on windows of whole batches, with at least this many watched rows. */
const WINDOW_ROWS = 96;

/** A sample is read in at most this many runs of consecutive rows, since each run is one read from disk. */
const MOST_RUNS = 16;
/** A batch of at most this many rows is read whole. */
const SMALL_BATCH = 256;

/** About `count` rows of a batch, evenly spread, in order. Which they are depends only on the two sizes. */
function sampleRows(batch: PartitionedBatch, width: number, count: number): Float32Array {
  if (count >= batch.rows) return batch.features();
  const runs = Math.min(count, MOST_RUNS);
  const rows = Math.floor(count / runs);
  const read = (run: number): Float32Array => {
    const start = Math.floor((run * batch.rows) / runs);
    const few = batch.rows > SMALL_BATCH ? batch.readRows?.(start, rows) : undefined;
    return few ?? batch.features().subarray(start * width, (start + rows) * width);
  };
  return concatenate(Array.from({ length: runs }, (_, run) => read(run)));
}

interface RobustState {
  /** The rows of the warm-up, while it lasts. */
  warmUp: Float32Array[];
  rows: number;
  /** Nothing is looked at until `rows` reaches this. */
  nextLook: number;
  dormant: DormantColumn[];
  ranges: ColumnRange[];
  /** The watched rows of the current window, and the value of `rows` when it began. */
  window: Float32Array[];
  windowStart: number;
  /** The value of `rows` when the scaling last followed a column. */
  movedAt: number;
}

/**
 * Standardises by the warm-up's rows without their outliers. Afterwards it watches a thin sample of the rows, to scale
 * columns that start to vary, and to follow those that leave their range.
 */
export class RobustScaling {
  private readonly state: RobustState;
  private readonly width: number;

  constructor(
    private readonly schema: Schema,
    private readonly scaler: Scaler & { robust?: RobustState },
  ) {
    scaler.robust ??= {
      warmUp: [],
      rows: 0,
      nextLook: 0,
      dormant: [],
      ranges: [],
      window: [],
      windowStart: 0,
      movedAt: 0,
    };
    this.state = scaler.robust;
    this.width = schema.features.length;
  }

  /** Takes a batch of the warm-up, and tells whether the scaler has changed. */
  warmUp(batch: PartitionedBatch): boolean | Promise<boolean> {
    const { state } = this;
    state.rows += batch.rows;
    if (state.rows >= state.nextLook) return this.estimate(batch);
    state.warmUp.push(batch.features().slice());
    return false;
  }

  private async estimate(batch: PartitionedBatch): Promise<boolean> {
    const { state, scaler, width } = this;
    const earlier = concatenate([new Float32Array(0), ...state.warmUp]);
    const sample = concatenate([earlier, sampleRows(batch, width, FENCE_ROWS)]);
    const columns = this.schema.features.map(({ kind }, column) =>
      kind === 'numeric' ? sortedColumn(sample, width, column) : undefined,
    );
    const bulks = columns.map((sorted) => sorted && bulkOf(sorted));
    const fences = {
      lows: Float64Array.from(bulks, (bulk) => bulk?.low ?? 0),
      highs: Float64Array.from(bulks, (bulk) => bulk?.high ?? 0),
    };
    const parts = [columnMoments(earlier, width, fences), ...(await batch.map(momentsTask, () => fences))];
    Object.assign(scaler, scalerOf(parts, state.rows));
    state.warmUp = isFrozen(scaler) ? [] : [sample];
    state.nextLook = Math.min(WARM_UP_ROWS, GROWTH * state.rows);
    state.dormant = [];
    state.ranges = [];
    state.windowStart = state.rows;
    columns.forEach((sorted, column) => {
      if (!sorted) return;
      const constant = bulks[column]?.constant;
      if (constant !== undefined) state.dormant.push(newDormantColumn(column, constant));
      else state.ranges.push(newColumnRange(scaler, column, quartileRange(sorted), sample));
      // Any finite scale would depend on the column's unit.
      if (scaler.squares[column] === 0) scaler.scales[column] = Number.POSITIVE_INFINITY;
    });
    return true;
  }

  /** Takes a later batch, and answers if the scaler has changed. A dormant column that got its scale is in neither list. */
  watch(batch: PartitionedBatch): MovedColumns | undefined {
    const { state, width } = this;
    state.rows += batch.rows;
    if (state.rows < state.nextLook) return undefined;
    const step = Math.min(LONGEST_STEP, Math.ceil((state.rows - state.movedAt) / STEP_DIVISOR));
    state.nextLook = state.rows + step;
    const values = sampleRows(batch, width, Math.min(MOST_WATCHED_ROWS, Math.ceil(batch.rows / step)));
    const change = this.addToWindow(values);
    const hasWoken = this.watchDormantColumns(values);
    return change ?? (hasWoken ? { followed: [], jumped: [] } : undefined);
  }

  private addToWindow(values: Float32Array): MovedColumns | undefined {
    const { state, scaler } = this;
    state.window.push(values.slice());
    if (state.window.reduce((cells, rows) => cells + rows.length, 0) < WINDOW_ROWS * this.width) return undefined;
    const window = { values: concatenate(state.window), start: state.windowStart, end: state.rows };
    state.window = [];
    state.windowStart = state.rows;
    const change = watchRanges(scaler, state.ranges, window);
    if (change.followed.length + change.jumped.length === 0) return undefined;
    state.movedAt = state.rows;
    return change;
  }

  private watchDormantColumns(values: Float32Array): boolean {
    const { state, scaler, width } = this;
    let isRescaled = false;
    for (const dormant of state.dormant) {
      for (let at = dormant.column; at < values.length; at += width) {
        if (watchDormant(scaler, dormant, values[at])) isRescaled = true;
      }
    }
    if (!isRescaled) return false;
    const settled = state.dormant.filter(isSettled);
    // Quartiles lie about half as far apart as the outer deciles.
    state.ranges.push(...settled.map(({ column, spread }) => newColumnRange(scaler, column, spread / 2)));
    state.dormant = state.dormant.filter((dormant) => !isSettled(dormant));
    return true;
  }
}
