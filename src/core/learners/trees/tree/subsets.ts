import type { TreeShape } from '../../../../kernels/trees/shape.js';
import { indices } from '../../../support/arrays.js';
import { Random } from '../../../support/random.js';

export interface SubsetState {
  seed: number;
  /** Whether each leaf draws a subset of its own. Otherwise all leaves of the tree have the same. */
  perLeaf: boolean;
  /** How many leaves have drawn one. */
  drawn: number;
}

/** The `draw`th random subset of a seed, in ascending order. */
export function randomSubset({ categories, subsetSize }: TreeShape, seed: number, draw = 0): Uint32Array {
  const features = indices(categories.length);
  if (subsetSize === features.length) return features;
  return new Random(seed, 'tree features', draw).shuffle(features, 0, subsetSize).slice(0, subsetSize).sort();
}

/** Chooses the features that each new leaf of a tree keeps statistics of. */
export class FeatureSubsets {
  private drawn: number;
  private fixed: Uint32Array | undefined;

  constructor(
    private readonly shape: TreeShape,
    private readonly start: SubsetState = { seed: 0, perLeaf: false, drawn: 0 },
  ) {
    this.drawn = start.drawn;
  }

  next(): Uint32Array {
    if (this.start.perLeaf) return randomSubset(this.shape, this.start.seed, this.drawn++);
    this.fixed ??= randomSubset(this.shape, this.start.seed);
    return this.fixed;
  }

  state(): SubsetState {
    return { seed: this.start.seed, perLeaf: this.start.perLeaf, drawn: this.drawn };
  }
}
