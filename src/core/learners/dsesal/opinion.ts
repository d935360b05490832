import { type Mixture, mix } from '../../../kernels/evolving/mixture.js';
import type { Revealed } from '../../learner.js';
import { argmax, sum } from '../../support/arrays.js';
import { type Forecast, forecast, type Tree } from './c45/tree.js';

/** A tree with its forecast for every row of a chunk. */
export interface Opinion extends Forecast {
  tree: Tree;
  /** Laid out like `probabilities`: the Brier score if the row is of that class. The paper calls its mean variance. */
  losses: Float64Array;
}

/** Equations (5) and (6) for one row, from the sum of its squared class probabilities and the probability of its label. */
export function brierScore(squares: number, ofLabel: number): number {
  return 1 + squares - 2 * ofLabel;
}

export function opinionOf(tree: Tree, features: Float32Array, rows: number): Opinion {
  const { at, probabilities } = forecast(tree, features, rows);
  const losses = new Float64Array(probabilities.length);
  for (let start = 0; start < losses.length; start += tree.classes) {
    const end = start + tree.classes;
    let squares = 0;
    for (let cell = start; cell < end; cell++) squares += probabilities[cell] * probabilities[cell];
    for (let cell = start; cell < end; cell++) losses[cell] = brierScore(squares, probabilities[cell]);
  }
  return { at, probabilities, tree, losses };
}

export function guesses({ tree, at, probabilities }: Opinion, rows: Uint32Array): Uint16Array {
  const labels = new Uint16Array(rows.length);
  for (let place = 0; place < rows.length; place++)
    labels[place] = argmax(probabilities, at[rows[place]], tree.classes);
  return labels;
}

export function countAgreeing(opinion: Opinion, { rows, labels }: Revealed): number {
  return guesses(opinion, rows).reduce((right, guess, place) => right + (guess === labels[place] ? 1 : 0), 0);
}

export function totalLoss({ at, losses }: Opinion, { rows, labels }: Revealed): number {
  let total = 0;
  for (let place = 0; place < rows.length; place++) total += losses[at[rows[place]] + labels[place]];
  return total;
}

/** Trees that vote, with weights that sum to 1. */
export interface Committee {
  members: Opinion[];
  weights: number[];
}

/** Weights in proportion to the merits, or equal where there is no merit at all. */
export function committee(members: Opinion[], merits: number[]): Committee {
  const total = sum(merits);
  return { members, weights: merits.map((merit) => (total > 0 ? merit / total : 1 / merits.length)) };
}

/** Equation (7), and as `losses` what each row, with the label that it gets, adds to equation (11). Good until the next vote. */
export function vote({ members, weights }: Committee, rows: Uint32Array): Mixture {
  return mix(members, weights, members[0].tree.classes, rows);
}
