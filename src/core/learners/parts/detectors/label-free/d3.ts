import type { Schema } from '../../../../schema.js';
import { integerOption, numberOption, type ValuesOf } from '../../../../settings/options.js';
import { pack, type Snapshot, unpack } from '../../../../support/snapshot.js';
import type { BatchDetector } from '../detector.js';
import { namesOfLargest, shuffledCode } from './columns.js';

export const D3_OPTIONS = {
  d3Old: integerOption(250, [10, 100_000], 'd3: the older rows'),
  d3New: integerOption(100, [4, 100_000], 'd3: the newer rows, and the rows between two tests'),
  d3Auc: numberOption(0.7, [0.5, 1], 'd3: the ROC-AUC of telling them apart that counts as a drift'),
};

/** A category is this many inputs of 0 or 1: the first bits of its hash. */
const CATEGORY_BITS = 4;
const CLIP = 4;
const EPOCHS = 20;

interface D3State {
  rows: number;
  /** Row by row, oldest first. */
  window: Float32Array;
}

interface Input {
  column: number;
  values: Float64Array;
}

/** In place: mean 0 and deviation 1, clipped, with 0 where a value is missing. */
function standardise(values: Float64Array): Float64Array {
  let [count, mean, squares] = [0, 0, 0];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    const gap = value - mean;
    mean += gap / ++count;
    squares += gap * (value - mean);
  }
  const deviation = Math.sqrt(squares / count);
  for (let row = 0; row < values.length; row++)
    values[row] = Math.max(-CLIP, Math.min(CLIP, (values[row] - mean) / deviation)) || 0;
  return values;
}

function inputsOf({ features }: Schema, { rows, window }: D3State): Input[] {
  return features.flatMap(({ kind }, column) => {
    const cells = new Float64Array(rows).map((_, row) => window[row * features.length + column]);
    if (kind === 'numeric') return [{ column, values: standardise(cells) }];
    const bitOf = (code: number, bit: number): number =>
      Number.isNaN(code) ? code : (shuffledCode(code) * 2 ** (bit + 1)) & 1;
    return Array.from({ length: CATEGORY_BITS }, (_, bit) => ({
      column,
      values: standardise(cells.map((code) => bitOf(code, bit))),
    }));
  });
}

/**
 * A logistic regression of "is new" on every second row from `fold` on, by coordinate descent with a ridge of 1. Returns
 * its weights and every row's score.
 */
function fitFold(
  inputs: Input[],
  rows: number,
  firstNew: number,
  fold: number,
): { weights: number[]; scores: Float64Array } {
  const weights = inputs.map(() => 0);
  const scores = new Float64Array(rows).fill(Math.log((rows - firstNew) / firstNew));
  const errors = new Float64Array(rows);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (let row = fold; row < rows; row += 2) errors[row] = +(row >= firstNew) - 1 / (1 + Math.exp(-scores[row]));
    for (const [at, { values }] of inputs.entries()) {
      let [slope, curvature] = [-weights[at], 1];
      for (let row = fold; row < rows; row += 2) {
        slope += errors[row] * values[row];
        curvature += values[row] ** 2 / 4;
      }
      const step = slope / curvature;
      weights[at] += step;
      for (let row = 0; row < rows; row++) {
        scores[row] += step * values[row];
        errors[row] -= (step * values[row]) / 4;
      }
    }
  }
  return { weights, scores };
}

/** On every second row from `first` on: the chance that a new row scores above an old one. */
function areaUnderCurve(scores: Float64Array, firstNew: number, first: number): number {
  const rows = [...scores.keys()].filter((row) => row % 2 === first).sort((a, b) => scores[a] - scores[b]);
  let [old, newer, area] = [0, 0, 0];
  for (let at = 0; at < rows.length; ) {
    const [oldBelow, newerBelow, score] = [old, newer, scores[rows[at]]];
    for (; at < rows.length && scores[rows[at]] === score; at++) {
      if (rows[at] >= firstNew) newer++;
      else old++;
    }
    area += ((newer - newerBelow) * (oldBelow + old)) / 2;
  }
  return area / (old * newer);
}

/**
 * D3, the discriminative drift detector (Gözüaçık, Büyükçakır, Bonab and Can 2019): a logistic regression can tell the
 * newer rows from the older ones. It names the features with the largest weights.
 */
export function d3(
  schema: Schema,
  { d3Old, d3New, d3Auc }: ValuesOf<typeof D3_OPTIONS>,
  snapshot?: Snapshot,
): BatchDetector {
  const width = schema.features.length;
  const size = d3Old + d3New;
  const state = snapshot ? unpack<D3State>(1, snapshot) : { rows: 0, window: new Float32Array(size * width) };

  /** Undefined without a drift. */
  function movedColumns(): string[] | undefined {
    const inputs = inputsOf(schema, state);
    const fits = [0, 1].map((fold) => fitFold(inputs, size, d3Old, fold));
    const [first, second] = fits.map(({ scores }, fold) => areaUnderCurve(scores, d3Old, 1 - fold));
    if ((first + second) / 2 <= d3Auc) return undefined;
    const sizes = new Float64Array(width);
    for (const [at, { column }] of inputs.entries())
      sizes[column] = Math.hypot(sizes[column], fits[0].weights[at] + fits[1].weights[at]);
    return namesOfLargest(schema, sizes, sizes.reduce((a, b) => Math.max(a, b)) / 2);
  }

  return {
    observe(batch) {
      const features = batch.features();
      for (let row = 0; row < batch.rows; row++) {
        state.window.set(features.subarray(row * width, (row + 1) * width), state.rows++ * width);
        if (state.rows < size) continue;
        const columns = movedColumns();
        state.window.copyWithin(0, d3New * width);
        // The newer rows may be of both concepts, so they are dropped too.
        state.rows = columns ? 0 : d3Old;
        if (columns) return { at: row, columns };
      }
      return undefined;
    },
    grow() {},
    snapshot: async () => pack(1, state),
  };
}
