import {
  type ActiveInputs,
  activeInputs,
  growRunningScaling,
  inputCount,
  newRunningScaling,
  type RunningScaling,
} from '../../features/running.js';
import { appending, widenMatrix } from '../../features/widening.js';
import type { Schema } from '../../schema.js';
import type { Examples } from './forests/store.js';

/** The estimate of the noise is a mean over about this many labels. */
const NOISE_LABELS = 100;
const FIRST_NOISE = 0.02;
const LEAST_NOISE = 0.001;
/** Without a limit, all labels of a new concept could be dismissed as noise. */
const MOST_NOISE = 0.3;

/** Softmax regression by gradient descent. It learns a slanted boundary from fewer labels than trees need. Plain data. */
export interface Logistic extends RunningScaling {
  classes: number;
  /** Inputs x classes. */
  weights: Float64Array;
  /** The estimated fraction of labels that are random. */
  noise: number;
}

export function logisticBytes(schema: Schema): number {
  return 8 * inputCount(newRunningScaling(schema)) * (schema.classes.length + 4);
}

export function newLogistic(schema: Schema): Logistic {
  const scaling = newRunningScaling(schema);
  const classes = schema.classes.length;
  return { classes, noise: FIRST_NOISE, ...scaling, weights: new Float64Array(inputCount(scaling) * classes) };
}

/** New categories and classes start with weights of 0. */
export function growLogistic(model: Logistic, schema: Schema): void {
  const inputs = growRunningScaling(model, schema);
  const classes = schema.classes.length;
  if (!inputs && classes === model.classes) return;
  model.weights = widenMatrix(model.weights, inputs ?? appending(inputCount(model)), appending(model.classes, classes));
  model.classes = classes;
}

function classify({ classes, weights }: Logistic, { inputs, values, count }: ActiveInputs, output: Float64Array): void {
  let largest = Number.NEGATIVE_INFINITY;
  for (let label = 0; label < classes; label++) {
    let score = 0;
    for (let at = 0; at < count; at++) score += values[at] * weights[inputs[at] * classes + label];
    output[label] = score;
    largest = Math.max(largest, score);
  }
  let total = 0;
  for (let label = 0; label < classes; label++) {
    output[label] = Math.exp(output[label] - largest);
    total += output[label];
  }
  for (let label = 0; label < classes; label++) output[label] /= total;
}

/**
 * One step for each row, divided by the row's squared length so that `step` suits any number of features. A label
 * counts by the probability that it is not noise, which lets the boundary stay sharp when some labels are wrong.
 * The model's scaling must have seen the rows.
 */
export function trainLogistic(
  model: Logistic,
  { features, labels }: Examples,
  step: number,
  classWeights?: Float32Array,
): void {
  const { classes, weights } = model;
  const errors = new Float64Array(classes);
  for (let row = 0; row < labels.length; row++) {
    const active = activeInputs(model, features, row);
    const { inputs, values } = active;
    classify(model, active, errors);
    const explained = (1 - model.noise) * errors[labels[row]];
    const trust = explained / (explained + model.noise / classes);
    model.noise = Math.min(MOST_NOISE, Math.max(LEAST_NOISE, model.noise + (1 - trust - model.noise) / NOISE_LABELS));
    errors[labels[row]]--;
    let squares = 0;
    for (let at = 0; at < active.count; at++) squares += values[at] * values[at];
    const weight = trust * (classWeights?.[labels[row]] ?? 1);
    for (let at = 0; at < active.count; at++) {
      const pull = (weight * step * values[at]) / squares;
      for (let label = 0; label < classes; label++) weights[inputs[at] * classes + label] -= pull * errors[label];
    }
  }
}

/** Writes the model's probabilities for some rows to `output`, which is rows x classes. */
export function predictLogistic(model: Logistic, features: Float32Array, output: Float32Array): void {
  const { classes, noise } = model;
  const probabilities = new Float64Array(classes);
  for (let row = 0; row * classes < output.length; row++) {
    classify(model, activeInputs(model, features, row), probabilities);
    for (let label = 0; label < classes; label++)
      output[row * classes + label] = (1 - noise) * probabilities[label] + noise / classes;
  }
}
