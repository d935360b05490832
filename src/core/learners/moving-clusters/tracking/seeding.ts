/** Fits the first mixture to a window of rows, of which some have labels. */
import { sum } from '../../../support/arrays.js';
import type { Random } from '../../../support/random.js';
import { spreadRows } from '../inputs.js';
import { LEAST_VARIANCE, type Mixture, RowFit } from './mixture.js';

const STARTS = 5;
const ROUNDS = 10;
const FIRST_VARIANCE = 0.25;
/** A component's variance is drawn towards that of all components, as if by this many rows. */
const POOLED_ROWS = 10;
/** Every group and component counts as having this many further rows. */
const PRIOR_ROWS = 5;

/** One round of expectation and maximisation. A labelled row belongs to its class's group. Returns the log-likelihood before it. */
function improve(mixture: Mixture, values: Float32Array, labels: Int16Array): number {
  const { size, shares, weights, means, variances } = mixture;
  const fit = new RowFit(mixture);
  const [counts, pulls] = [weights, weights].map(({ length }) => new Float64Array(length));
  const [sums, squares] = [means, means].map(({ length }) => new Float64Array(length));
  let likelihood = 0;
  for (let row = 0; row < labels.length; row++) {
    fit.fit(values, row * size, labels[row]);
    likelihood += fit.likelihood();
    for (let component = 0; component < counts.length; component++) {
      const pull = fit.chances[component] * fit.pulls[component];
      if (pull === 0) continue;
      counts[component] += fit.chances[component];
      pulls[component] += pull;
      for (let at = 0; at < size; at++) {
        sums[component * size + at] += pull * values[row * size + at];
        squares[component * size + at] += pull * values[row * size + at] ** 2;
      }
    }
  }
  const pooled = new Float64Array(size);
  for (let cell = 0; cell < means.length; cell++) {
    const pull = pulls[Math.floor(cell / size)];
    if (pull > 0) means[cell] = sums[cell] / pull;
    squares[cell] -= pull * means[cell] ** 2;
    pooled[cell % size] += squares[cell] / labels.length;
  }
  for (let cell = 0; cell < means.length; cell++) {
    const rows = counts[Math.floor(cell / size)] + POOLED_ROWS;
    variances[cell] = Math.max(LEAST_VARIANCE, (squares[cell] + POOLED_ROWS * pooled[cell % size]) / rows);
  }
  const perGroup = weights.length / shares.length;
  for (let group = 0; group < shares.length; group++) {
    const own = counts.subarray(group * perGroup, (group + 1) * perGroup);
    shares[group] = (sum(own) + PRIOR_ROWS) / (labels.length + PRIOR_ROWS * shares.length);
    weights.set(
      own.map((count) => (count + PRIOR_ROWS) / (sum(own) + PRIOR_ROWS * perGroup)),
      group * perGroup,
    );
  }
  return likelihood;
}

function converge(mixture: Mixture, values: Float32Array, labels: Int16Array): number {
  for (let round = 1; round < ROUNDS; round++) improve(mixture, values, labels);
  return improve(mixture, values, labels);
}

/** Each component becomes two, half a deviation to either side. */
function split({ size, shares, means, variances }: Mixture): Mixture {
  const parent = (cell: number): number => Math.floor(cell / size / 2) * size + (cell % size);
  const side = (cell: number): number => (Math.floor(cell / size) % 2) - 0.5;
  const cells = new Float64Array(2 * means.length);
  return {
    size,
    shares,
    weights: new Float64Array(2 * shares.length).fill(0.5),
    means: cells.map((_, cell) => means[parent(cell)] + side(cell) * Math.sqrt(variances[parent(cell)])),
    variances: cells.map((_, cell) => variances[parent(cell)]),
  };
}

/** A mixture of `groups` groups with two components each. `values` are standardised, and none is missing. */
export function seedMixture(values: Float32Array, labels: Int16Array, groups: number, random: Random): Mixture {
  const size = values.length / labels.length;
  const starts = Array.from({ length: STARTS }, () => {
    const rows = spreadRows(values, size, groups, random, (group, row) => labels[row] === group);
    const mixture: Mixture = {
      size,
      shares: new Float64Array(groups).fill(1 / groups),
      weights: new Float64Array(groups).fill(1),
      means: Float64Array.from(rows.flatMap((row) => [...values.subarray(row * size, (row + 1) * size)])),
      variances: new Float64Array(groups * size).fill(FIRST_VARIANCE),
    };
    return { mixture, likelihood: converge(mixture, values, labels) };
  });
  const mixture = split(starts.reduce((best, start) => (start.likelihood > best.likelihood ? start : best)).mixture);
  converge(mixture, values, labels);
  return mixture;
}
