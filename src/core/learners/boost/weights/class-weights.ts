import { sum } from '../../../support/arrays.js';

/**
 * Weights under which every class that has been seen counts the same in total. They are scaled so that all rows together
 * weigh their effective number, (sum of weights)² / sum of squared weights. Scaled to the number of rows, a handful of
 * rare rows would pass for many, and the members would learn them by heart.
 */
export function balancedWeights(counts: Float64Array): Float32Array {
  const seen = counts.filter(Boolean);
  const classTotal = seen.length / sum(seen.map((count) => 1 / count));
  return Float32Array.from(counts, (count) => (count > 0 ? classTotal / count : 1));
}
