import type { ChunkResult } from '../chunks/chunk.js';

/**
 * The maximal information compression index of one column of two models' outputs: the smaller eigenvalue of their
 * covariance matrix, which is 0 when either is a linear function of the other.
 */
export function mici(a: Float32Array, b: Float32Array, column: number, columns: number): number {
  const rows = a.length / columns;
  let [sumA, sumB, sumAA, sumBB, sumAB] = [0, 0, 0, 0, 0];
  for (let at = column; at < a.length; at += columns) {
    sumA += a[at];
    sumB += b[at];
    sumAA += a[at] * a[at];
    sumBB += b[at] * b[at];
    sumAB += a[at] * b[at];
  }
  const varianceA = (sumAA - (sumA * sumA) / rows) / rows;
  const varianceB = (sumBB - (sumB * sumB) / rows) / rows;
  const covariance = (sumAB - (sumA * sumB) / rows) / rows;
  return Math.max(0, varianceA + varianceB - Math.hypot(varianceA - varianceB, 2 * covariance)) / 2;
}

/** The largest variance of a one-hot target, relative to that of two equally common classes. */
function labelVariance(labels: Uint16Array, classes: number): number {
  const counts = new Float64Array(classes);
  for (const label of labels) counts[label]++;
  return counts.reduce((most, rows) => Math.max(most, 4 * rows * (labels.length - rows)), 0) / labels.length ** 2;
}

/**
 * Finds the most similar pair of models whose MICI is under `threshold` for every class, and returns the worse one.
 * The index never exceeds either variance, so the threshold shrinks with that of the labels: on rows of one class,
 * any two models would look alike.
 */
export function redundantModel(
  models: readonly ChunkResult[],
  labels: Uint16Array,
  threshold: number,
): number | undefined {
  if (models.length < 2) return undefined;
  const classes = models[0].outputs.length / labels.length;
  let redundant: number | undefined;
  let least = threshold * labelVariance(labels, classes);
  for (let second = 1; second < models.length; second++) {
    for (let first = 0; first < second; first++) {
      let largest = 0;
      for (let label = 0; label < classes && largest < least; label++) {
        largest = Math.max(largest, mici(models[first].outputs, models[second].outputs, label, classes));
      }
      if (largest >= least) continue;
      least = largest;
      redundant = models[first].error > models[second].error ? first : second;
    }
  }
  return redundant;
}
