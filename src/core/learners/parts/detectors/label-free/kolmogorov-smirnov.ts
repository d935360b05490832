import type { Schema } from '../../../../schema.js';
import { integerOption, numberOption, type ValuesOf } from '../../../../settings/options.js';
import { pack, type Snapshot, unpack } from '../../../../support/snapshot.js';
import type { BatchDetector } from '../detector.js';
import { namesOfLargest, shuffledCode } from './columns.js';

export const KS_OPTIONS = {
  ksReference: integerOption(1000, [10, 100_000], 'ks: the rows after a start that later ones are compared with'),
  ksWindow: integerOption(400, [10, 100_000], 'ks: the latest rows that are compared'),
  ksEvery: integerOption(50, [1, 1e9], 'ks: rows between two tests'),
  ksLevel: numberOption(1e-4, [1e-300, 1], 'ks: significance level of one test over all features'),
};

interface KsState {
  rows: number;
  /** Feature by feature. The reference is sorted once it is full, and the window is a ring. */
  reference: Float32Array;
  window: Float32Array;
}

/**
 * Minus the logarithm of the two-sample test's p-value, by the first term of Kolmogorov's series, which is an upper
 * bound. Both samples are sorted. Values equal to `leftOut` do not count.
 */
export function ksEvidence(first: Float32Array, second: Float32Array, leftOut = Number.NaN): number {
  const sizeOf = (sample: Float32Array): number => {
    const from = sample.indexOf(leftOut);
    return from < 0 ? sample.length : sample.length - (sample.lastIndexOf(leftOut) + 1 - from);
  };
  const [firstSize, secondSize] = [sizeOf(first), sizeOf(second)];
  if (firstSize === 0 || secondSize === 0) return 0;
  // The gap between the two distribution functions, times both sizes.
  let [gap, widest] = [0, 0];
  for (let one = 0, other = 0; one < first.length && other < second.length; ) {
    const value = Math.min(first[one], second[other]);
    const weight = value === leftOut ? 0 : 1;
    for (; first[one] === value; one++) gap += weight * secondSize;
    for (; second[other] === value; other++) gap -= weight * firstSize;
    widest = Math.max(widest, Math.abs(gap));
  }
  return (2 * widest ** 2) / (firstSize * secondSize * (firstSize + secondSize)) - Math.LN2;
}

/** A value that half of a column has, such as 0 in amounts, would hide a change in the rest. So that is tested apart too. */
function columnEvidence(reference: Float32Array, recent: Float32Array): number {
  const median = reference[reference.length >> 1];
  const isCommon = 2 * (reference.lastIndexOf(median) - reference.indexOf(median)) >= reference.length;
  const ofAll = ksEvidence(reference, recent);
  return isCommon ? Math.max(ofAll, ksEvidence(reference, recent, median)) - Math.LN2 : ofAll;
}

/**
 * The Kolmogorov-Smirnov test on each feature, of the latest rows against the first ones, with Bonferroni's correction
 * (as in dos Reis, Flach, Matwin and Batista 2016). A missing value counts as the lowest.
 */
export function kolmogorovSmirnov(
  schema: Schema,
  options: ValuesOf<typeof KS_OPTIONS>,
  snapshot?: Snapshot,
): BatchDetector {
  const { ksReference, ksWindow, ksEvery, ksLevel } = options;
  const width = schema.features.length;
  const isNominal = schema.features.map(({ kind }) => kind === 'nominal');
  const least = Math.log(width / ksLevel);
  const state = snapshot
    ? unpack<KsState>(1, snapshot)
    : { rows: 0, reference: new Float32Array(width * ksReference), window: new Float32Array(width * ksWindow) };
  const referenceOf = (column: number): Float32Array =>
    state.reference.subarray(column * ksReference, (column + 1) * ksReference);

  function add(features: Float32Array, row: number): void {
    const later = state.rows++ - ksReference;
    const [target, length] = later < 0 ? [state.reference, ksReference] : [state.window, ksWindow];
    const place = later < 0 ? later + ksReference : later % ksWindow;
    for (let column = 0; column < width; column++) {
      const value = features[row * width + column];
      const known = isNominal[column] ? shuffledCode(value) : value;
      target[column * length + place] = Number.isNaN(value) ? Number.NEGATIVE_INFINITY : known;
    }
    if (later === -1) for (let column = 0; column < width; column++) referenceOf(column).sort();
  }

  function movedColumns(): string[] {
    const filled = Math.min(ksWindow, state.rows - ksReference);
    const evidence = schema.features.map((_, column) =>
      columnEvidence(referenceOf(column), state.window.slice(column * ksWindow, column * ksWindow + filled).sort()),
    );
    return namesOfLargest(schema, evidence, least);
  }

  return {
    observe(batch) {
      const features = batch.features();
      for (let row = 0; row < batch.rows; row++) {
        add(features, row);
        if (state.rows <= ksReference || (state.rows - ksReference) % ksEvery !== 0) continue;
        const columns = movedColumns();
        if (columns.length === 0) continue;
        state.rows = 0;
        return { at: row, columns };
      }
      return undefined;
    },
    grow() {},
    snapshot: async () => pack(1, state),
  };
}
