/** Standardised and one-hot inputs for distances, under the moments of a few rows, with outliers shrunk and not clipped. */
import type { Embedding } from '../../kernels/distances/space.js';
import type { Schema } from '../schema.js';

/** The deviation of an input with only two values, as a fraction of their distance, so that a rare one is not huge. */
const INDICATOR_DEVIATION = 0.7;

/** A numeric feature, or one category of a nominal feature. */
export interface Input {
  feature: number;
  /** -1 for a numeric feature. */
  category: number;
  mean: number;
  deviation: number;
  /** If it takes only two values, the lower one. */
  low?: number;
}

/** Stands in where no input varies, and is 0 for every row. */
export const BLANK_INPUT: Input = { feature: 0, category: -1, mean: 0, deviation: Infinity };

/** Undefined for a constant input. Missing values are set to the mean, in place. */
function describe(feature: number, category: number, values: Float32Array, isContinuous: boolean): Input | undefined {
  let count = 0;
  let total = 0;
  let squares = 0;
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    if (!Number.isFinite(values[row])) continue;
    count++;
    total += values[row];
    if (values[row] < low) low = values[row];
    if (values[row] > high) high = values[row];
  }
  const isIndicator = !isContinuous && !values.some((value) => value > low && value < high);
  const mean = Math.fround(total / Math.max(1, count));
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row])) squares += (values[row] - mean) ** 2;
    else values[row] = mean;
  }
  if (!(squares > 1e-60)) return undefined;
  if (isIndicator) return { feature, category, mean, deviation: INDICATOR_DEVIATION * (high - low), low };
  return { feature, category, mean, deviation: Math.sqrt(squares / count) };
}

/**
 * Calls `visit` with each input that varies over the rows, and its values, which last only for that call. A feature in
 * `continuous` gets its own deviation even if it takes only two values.
 */
export function visitInputs(
  { features }: Schema,
  rows: Float32Array,
  continuous: number[],
  visit: (input: Input, values: Float32Array) => void,
): void {
  const width = features.length;
  const column = new Float32Array(rows.length / width);
  const indicator = new Float32Array(column.length);
  const add = (feature: number, category: number, values: Float32Array): void => {
    const input = describe(feature, category, values, continuous.includes(feature));
    if (input) visit(input, values);
  };
  for (const [feature, { kind }] of features.entries()) {
    for (let row = 0; row < column.length; row++) column[row] = rows[row * width + feature];
    if (kind === 'numeric') add(feature, -1, column);
    for (const category of kind === 'nominal' ? new Set(column) : []) {
      for (let row = 0; row < column.length; row++)
        indicator[row] = column[row] >= 0 ? +(column[row] === category) : Number.NaN;
      if (category >= 0) add(feature, category, indicator);
    }
  }
}

/** Scales each input to 2 asinh((x - mean) / (2 x deviation)), which is linear near the mean and shrinks outliers. */
export function softenedScaling(schema: Schema, inputs: Input[]): Embedding {
  const table = inputs.flatMap(({ feature, category, mean, deviation }) => [feature, category, mean, 0.5 / deviation]);
  return {
    width: schema.features.length,
    dimensions: inputs.length,
    inputs: Float32Array.from(table),
    whitening: new Float32Array(0),
  };
}
