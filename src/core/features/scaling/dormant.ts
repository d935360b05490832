import { CLIP, type Scaler } from '../scaler.js';
import { bulkOf, standardOf } from './bulk.js';

/** The scale is estimated from this many values, then from twice as many new ones, and so on up to `LAST_ESTIMATE`. */
const FIRST_ESTIMATE = 8;
const LAST_ESTIMATE = 256;
/** A column counts as continuous if it differs from its constant in this fraction of rows, with this many values. */
const CONTINUOUS_FRACTION = 0.75;
const CONTINUOUS_VALUES = 6;
/** Any other column is rescaled if its typical input is clipped or under `FAINT_INPUT`. It then becomes `TYPICAL_INPUT`. */
const FAINT_INPUT = 0.5;
const TYPICAL_INPUT = 2;

/** A column that hardly varied during the warm-up, and whose scale is not settled yet. Plain data. */
export interface DormantColumn {
  column: number;
  /** NaN until the column has had a value. */
  constant: number;
  /** Its other values since the last estimate, and the values seen since the first of those. */
  others: number[];
  seen: number;
  /** How many other values the next estimate needs. */
  needed: number;
  /** Between the outer deciles at the last estimate, or 0 if the column is not continuous. */
  spread: number;
}

export function newDormantColumn(column: number, constant: number): DormantColumn {
  return { column, constant, others: [], seen: 0, needed: FIRST_ESTIMATE, spread: 0 };
}

export function isSettled({ needed }: DormantColumn): boolean {
  return needed > LAST_ESTIMATE;
}

/**
 * A continuous column is standardised by its new values alone. The earlier rows were learned with an input of 0, which
 * then means "average", as it does for a missing value. A column of flags or rare counts stays centred on its constant.
 */
function estimate(scaler: Scaler, dormant: DormantColumn): void {
  const { column, constant } = dormant;
  const others = Float32Array.from(dormant.others).sort();
  const distances = Float64Array.from(others, (value) => Math.abs(value - constant)).sort();
  const typical = Math.max(distances[distances.length >> 1], 1e-35);
  const input = typical * scaler.scales[column];
  // The warm-up had a few such values, and the model has learned them as a flag, which clipped values still are.
  if (input > CLIP && scaler.squares[column] > 0 && dormant.spread === 0) return;
  const bulk = bulkOf(others);
  const { spread } = bulk;
  const isContinuous =
    spread > 1e-35 && others.length >= CONTINUOUS_FRACTION * dormant.seen && new Set(others).size >= CONTINUOUS_VALUES;
  dormant.spread = isContinuous ? spread : 0;
  if (isContinuous) {
    const { mean, scale } = standardOf(others, bulk);
    scaler.means[column] = mean;
    scaler.scales[column] = scale;
  } else if (input < FAINT_INPUT || input > CLIP) {
    scaler.means[column] = constant;
    scaler.scales[column] = (Number.isFinite(input) ? TYPICAL_INPUT : 1) / typical;
  }
}

/** Takes one value of the column, and tells whether that has changed `scaler`. */
export function watchDormant(scaler: Scaler, dormant: DormantColumn, value: number): boolean {
  if (!Number.isFinite(value)) return false;
  if (Number.isNaN(dormant.constant)) {
    dormant.constant = value;
    scaler.means[dormant.column] = value;
    return true;
  }
  if (value !== dormant.constant) dormant.others.push(value);
  if (dormant.others.length > 0) dormant.seen++;
  if (dormant.others.length < dormant.needed) return false;
  estimate(scaler, dormant);
  Object.assign(dormant, { others: [], seen: 0, needed: 2 * dormant.needed });
  return true;
}
