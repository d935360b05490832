import { type Mixture, mix } from '../../../kernels/evolving/mixture.js';
import type { Revealed } from '../../learner.js';
import { argmax, sum } from '../../support/arrays.js';
import { type C45Tree, classify, type LeafProbabilities } from './c45/tree.js';

/** A tree with its class probabilities for every row of a batch. */
export interface TreePredictions extends LeafProbabilities {
  tree: C45Tree;
  /** Laid out like `probabilities`: the Brier score if the row is of that class. The paper calls its mean variance. */
  losses: Float64Array;
}

/** Equations (5) and (6) for one row, from the sum of its squared class probabilities and the probability of its label. */
export function brierScore(squares: number, ofLabel: number): number {
  return 1 + squares - 2 * ofLabel;
}

export function predictChunk(tree: C45Tree, features: Float32Array, rows: number): TreePredictions {
  const { at, probabilities } = classify(tree, features, rows);
  const losses = new Float64Array(probabilities.length);
  for (let start = 0; start < losses.length; start += tree.classes) {
    const end = start + tree.classes;
    let squares = 0;
    for (let cell = start; cell < end; cell++) squares += probabilities[cell] * probabilities[cell];
    for (let cell = start; cell < end; cell++) losses[cell] = brierScore(squares, probabilities[cell]);
  }
  return { at, probabilities, tree, losses };
}

export function predictedLabels({ tree, at, probabilities }: TreePredictions, rows: Uint32Array): Uint16Array {
  const labels = new Uint16Array(rows.length);
  for (let place = 0; place < rows.length; place++)
    labels[place] = argmax(probabilities, at[rows[place]], tree.classes);
  return labels;
}

export function countAgreeing(opinion: TreePredictions, { rows, labels }: Revealed): number {
  return predictedLabels(opinion, rows).reduce((right, guess, place) => right + (guess === labels[place] ? 1 : 0), 0);
}

export function totalLoss({ at, losses }: TreePredictions, { rows, labels }: Revealed): number {
  let total = 0;
  for (let place = 0; place < rows.length; place++) total += losses[at[rows[place]] + labels[place]];
  return total;
}

/** Trees that vote, with weights that sum to 1. */
export interface WeightedTrees {
  members: TreePredictions[];
  weights: number[];
}

/** Weights in proportion to the scores, or equal weights if all scores are 0. */
export function weightedTrees(members: TreePredictions[], scores: number[]): WeightedTrees {
  const total = sum(scores);
  return { members, weights: scores.map((score) => (total > 0 ? score / total : 1 / scores.length)) };
}

/** Equation (7). `losses` is what each row would add to equation (11) with its predicted label. Valid until the next vote. */
export function vote({ members, weights }: WeightedTrees, rows: Uint32Array): Mixture {
  return mix(members, weights, members[0].tree.classes, rows);
}
