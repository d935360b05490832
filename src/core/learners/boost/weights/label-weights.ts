/** How much each label counts: less where errors come in runs, and more where its class is rare. */
import { sum } from '../../../support/arrays.js';

/** Errors are compared with their rate over about this many labels, so that a drift does not look like runs. */
const LOCAL_LABELS = 50;
/** The correlation is taken over about this many labels. */
const MEMORY_LABELS = 2000;

/** Measures how much a model's errors come in runs, as they do where neighbouring rows are alike. Plain data. */
export interface ErrorRuns {
  localRate: number;
  /** The last label's residual: 1 for an error or else 0, less the local rate. */
  previous: number;
  /** Fading sums of squared residuals, of products of successive ones, and of the squares of those products. */
  squares: number;
  products: number;
  squaredProducts: number;
}

export function newErrorRuns(): ErrorRuns {
  return { localRate: 0.25, previous: 0, squares: 0, products: 0, squaredProducts: 0 };
}

/** `mistake` is 1 for an error, and 0 otherwise. */
export function addOutcome(runs: ErrorRuns, mistake: number): void {
  const kept = 1 - 1 / MEMORY_LABELS;
  const residual = mistake - runs.localRate;
  const product = residual * runs.previous;
  runs.squares = kept * runs.squares + residual * residual;
  runs.products = kept * runs.products + product;
  runs.squaredProducts = kept * kept * runs.squaredProducts + product * product;
  runs.localRate += residual / LOCAL_LABELS;
  runs.previous = residual;
}

/**
 * How much one label counts, from 0 to 1. It is 1 unless the correlation r of successive errors is two standard errors
 * above 0. If each error depended on the last alone, a label would be worth (1 - r) / (1 + r) independent ones. Real
 * runs last longer than that, so the ratio is squared.
 */
export function labelWorth({ squares, products, squaredProducts }: ErrorRuns): number {
  const correlation = Math.min(0.8, Math.max(0, products - 2 * Math.sqrt(squaredProducts)) / (squares + 1));
  return ((1 - correlation) / (1 + correlation)) ** 2;
}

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
