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

function totalOf(counts: Float64Array, first: number, classes: number): number {
  let total = 0;
  for (let at = first; at < first + classes; at++) total += counts[at];
  return total;
}

function entropy(counts: Float64Array, first: number, classes: number, total: number): number {
  let bits = 0;
  for (let at = first; at < first + classes; at++) {
    if (counts[at] > 0) bits -= (counts[at] / total) * Math.log2(counts[at] / total);
  }
  return bits;
}

/** `counts` holds the class counts of one branch after the other. */
function gainOf(counts: Float64Array, classes: number, entropyBefore: number): number {
  let total = 0;
  for (let first = 0; first < counts.length; first += classes) total += totalOf(counts, first, classes);
  let largeBranches = 0;
  let bits = 0;
  for (let first = 0; first < counts.length; first += classes) {
    const size = totalOf(counts, first, classes);
    if (size > SMALLEST_BRANCH * total) largeBranches++;
    bits += size * entropy(counts, first, classes, size);
  }
  return largeBranches < 2 ? Number.NEGATIVE_INFINITY : entropyBefore - bits / total;
}

function countUpTo(cells: Float64Array, at: number, threshold: number): number {
  if (threshold < cells[at + LOWEST]) return 0;
  if (threshold >= cells[at + HIGHEST]) return cells[at + COUNT];
  return cells[at + COUNT] * normalBelow((threshold - cells[at + MEAN]) * cells[at + SCALE]);
}

/** Tries the splits of one leaf. Its candidates share one array of counts, since making arrays costs more than scoring them. */
class LeafSplits {
  private readonly entropyBefore: number;
  private readonly twoBranches: Float64Array;

  constructor(
    private readonly layout: CellLayout,
    private readonly cells: Float64Array,
    counts: number[],
  ) {
    this.entropyBefore = entropy(Float64Array.from(counts), 0, counts.length, sum(counts));
    this.twoBranches = new Float64Array(2 * counts.length);
  }

  /** The best of `points` thresholds that are evenly spaced over the feature's range, or the feature's one nominal split. */
  best(feature: number, points: number): Omit<Split, 'branches'> {
    const { layout, cells, entropyBefore } = this;
    const best = { feature, threshold: 0, gain: 0 };
    if (layout.categories[feature] > 0)
      return { ...best, gain: gainOf(this.nominalCounts(feature), layout.classes, entropyBefore) };
    let lowest = Number.POSITIVE_INFINITY;
    let highest = Number.NEGATIVE_INFINITY;
    for (let label = 0, at = layout.offsets[feature]; label < layout.classes; label++, at += layout.cellsPerClass) {
      if (cells[at + COUNT] === 0) continue;
      lowest = Math.min(lowest, cells[at + LOWEST]);
      highest = Math.max(highest, cells[at + HIGHEST]);
    }
    for (let point = 1; point <= points && lowest < highest; point++) {
      const threshold = lowest + ((highest - lowest) * point) / (points + 1);
      const gain = gainOf(this.numericCounts(feature, threshold), layout.classes, entropyBefore);
      if (gain > best.gain) {
        best.threshold = threshold;
        best.gain = gain;
      }
    }
    return best;
  }

  /** The class counts expected in each branch, one branch after the other. The next call may overwrite them. */
  countsOf(feature: number, threshold: number): Float64Array {
    return this.layout.categories[feature] > 0 ? this.nominalCounts(feature) : this.numericCounts(feature, threshold);
  }

  private nominalCounts(feature: number): Float64Array {
    const { cells, layout } = this;
    const { classes, cellsPerClass } = layout;
    const categories = layout.categories[feature];
    const counts = new Float64Array(categories * classes);
    for (let label = 0, at = layout.offsets[feature]; label < classes; label++, at += cellsPerClass) {
      for (let category = 0; category < categories; category++)
        counts[category * classes + label] = cells[at + 1 + category];
    }
    return counts;
  }

  private numericCounts(feature: number, threshold: number): Float64Array {
    const { cells, layout, twoBranches: counts } = this;
    const { classes, cellsPerClass } = layout;
    for (let label = 0, at = layout.offsets[feature]; label < classes; label++, at += cellsPerClass) {
      counts[label] = countUpTo(cells, at, threshold);
      counts[classes + label] = cells[at + COUNT] - counts[label];
    }
    return counts;
  }
}

/** The split with the highest positive gain, if there is one, and its lead over the best split on any other feature. */
export function bestSplit(
  layout: CellLayout,
  cells: Float64Array,
  counts: number[],
  points: number,
): (Split & { lead: number }) | undefined {
  const splits = new LeafSplits(layout, cells, counts);
  const [best, second] = Array.from(layout.categories, (_, feature) => splits.best(feature, points))
    .filter(({ gain }) => gain > 0)
    .sort((a, b) => b.gain - a.gain);
  if (!best) return undefined;
  const all = splits.countsOf(best.feature, best.threshold);
  const branches = Array.from({ length: all.length / layout.classes }, (_, branch) => [
    ...all.subarray(branch * layout.classes, (branch + 1) * layout.classes),
  ]);
  return { ...best, branches, lead: best.gain - (second?.gain ?? 0) };
}
