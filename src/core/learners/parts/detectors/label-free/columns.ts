import type { Schema } from '../../../../schema.js';
import { finalise } from '../../../../tokens.js';

/**
 * A category's place in a random order, from 0 to 1. Codes are in order of first appearance, so they would rise in any
 * stream that has rare categories.
 */
export function shuffledCode(code: number): number {
  return (finalise(code + 1) >>> 8) / 2 ** 24;
}

/** The names of the features with the highest evidence, down to `least`, and at most ten. */
export function namesOfLargest({ features }: Schema, evidence: ArrayLike<number>, least: number): string[] {
  const moved = [...features.keys()].filter((column) => evidence[column] >= least);
  return moved
    .sort((a, b) => evidence[b] - evidence[a])
    .slice(0, 10)
    .map((column) => features[column].name);
}
