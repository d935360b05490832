// What a tree draws at random: the features of its leaves, and the weights of its rows.
import type { TreeShape } from '../../../../kernels/trees/shape.js';
import { Random } from '../../../support/random.js';

export interface SubsetState {
  seed: number;
  /** Whether each leaf draws a subset of its own. Otherwise all leaves of the tree have the same. */
  perLeaf: boolean;
  /** How many leaves have drawn one. */
  drawn: number;
}

/** The `draw`th random subset of a seed, in ascending order (Knuth's selection sampling). */
export function randomSubset({ categories, subsetSize }: TreeShape, seed: number, draw = 0): number[] {
  const random = new Random(seed, 'tree features', draw);
  const subset: number[] = [];
  for (let feature = 0; subset.length < subsetSize; feature++) {
    if (random.below(categories.length - feature) < subsetSize - subset.length) subset.push(feature);
  }
  return subset;
}

/** Chooses the features that each new leaf of a tree keeps statistics of. */
export class FeatureSubsets {
  private drawn: number;
  private fixed: number[] | undefined;

  constructor(
    private readonly shape: TreeShape,
    private readonly start: SubsetState,
  ) {
    this.drawn = start.drawn;
  }

  next(): number[] {
    if (this.start.perLeaf) return randomSubset(this.shape, this.start.seed, this.drawn++);
    this.fixed ??= randomSubset(this.shape, this.start.seed);
    return this.fixed;
  }

  state(): SubsetState {
    return { seed: this.start.seed, perLeaf: this.start.perLeaf, drawn: this.drawn };
  }
}

/** The smallest count at which the Poisson distribution function reaches a probability. */
export function poissonQuantile(mean: number, probability: number): number {
  let count = 0;
  let term = Math.exp(-mean);
  for (let below = term; below < probability; below += term) term *= mean / ++count;
  return count;
}
