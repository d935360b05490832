import { sum } from '../../../support/arrays.js';
import { type CellLayout, COUNT, HIGHEST, LOWEST, MEAN, SCALE } from './observations.js';

/** A split needs two branches with more than this fraction of the rows. */
const SMALLEST_BRANCH = 0.01;

/** A numeric feature has two branches, the first up to `threshold`; a nominal one has a branch for each category. */
export interface Split {
  feature: number;
  threshold: number;
  /** The class counts expected in each branch. */
  branches: number[][];
  /** Information gain, in bits. */
  gain: number;
}

/** The standard normal distribution function, to 1e-7 (Abramowitz and Stegun, 26.2.17). */
export function normalBelow(z: number): number {
  const t = 1 / (1 + 0.2316419 * Math.abs(z));
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = (series * Math.exp(-0.5 * z * z)) / Math.sqrt(2 * Math.PI);
  return z > 0 ? 1 - tail : tail;
}

function entropy(counts: number[]): number {
  const total = sum(counts);
  let bits = 0;
  for (const count of counts) if (count > 0) bits -= (count / total) * Math.log2(count / total);
  return bits;
}

function gainOf(branches: number[][], entropyBefore: number): number {
  const sizes = branches.map(sum);
  const total = sum(sizes);
  if (sizes.filter((size) => size > SMALLEST_BRANCH * total).length < 2) return Number.NEGATIVE_INFINITY;
  return entropyBefore - sum(branches.map((counts, at) => sizes[at] * entropy(counts))) / total;
}

function countUpTo(cells: Float64Array, at: number, threshold: number): number {
  if (threshold < cells[at + LOWEST]) return 0;
  if (threshold >= cells[at + HIGHEST]) return cells[at + COUNT];
  return cells[at + COUNT] * normalBelow((threshold - cells[at + MEAN]) * cells[at + SCALE]);
}

/** `starts` holds where each class keeps the feature. The thresholds are evenly spaced over its range. */
function numericSplits(cells: Float64Array, starts: number[], points: number): Pick<Split, 'threshold' | 'branches'>[] {
  const observed = starts.filter((at) => cells[at + COUNT] > 0);
  const lowest = Math.min(...observed.map((at) => cells[at + LOWEST]));
  const highest = Math.max(...observed.map((at) => cells[at + HIGHEST]));
  const splits = [];
  for (let point = 1; point <= points && lowest < highest; point++) {
    const threshold = lowest + ((highest - lowest) * point) / (points + 1);
    const below = starts.map((at) => countUpTo(cells, at, threshold));
    splits.push({ threshold, branches: [below, starts.map((at, label) => cells[at + COUNT] - below[label])] });
  }
  return splits;
}

/** Each feature's best split, best first. A feature is left out if none of its splits has a positive gain. */
export function rankSplits(layout: CellLayout, cells: Float64Array, counts: number[], points: number): Split[] {
  const entropyBefore = entropy(counts);
  const ranked: Split[] = [];
  layout.categories.forEach((categories, feature) => {
    const starts = counts.map((_, label) => label * layout.cellsPerClass + layout.offsets[feature]);
    const byCategory = Array.from({ length: categories }, (_, category) =>
      starts.map((at) => cells[at + 1 + category]),
    );
    const candidates = categories > 0 ? [{ threshold: 0, branches: byCategory }] : numericSplits(cells, starts, points);
    let best: Split | undefined;
    for (const { threshold, branches } of candidates) {
      const gain = gainOf(branches, entropyBefore);
      if (gain > (best?.gain ?? 0)) best = { feature, threshold, branches, gain };
    }
    if (best) ranked.push(best);
  });
  return ranked.sort((a, b) => b.gain - a.gain);
}
