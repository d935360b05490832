import type { Embedding } from '../../kernels/distances/space.js';
import type { Schema } from '../schema.js';

/** Wider rows are cut down to their most relevant inputs, since the metric costs the square of this for each row. */
const MOST_INPUTS = 128;
/** The deviation assumed for an input that is only 0 or 1, so that a rare category does not get huge values. */
const INDICATOR_DEVIATION = 0.7;
/** Added to every relevance, so that a few labels cannot rule out an input. */
export const LEAST_RELEVANCE = 2;

/** A numeric feature, or one category of a nominal feature. */
export interface Input {
  feature: number;
  /** -1 for a numeric feature. */
  category: number;
  mean: number;
  deviation: number;
  /** How much the input says about the class. */
  relevance: number;
}

/** How far the classes in an input's quartile bins differ from those of all rows, beyond chance. */
class RelevanceTest {
  private readonly shares: Float64Array;
  private readonly impurity: number;
  private readonly counts: Float64Array;

  constructor(
    private readonly labels: Uint16Array,
    private readonly classes: number,
  ) {
    this.shares = new Float64Array(classes);
    for (const label of labels) this.shares[label] += 1 / labels.length;
    this.impurity = Math.max(1e-9, 1 - this.shares.reduce((squares, share) => squares + share * share, 0));
    this.counts = new Float64Array(4 * classes);
  }

  /** `cuts` are the three upper ends of the first bins. */
  of(values: Float32Array, [low, middle, high]: number[]): number {
    const { labels, classes, shares, counts } = this;
    const sizes = [0, 0, 0, 0];
    counts.fill(0);
    for (let row = 0; row < labels.length; row++) {
      const bin = +(values[row] > low) + +(values[row] > middle) + +(values[row] > high);
      counts[bin * classes + labels[row]]++;
      sizes[bin]++;
    }
    let statistic = 1;
    for (let bin = 0; bin < 4; bin++) {
      if (sizes[bin] === 0) continue;
      let squares = 0;
      for (let label = 0; label < classes; label++)
        squares += (counts[bin * classes + label] - sizes[bin] * shares[label]) ** 2;
      statistic += squares / sizes[bin] / this.impurity - 1;
    }
    return Math.max(statistic, 0) + LEAST_RELEVANCE;
  }
}

/** Undefined for a constant input. Missing values are set to the mean, in place. */
function describe(values: Float32Array, test: RelevanceTest): Omit<Input, 'feature' | 'category'> | undefined {
  let [count, total, squares, indicator] = [0, 0, 0, true];
  for (let row = 0; row < values.length; row++) {
    if (!Number.isFinite(values[row])) continue;
    count++;
    total += values[row];
    indicator &&= values[row] === 0 || values[row] === 1;
  }
  const mean = Math.fround(total / Math.max(1, count));
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row])) squares += (values[row] - mean) ** 2;
    else values[row] = mean;
  }
  if (!(squares > 1e-60)) return undefined;
  if (indicator) return { mean, deviation: INDICATOR_DEVIATION, relevance: test.of(values, [0, 0, 0]) };
  const sorted = values.slice().sort();
  const cuts = [1, 2, 3].map((quarter) => sorted[Math.floor((quarter * sorted.length) / 4)]);
  return { mean, deviation: Math.sqrt(squares / count), relevance: test.of(values, cuts) };
}

/** The inputs that vary over these rows, at most `MOST_INPUTS`. Nominal features are one-hot. */
export function chooseInputs(schema: Schema, features: Float32Array, labels: Uint16Array): Input[] {
  const width = schema.features.length;
  const test = new RelevanceTest(labels, schema.classes.length);
  const [column, indicator] = [new Float32Array(labels.length), new Float32Array(labels.length)];
  const inputs: Input[] = [];
  const add = (feature: number, category: number, values: Float32Array): void => {
    const found = describe(values, test);
    if (found) inputs.push({ feature, category, ...found });
  };
  for (const [feature, { kind }] of schema.features.entries()) {
    for (let row = 0; row < column.length; row++) column[row] = features[row * width + feature];
    if (kind === 'numeric') add(feature, -1, column);
    for (const category of kind === 'nominal' ? new Set(column) : []) {
      for (let row = 0; row < column.length; row++)
        indicator[row] = column[row] >= 0 ? +(column[row] === category) : Number.NaN;
      if (category >= 0) add(feature, category, indicator);
    }
  }
  if (inputs.length === 0)
    return [{ feature: 0, category: -1, mean: 0, deviation: Number.POSITIVE_INFINITY, relevance: 1 }];
  return inputs.length > MOST_INPUTS ? inputs.sort((a, b) => b.relevance - a.relevance).slice(0, MOST_INPUTS) : inputs;
}

/** Scales each input to 2 asinh((x - mean) / (2 x deviation)), which is linear near the mean and shrinks outliers. */
export function scalingOf(schema: Schema, inputs: Input[]): Embedding {
  const table = inputs.flatMap(({ feature, category, mean, deviation }) => [feature, category, mean, 0.5 / deviation]);
  return {
    width: schema.features.length,
    dimensions: inputs.length,
    inputs: Float32Array.from(table),
    whitening: new Float32Array(0),
  };
}
