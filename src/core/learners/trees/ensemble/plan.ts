import type { TreeShape } from '../../../../kernels/trees/shape.js';
import { Random } from '../../../support/random.js';
import type { DetectorName, DetectorSettings } from '../../parts/detectors/index.js';
import { randomSubset } from '../tree/draws.js';
import type { SplitOptions } from '../tree/workspace.js';

/** All that sets one kind of ensemble apart from another. Plain data, which every worker gets. */
export interface EnsemblePlan {
  shape: TreeShape;
  /** Those of the schema. The shape may have spare ones. */
  classes: number;
  splitOptions: SplitOptions;
  seed: number;
  members: number;
  /** For all trees together. */
  megabytes: number;
  /** The mean of the Poisson distribution of row weights. */
  meanWeight: number;
  /** What draws a subset of features. With `leaf-in-step`, the nth leaf of every tree draws the same. */
  subsets: 'tree' | 'leaf' | 'leaf-in-step';
  /** Whether a member's vote is weighted by its accuracy. */
  weightedVote: boolean;
  /** Null if members do not watch their own errors. */
  drift: {
    detector: DetectorName;
    settings: Partial<DetectorSettings>;
    /** How the replacement tree that a warning starts weighs the rows that its member learns. */
    background: 'weighted' | 'unweighted' | 'none';
  } | null;
}

/** The seed of the feature subsets of a member's `generation`th tree. */
export function subsetSeed({ seed, subsets }: EnsemblePlan, member: number, generation: number): number {
  return subsets === 'leaf-in-step' ? seed : new Random(seed, 'member features', generation, member).bits();
}

/** The subset seeds of the members' first trees. Where each tree has one subset, none repeats until all are in use. */
export function firstSubsetSeeds(plan: EnsemblePlan): number[] {
  const { shape, members } = plan;
  if (plan.subsets !== 'tree') return Array.from({ length: members }, (_, member) => subsetSeed(plan, member, 0));
  let possible = 1;
  for (let taken = 1; taken <= shape.subsetSize; taken++)
    possible = (possible * (shape.categories.length - shape.subsetSize + taken)) / taken;
  const random = new Random(plan.seed, 'first features');
  const seeds: number[] = [];
  const used = new Set<string>();
  while (seeds.length < members) {
    if (used.size >= possible) used.clear();
    const seed = random.bits();
    const subset = randomSubset(shape, seed).join();
    if (!used.has(subset)) seeds.push(seed);
    used.add(subset);
  }
  return seeds;
}
