// Finds the columns that have left their range for good, and moves their scaling after them.
import { CLIP, type Scaler } from '../scaler.js';
import { bulkOf, quartileRange, standardOf } from './bulk.js';

/** A window with fewer values of a column says nothing about it. */
const FEWEST_VALUES = 8;
/**
 * A column is outside its range when the mean of its inputs is this far from 0, or is half way there and will be in the
 * next window. It is also outside when their deviation is this large.
 */
const OUTSIDE_MEAN = 3.2;
const OUTSIDE_DEVIATION = 2.2;
/** A scaling that follows a column is so wide that its inputs move at most this far in a window. */
const LONGEST_DRIFT = 1.5;
/** A column is still within reach while less than this fraction of its values is clipped. */
const CLIPPED_FRACTION = 0.15;
/** It has shrunk when all its values lie within this fraction of the former distance between its quartiles. */
const SHRUNK_FRACTION = 0.5;
/** A jump must last for this fraction of the rows for which the scaling has held, but no longer than `LONGEST_WAIT`. */
const WAIT_FRACTION = 0.05;
const LONGEST_WAIT = 200_000;
/** It must also last for this many rows after the window in which it began. */
const SHORTEST_WAIT = 500;
/** The scaling after a jump comes from at most this many of the latest values. */
const KEPT_VALUES = 512;
/** In a flood, this fraction of the lively columns is stuck, and more than one of them. */
const FLOOD_FRACTION = 1 / 3;

/** An unbroken run of windows in which a column did not fit its scaling. */
interface Absence {
  kind: 'outside' | 'shrunk';
  /** The rows of the stream before the first window, and up to its end. */
  start: number;
  firstEnd: number;
  /** The values after the first window, which may have begun before the change did. */
  values: number[];
}

/** How a column has fitted its scaling so far. Plain data. */
export interface ColumnRange {
  column: number;
  /** The distance between its quartiles when it was scaled, and the row at which it last moved. */
  spread: number;
  scaledAt: number;
  /** In the warm-up, most of its values differed from the one before. */
  isLively: boolean;
  absence?: Absence;
}

/** The watched rows among those of the stream from `start` up to `end`. */
export interface Window {
  values: Float32Array;
  start: number;
  end: number;
}

/** The columns whose scaling has moved. */
export interface MovedColumns {
  followed: number[];
  jumped: number[];
}

/** A column's values in a window, and how they fit its scaling. */
interface Fit {
  values: number[];
  /** How far its inputs move in the length of the window, by a least squares line. */
  drift: number;
  isOutside: boolean;
  isClipped: boolean;
}

/** Whether most values repeat the one before. No change of scale alters that. */
function isStuck(values: readonly number[]): boolean {
  let repeats = 0;
  for (let at = 1; at < values.length; at++) if (values[at] === values[at - 1]) repeats++;
  return repeats > values.length / 2;
}

/** `rows` are those of the warm-up, if the column was scaled by them. */
export function newColumnRange(scaler: Scaler, column: number, spread: number, rows?: Float32Array): ColumnRange {
  const isLively = rows !== undefined && !isStuck(fitOf(scaler, column, rows).values);
  return { column, spread, scaledAt: 0, isLively };
}

function fitOf({ means, scales }: Scaler, column: number, rows: Float32Array): Fit {
  const values: number[] = [];
  for (let at = column; at < rows.length; at += means.length) if (Number.isFinite(rows[at])) values.push(rows[at]);
  const count = values.length;
  let total = 0;
  let squares = 0;
  let lateness = 0;
  let clipped = 0;
  for (let at = 0; at < count; at++) {
    const input = Math.max(-CLIP, Math.min(CLIP, (values[at] - means[column]) * scales[column]));
    total += input;
    squares += input * input;
    lateness += input * (at - (count - 1) / 2);
    if (Math.abs(input) === CLIP) clipped++;
  }
  const mean = total / count;
  const drift = (12 * lateness) / (count * count - 1);
  const isLeaving = Math.abs(mean) > OUTSIDE_MEAN / 2 && Math.abs(mean + drift) > OUTSIDE_MEAN;
  return {
    values,
    drift,
    isOutside: isLeaving || Math.abs(mean) > OUTSIDE_MEAN || squares / count - mean * mean > OUTSIDE_DEVIATION ** 2,
    isClipped: clipped >= CLIPPED_FRACTION * count,
  };
}

function hasShrunk({ spread }: ColumnRange, values: readonly number[]): boolean {
  let lowest = Number.POSITIVE_INFINITY;
  let highest = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
  }
  return highest - lowest < SHRUNK_FRACTION * spread;
}

/** The column's absence after one more window, if it goes on or begins there. */
function absenceAfter(range: ColumnRange, fit: Fit, { start, end }: Window): Absence | undefined {
  if (!fit.isOutside && !hasShrunk(range, fit.values)) return undefined;
  const kind = fit.isOutside ? 'outside' : 'shrunk';
  const { absence } = range;
  if (absence?.kind === kind) {
    const values = [...absence.values, ...fit.values].slice(-KEPT_VALUES);
    if (kind === 'outside' || hasShrunk(range, values)) return { ...absence, values };
  }
  return { kind, start, firstEnd: end, values: [] };
}

/** Centres the scaling on the latest window. It never narrows. */
function follow(scaler: Scaler, range: ColumnRange, { values, drift }: Fit): boolean {
  const { column } = range;
  const sorted = Float32Array.from(values).sort();
  const bulk = bulkOf(sorted);
  if (bulk.spread === 0) return false;
  const standard = standardOf(sorted, bulk);
  const scale = Math.min(
    scaler.scales[column],
    standard.scale,
    (LONGEST_DRIFT * scaler.scales[column]) / Math.abs(drift),
  );
  range.spread *= scaler.scales[column] / scale;
  scaler.means[column] = standard.mean;
  scaler.scales[column] = scale;
  return true;
}

/** Scales the column by its new values alone. */
function jump(scaler: Scaler, range: ColumnRange, values: number[]): boolean {
  const sorted = Float32Array.from(values).sort();
  const bulk = bulkOf(sorted);
  if (bulk.spread === 0) return false;
  const standard = standardOf(sorted, bulk);
  range.spread = quartileRange(sorted);
  scaler.means[range.column] = standard.mean;
  scaler.scales[range.column] = standard.scale;
  return true;
}

/** Tells whether and how the column's scaling has moved. A column that is stuck at one value has no scale to move to. */
function watchRange(scaler: Scaler, range: ColumnRange, fit: Fit, window: Window): keyof MovedColumns | undefined {
  if (fit.values.length < FEWEST_VALUES) return undefined;
  const absence = absenceAfter(range, fit, window);
  range.absence = absence;
  if (!absence) return undefined;
  const wait = Math.min(LONGEST_WAIT, WAIT_FRACTION * (absence.start - range.scaledAt));
  const isGradual = fit.isOutside && !fit.isClipped;
  const hasMoved = isGradual
    ? follow(scaler, range, fit)
    : window.end - absence.firstEnd >= Math.max(wait, SHORTEST_WAIT) && jump(scaler, range, absence.values);
  if (!hasMoved) return undefined;
  range.scaledAt = window.end;
  range.absence = undefined;
  return isGradual ? 'followed' : 'jumped';
}

/**
 * Takes a window, and moves the scaling of the columns that need it. Nothing moves during a flood of nearly equal rows,
 * however long it lasts: how far they lie from the others is what tells them apart, as in an attack on a network.
 */
export function watchRanges(scaler: Scaler, ranges: readonly ColumnRange[], window: Window): MovedColumns {
  const fits = ranges.map(({ column }) => fitOf(scaler, column, window.values));
  const lively = fits.filter((_, at) => ranges[at].isLively);
  const stuck = lively.filter(({ values }) => isStuck(values));
  const isFlood = stuck.length > 1 && stuck.length >= FLOOD_FRACTION * lively.length;
  const moved: MovedColumns = { followed: [], jumped: [] };
  ranges.forEach((range, at) => {
    if (isFlood) range.absence = undefined;
    const move = isFlood ? undefined : watchRange(scaler, range, fits[at], window);
    if (move) moved[move].push(range.column);
  });
  return moved;
}
