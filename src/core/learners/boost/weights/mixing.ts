import { DISTANCE_SHARES } from '../../../distances/members.js';
import { sum } from '../../../support/arrays.js';

/** The distance members' prior weight is this at first, and falls once the forests know more labels than they can hold. */
const DISTANCE_PRIOR = 0.45;
const HELD_LABELS = 256;
/** The learning rate is this at first, and falls with the square root of the labels beyond about `SETTLING_LABELS`. */
const LEARNING_RATE = 0.8;
const SETTLING_LABELS = 1000;
/** After each label, the weights move this fraction of the way back to their prior. */
const RETURNED_SHARE = 0.002;
/** If a batch has more labels than this, each counts for less, because the weights then stay fixed for a long next batch. */
const FULL_LABELS = 100;

/** The weights that mix the main model (the forests and linear members) with the three distance members. Plain data. */
export interface Mixing {
  /** The main model's weight comes first. They sum to 1. */
  weights: Float64Array;
  /** The labels that the model has learned. */
  labels: number;
}

function priorWeights(labels: number): number[] {
  const share = DISTANCE_PRIOR * Math.min(1, HELD_LABELS / labels);
  return [1 - share, share * DISTANCE_SHARES[0], share * DISTANCE_SHARES[1], share * DISTANCE_SHARES[2]];
}

export function newMixing(): Mixing {
  return { weights: Float64Array.from(priorWeights(0)), labels: 0 };
}

/** Moves the weights by the same factors as the prior moves when the model has learned `count` more labels. */
export function countLabels(mixing: Mixing, count: number): void {
  const [before, after] = [priorWeights(mixing.labels), priorWeights(mixing.labels + count)];
  const { weights } = mixing;
  for (let member = 0; member < weights.length; member++)
    weights[member] = (weights[member] * after[member]) / before[member];
  const total = sum(weights);
  for (let member = 0; member < weights.length; member++) weights[member] /= total;
  mixing.labels += count;
}

/** After a drift the forests start again. Any weight that the distance members have won from them is then returned. */
export function resetAfterDrift(mixing: Mixing): void {
  const prior = priorWeights(mixing.labels);
  if (mixing.weights[0] < prior[0]) mixing.weights.set(prior);
}

/**
 * Exponentiated gradient on the mixture's Brier loss (Kivinen and Warmuth, 1997). Unlike exponential weights, it keeps a
 * weaker member whose errors differ from the others'. `predictions` holds the four members' probabilities for rows
 * that they have not learned.
 */
export function updateMixing(
  mixing: Mixing,
  predictions: Float32Array[],
  labels: Uint16Array,
  classWeights?: Float32Array,
): void {
  const { weights } = mixing;
  const classes = predictions[0].length / labels.length;
  const share = Math.min(1, FULL_LABELS / labels.length);
  const rate = LEARNING_RATE * Math.sqrt(share / (1 + mixing.labels / SETTLING_LABELS));
  const [prior, returned] = [priorWeights(mixing.labels), RETURNED_SHARE * share];
  const gradient = new Float64Array(weights.length);
  for (let row = 0; row < labels.length; row++) {
    gradient.fill(0);
    for (let label = 0, at = row * classes; label < classes; label++, at++) {
      let error = -(label === labels[row]);
      for (let member = 0; member < weights.length; member++) error += weights[member] * predictions[member][at];
      for (let member = 0; member < weights.length; member++) gradient[member] += error * predictions[member][at];
    }
    const step = rate * (classWeights?.[labels[row]] ?? 1);
    for (let member = 0; member < weights.length; member++) weights[member] *= Math.exp(-step * gradient[member]);
    const scale = (1 - returned) / sum(weights);
    for (let member = 0; member < weights.length; member++)
      weights[member] = scale * weights[member] + returned * prior[member];
  }
}
