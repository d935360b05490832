import { sortFloats } from '../../kernels/sorting/index.js';
import { BLANK_INPUT, type Input, visitInputs } from '../features/softened.js';
import type { Schema } from '../schema.js';

/** Wider rows are cut down to their most relevant inputs, since the metric costs the square of this for each row. */
const MOST_INPUTS = 128;
/** Added to every relevance, so that a few labels cannot rule out an input. */
export const LEAST_RELEVANCE = 2;

export interface RatedInput extends Input {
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

function quartiles(values: Float32Array): number[] {
  const sorted = sortFloats(values.slice());
  return [1, 2, 3].map((quarter) => sorted[Math.floor((quarter * sorted.length) / 4)]);
}

/** The most relevant of the inputs that vary over these rows. */
export function chooseInputs(
  schema: Schema,
  features: Float32Array,
  labels: Uint16Array,
  continuous: number[] = [],
): RatedInput[] {
  const test = new RelevanceTest(labels, schema.classes.length);
  const inputs: RatedInput[] = [];
  visitInputs(schema, features, continuous, (input, values) => {
    const { low } = input;
    inputs.push({ ...input, relevance: test.of(values, low === undefined ? quartiles(values) : [low, low, low]) });
  });
  if (inputs.length === 0) return [{ ...BLANK_INPUT, relevance: 1 }];
  return inputs.length > MOST_INPUTS ? inputs.sort((a, b) => b.relevance - a.relevance).slice(0, MOST_INPUTS) : inputs;
}
