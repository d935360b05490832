import { CLIP, type Scaler } from '../scaler.js';

/** Columns are judged on windows of this many watched rows. A change is lasting once it shows in so many in a row. */
const WINDOW_ROWS = 96;
const LASTING_WINDOWS = 3;
/** A column has outgrown its scaling when this fraction of its values is clipped. */
const CLIPPED_FRACTION = 0.2;
/** It has shrunk when its whole range is under this fraction of the former distance between its outer deciles. */
const SHRUNK_FRACTION = 0.4;

/** How a column's values in the current window fit its scaling. Plain data. */
export interface ColumnFit {
  column: number;
  /** The distance between its outer deciles when it was scaled. */
  spread: number;
  clipped: number;
  lowest: number;
  highest: number;
  badWindows: number;
}

/** The columns that are checked for a lasting change of scale. Plain data. */
export interface ScaleCheck {
  columns: ColumnFit[];
  windowRows: number;
}

export function newColumnFit(column: number, spread: number): ColumnFit {
  return { column, spread, clipped: 0, lowest: Infinity, highest: -Infinity, badWindows: 0 };
}

function closeWindow(fit: ColumnFit): void {
  const range = fit.highest - fit.lowest;
  const isBad = fit.clipped >= CLIPPED_FRACTION * WINDOW_ROWS || (range > 0 && range < SHRUNK_FRACTION * fit.spread);
  fit.badWindows = isBad ? fit.badWindows + 1 : 0;
  fit.clipped = 0;
  fit.lowest = Infinity;
  fit.highest = -Infinity;
}

/** Takes the row at `start` of `values`. Adds to `changed` the columns whose change has lasted, and stops checking them. */
export function checkRow(
  check: ScaleCheck,
  { means, scales }: Scaler,
  values: Float32Array,
  start: number,
  changed: number[],
): void {
  for (const fit of check.columns) {
    const value = values[start + fit.column];
    if (Math.abs(value - means[fit.column]) * scales[fit.column] > CLIP) fit.clipped++;
    if (value < fit.lowest) fit.lowest = value;
    if (value > fit.highest) fit.highest = value;
  }
  if (++check.windowRows < WINDOW_ROWS) return;
  check.windowRows = 0;
  for (const fit of check.columns) {
    closeWindow(fit);
    if (fit.badWindows === LASTING_WINDOWS) changed.push(fit.column);
  }
  check.columns = check.columns.filter((fit) => fit.badWindows < LASTING_WINDOWS);
}
