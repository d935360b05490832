/** Standardised and one-hot inputs for a model that learns row by row, under moments that follow the latest rows. */
import { categoryCounts, type Schema } from '../schema.js';
import { blockWidening, type Widening } from './widening.js';

/** A feature's mean and variance are taken over about this many rows. */
const MOMENT_ROWS = 2000;
/** Standardised values are clipped to this, so that one outlier cannot ruin the weights. */
const LARGEST_INPUT = 4;
/** A deviation that grows by this factor at once has met an outlier or a flood, and has not drifted. */
const SUDDEN_GROWTH = 2;

/** Plain data, with one entry for each feature in every array. */
export interface RunningScaling {
  /** The inputs of a nominal feature: one for each category, and perhaps some to spare. 0 for a numeric feature. */
  categories: Int32Array;
  counts: Int32Array;
  means: Float64Array;
  variances: Float64Array;
  /** One over the deviation, or 0 while that is 0. */
  scales: Float64Array;
}

export function newRunningScaling(schema: Schema): RunningScaling {
  const width = schema.features.length;
  return {
    categories: Int32Array.from(schema.features, (feature) =>
      feature.kind === 'nominal' ? Math.max(1, feature.categories.length) : 0,
    ),
    counts: new Int32Array(width),
    means: new Float64Array(width),
    variances: new Float64Array(width),
    scales: new Float64Array(width),
  };
}

/** The first input is the constant 1. Those of the features follow, in their order. */
export function inputCount({ categories }: RunningScaling): number {
  return categories.reduce((inputs, count) => inputs + (count || 1), 1);
}

/** The sizes of the blocks of inputs: the constant's, and then each feature's. */
function blocksOf({ categories }: RunningScaling): number[] {
  return [1, ...categories.map((count) => count || 1)];
}

/**
 * Makes room for new categories, and returns how the inputs move, or nothing if there was room. The room at least
 * doubles, so a stream of ever new categories seldom moves them.
 */
export function growRunningScaling(scaling: RunningScaling, schema: Schema): Widening | undefined {
  const needed = categoryCounts(schema);
  if (needed.every((count, feature) => count <= scaling.categories[feature])) return undefined;
  const before = blocksOf(scaling);
  scaling.categories = scaling.categories.map((room, at) =>
    needed[at] > room ? Math.max(needed[at], 2 * room) : room,
  );
  return blockWidening(before, blocksOf(scaling));
}

/**
 * Moves the moments towards these rows. `weights` is inputs x outputs of a linear model, if that is to be rewritten so
 * that it gives a row the same outputs as before.
 */
export function updateRunningScaling(scaling: RunningScaling, rows: Float32Array, weights?: Float64Array): void {
  const { categories, counts, means, variances, scales } = scaling;
  const width = counts.length;
  const outputs = weights ? weights.length / inputCount(scaling) : 0;
  for (let feature = 0, input = 1; feature < width; input += categories[feature++] || 1) {
    if (categories[feature] > 0) continue;
    let count = counts[feature];
    let mean = means[feature];
    let variance = variances[feature];
    for (let at = feature; at < rows.length; at += width) {
      if (!Number.isFinite(rows[at])) continue;
      count = Math.min(MOMENT_ROWS, count + 1);
      const gap = rows[at] - mean;
      mean += gap / count;
      variance += (gap * (rows[at] - mean) - variance) / count;
    }
    const scale = variance > 0 ? 1 / Math.sqrt(variance) : 0;
    if (weights && scales[feature] < SUDDEN_GROWTH * scale) {
      for (let output = 0; output < outputs; output++) {
        const slope = weights[input * outputs + output] * scales[feature];
        weights[output] += slope * (mean - means[feature]);
        weights[input * outputs + output] = slope / scale;
      }
    }
    counts[feature] = count;
    means[feature] = mean;
    variances[feature] = variance;
    scales[feature] = scale;
  }
}

/** The inputs of one row that are not 0: the first `count` of `inputs`, with their `values`. */
export interface ActiveInputs {
  inputs: Int32Array;
  values: Float64Array;
  count: number;
}

const active: ActiveInputs = { inputs: new Int32Array(0), values: new Float64Array(0), count: 0 };

/** Valid until the next call. */
export function activeInputs(
  { categories, means, scales }: RunningScaling,
  rows: Float32Array,
  row: number,
): ActiveInputs {
  if (active.inputs.length <= categories.length) {
    active.inputs = new Int32Array(categories.length + 1);
    active.values = new Float64Array(categories.length + 1).fill(1);
  }
  const { inputs, values } = active;
  const first = row * categories.length;
  let count = 1;
  for (let feature = 0, input = 1; feature < categories.length; input += categories[feature++] || 1) {
    const value = rows[first + feature];
    const nominal = categories[feature] > 0;
    const standard = nominal ? +(value < categories[feature]) : (value - means[feature]) * scales[feature];
    if (!standard) continue;
    inputs[count] = nominal ? input + value : input;
    values[count++] = Math.max(-LARGEST_INPUT, Math.min(LARGEST_INPUT, standard));
  }
  active.count = count;
  return active;
}
