import { columnMoments } from '../../../kernels/moments/index.js';
import type { Schema } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import type { PartitionedBatch } from '../../task.js';
import { isFrozen, momentsTask, type Scaler, scalerOf, WARM_UP_ROWS } from '../scaler.js';
import { bulkOf, sortedColumn } from './bulk.js';
import { type DormantColumn, isSettled, newDormantColumn, watchDormant } from './dormant.js';
import { checkRow, newColumnFit, type ScaleCheck } from './scale-change.js';

/** During the warm-up, the scaling is estimated again whenever the rows have grown by this factor. */
const GROWTH = 1.2;
/** The most rows of one batch from which outliers are found. */
const FENCE_ROWS = 1024;
/** After the warm-up, one row in every (rows so far / this) is watched, but at least one in `LONGEST_STEP`. */
const STEP_DIVISOR = 2048;
const LONGEST_STEP = 1021;
const MOST_WATCHED_ROWS = 128;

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
  check: ScaleCheck;
}

/**
 * Standardises by the warm-up's rows without their outliers. Afterwards it watches a thin sample of the rows, to scale
 * columns that start to vary, and to name those whose scale changes. It does not rescale the latter: their weights were
 * learned under the old scaling, and such a change may itself tell the classes apart, as in a flood of network packets.
 */
export class RobustScaling {
  private readonly state: RobustState;
  private readonly width: number;
  private readonly changedColumns: number[] = [];

  constructor(
    private readonly schema: Schema,
    private readonly scaler: Scaler & { robust?: RobustState },
  ) {
    scaler.robust ??= { warmUp: [], rows: 0, nextLook: 0, dormant: [], check: { columns: [], windowRows: 0 } };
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

  takeNotices(): string[] | undefined {
    if (this.changedColumns.length === 0) return undefined;
    const names = this.changedColumns.splice(0).map((column) => `"${this.schema.features[column].name}"`);
    return [
      `By row ${this.state.rows}, the scale of ${names.join(', ')} had changed, and the change has lasted. ` +
        'Inputs keep their earlier scaling, so these values are now clipped or hardly differ. ' +
        'If a unit has changed, convert it in the data.',
    ];
  }

  private async estimate(batch: PartitionedBatch): Promise<boolean> {
    const { state, scaler, width } = this;
    const earlier = concatenate([new Float32Array(0), ...state.warmUp]);
    const sample = concatenate([earlier, sampleRows(batch, width, FENCE_ROWS)]);
    const bulks = this.schema.features.map(({ kind }, column) =>
      kind === 'numeric' ? bulkOf(sortedColumn(sample, width, column)) : undefined,
    );
    const fences = {
      lows: Float64Array.from(bulks, (bulk) => bulk?.low ?? 0),
      highs: Float64Array.from(bulks, (bulk) => bulk?.high ?? 0),
    };
    const parts = [columnMoments(earlier, width, fences), ...(await batch.map(momentsTask, () => fences))];
    Object.assign(scaler, scalerOf(parts, state.rows));
    state.warmUp = isFrozen(scaler) ? [] : [sample];
    state.nextLook = Math.min(WARM_UP_ROWS, GROWTH * state.rows);
    state.dormant = [];
    state.check.columns = [];
    bulks.forEach((bulk, column) => {
      if (bulk?.constant !== undefined) state.dormant.push(newDormantColumn(column, bulk.constant));
      else if (bulk) state.check.columns.push(newColumnFit(column, bulk.spread));
    });
    return true;
  }

  /** Takes a later batch, and tells whether the scaler has changed. */
  watch(batch: PartitionedBatch): boolean {
    const { state, scaler, width } = this;
    state.rows += batch.rows;
    if (state.rows < state.nextLook) return false;
    const step = Math.min(LONGEST_STEP, Math.ceil(state.rows / STEP_DIVISOR));
    state.nextLook = state.rows + step;
    const values = sampleRows(batch, width, Math.min(MOST_WATCHED_ROWS, Math.ceil(batch.rows / step)));
    let isRescaled = false;
    for (let start = 0; start < values.length; start += width) {
      checkRow(state.check, scaler, values, start, this.changedColumns);
      for (const dormant of state.dormant) {
        if (watchDormant(scaler, dormant, values[start + dormant.column])) isRescaled = true;
      }
    }
    if (!isRescaled) return false;
    const settled = state.dormant.filter(isSettled);
    state.check.columns.push(...settled.map(({ column, spread }) => newColumnFit(column, spread)));
    state.dormant = state.dormant.filter((dormant) => !isSettled(dormant));
    return true;
  }
}
