import { sum } from '../../../support/arrays.js';

/**
 * Weights under which every class that has been seen counts the same in total: rows / (classes seen x rows of the
 * class). A class that has not been seen gets 1.
 */
export function balancedWeights(counts: Float64Array): Float32Array {
  const share = sum(counts) / counts.filter(Boolean).length;
  return Float32Array.from(counts, (count) => (count > 0 ? share / count : 1));
}
