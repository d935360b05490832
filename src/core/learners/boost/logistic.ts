import { categoryCounts, type Schema } from '../../schema.js';
import type { Examples } from './forests/store.js';

/** A feature's mean and variance are taken over about this many labels. */
const MOMENT_LABELS = 2000;
/** Standardised values are clipped to this, so that one outlier cannot ruin the weights. */
const LARGEST_INPUT = 4;
/** The estimate of the noise is a mean over about this many labels. */
const NOISE_LABELS = 100;
const FIRST_NOISE = 0.02;
const LEAST_NOISE = 0.001;
/** Without a limit, all labels of a new concept could be dismissed as noise. */
const MOST_NOISE = 0.3;

/** Softmax regression by gradient descent. It learns a slanted boundary from fewer labels than trees need. Plain data. */
export interface Logistic {
  classes: number;
  /** Per feature; 0 for a numeric one. */
  categories: Int32Array;
  counts: Int32Array;
  means: Float64Array;
  variances: Float64Array;
  /** One over the deviation, or 0 while that is 0. */
  scales: Float64Array;
  /** Inputs x classes. The first input is the constant 1, and a nominal feature has one for each category. */
  weights: Float64Array;
  /** The estimated fraction of labels that are random. */
  noise: number;
}

/** The inputs of one row that are not 0, and where their weights start. */
class ActiveInputs {
  readonly values: Float64Array;
  readonly starts: Int32Array;
  readonly probabilities: Float64Array;
  count = 0;

  constructor(private readonly model: Logistic) {
    this.values = new Float64Array(model.categories.length + 1).fill(1);
    this.starts = new Int32Array(model.categories.length + 1);
    this.probabilities = new Float64Array(model.classes);
  }

  /** Reads the row that starts at `first`, and returns its class probabilities. */
  classify(features: Float32Array, first: number): Float64Array {
    const { values, starts, probabilities } = this;
    const { classes, categories, means, scales, weights } = this.model;
    let count = 1;
    for (let feature = 0, input = 1; feature < categories.length; input += categories[feature++] || 1) {
      const value = features[first + feature];
      const nominal = categories[feature] > 0;
      const standard = nominal ? +(value < categories[feature]) : (value - means[feature]) * scales[feature];
      if (!standard) continue;
      starts[count] = (nominal ? input + value : input) * classes;
      values[count++] = Math.max(-LARGEST_INPUT, Math.min(LARGEST_INPUT, standard));
    }
    this.count = count;
    let largest = Number.NEGATIVE_INFINITY;
    for (let label = 0; label < classes; label++) {
      let score = 0;
      for (let at = 0; at < count; at++) score += values[at] * weights[starts[at] + label];
      probabilities[label] = score;
      largest = Math.max(largest, score);
    }
    let total = 0;
    for (let label = 0; label < classes; label++) {
      probabilities[label] = Math.exp(probabilities[label] - largest);
      total += probabilities[label];
    }
    for (let label = 0; label < classes; label++) probabilities[label] /= total;
    return probabilities;
  }
}

function inputsOf(schema: Schema): number {
  return categoryCounts(schema).reduce((inputs, count) => inputs + (count || 1), 1);
}

export function logisticBytes(schema: Schema): number {
  return 8 * inputsOf(schema) * (schema.classes.length + 4);
}

export function newLogistic(schema: Schema): Logistic {
  const [width, classes] = [schema.features.length, schema.classes.length];
  return {
    classes,
    noise: FIRST_NOISE,
    categories: categoryCounts(schema),
    counts: new Int32Array(width),
    means: new Float64Array(width),
    variances: new Float64Array(width),
    scales: new Float64Array(width),
    weights: new Float64Array(inputsOf(schema) * classes),
  };
}

function updateMoments({ counts, means, variances, scales }: Logistic, features: Float32Array): void {
  const width = counts.length;
  for (let feature = 0; feature < width; feature++) {
    let [count, mean, variance] = [counts[feature], means[feature], variances[feature]];
    for (let at = feature; at < features.length; at += width) {
      if (!Number.isFinite(features[at])) continue;
      count = Math.min(MOMENT_LABELS, count + 1);
      const gap = features[at] - mean;
      mean += gap / count;
      variance += (gap * (features[at] - mean) - variance) / count;
    }
    [counts[feature], means[feature], variances[feature]] = [count, mean, variance];
    scales[feature] = variance > 0 ? 1 / Math.sqrt(variance) : 0;
  }
}

/**
 * One step for each row, divided by the row's squared length so that `step` suits any number of features. A label
 * counts by the probability that it is not noise, which lets the boundary stay sharp when some labels are wrong.
 */
export function trainLogistic(
  model: Logistic,
  { features, labels }: Examples,
  step: number,
  classWeights?: Float32Array,
): void {
  const { classes, weights, categories } = model;
  const inputs = new ActiveInputs(model);
  const { values, starts } = inputs;
  updateMoments(model, features);
  for (let row = 0; row < labels.length; row++) {
    const errors = inputs.classify(features, row * categories.length);
    const explained = (1 - model.noise) * errors[labels[row]];
    const trust = explained / (explained + model.noise / classes);
    model.noise = Math.min(MOST_NOISE, Math.max(LEAST_NOISE, model.noise + (1 - trust - model.noise) / NOISE_LABELS));
    errors[labels[row]]--;
    let squares = 0;
    for (let at = 0; at < inputs.count; at++) squares += values[at] * values[at];
    const weight = trust * (classWeights?.[labels[row]] ?? 1);
    for (let at = 0; at < inputs.count; at++) {
      const pull = (weight * step * values[at]) / squares;
      for (let label = 0; label < classes; label++) weights[starts[at] + label] -= pull * errors[label];
    }
  }
}

/** Adds `weight` times the model's probabilities for some rows to `mixture`, which is rows x classes. */
export function addLogistic(model: Logistic, features: Float32Array, weight: number, mixture: Float32Array): void {
  const { classes, categories, noise } = model;
  const inputs = new ActiveInputs(model);
  for (let row = 0; row * classes < mixture.length; row++) {
    const probabilities = inputs.classify(features, row * categories.length);
    for (let label = 0; label < classes; label++) {
      mixture[row * classes + label] += weight * ((1 - noise) * probabilities[label] + noise / classes);
    }
  }
}
