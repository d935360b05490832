import {
  type EmbeddedRows,
  type Embedding,
  embed,
  gramMatrix,
  pitchFor,
  whiteningFor,
} from '../../kernels/distances/space.js';
import { packedLength } from '../../kernels/memory/packed.js';
import { softenedScaling } from '../features/softened.js';
import type { Schema } from '../schema.js';
import { mean } from '../support/arrays.js';
import { chooseInputs, LEAST_RELEVANCE, type RatedInput } from './inputs.js';

/** Added to the scatter's diagonal, so that it has a trace to divide by. */
const SMALLEST_SCATTER = 0.001;
/** An input with the usual relevance is damped by this. The damping rises with the cube of how far it falls short. */
const DAMPING = 0.1;

export interface ClassMeans {
  counts: Float64Array;
  /** The number of classes that have a row. */
  present: number;
  means: EmbeddedRows;
}

export function classMeans(
  { count, dimensions, values }: EmbeddedRows,
  labels: Uint16Array,
  classes: number,
): ClassMeans {
  const pitch = pitchFor(dimensions);
  const counts = new Float64Array(classes);
  const sums = new Float64Array(classes * pitch);
  for (let row = 0; row < count; row++) {
    counts[labels[row]]++;
    for (let at = 0, own = labels[row] * pitch; at < dimensions; at++) sums[own + at] += values[row * pitch + at];
  }
  const means = new Float32Array(sums.length);
  for (let at = 0; at < sums.length; at++) means[at] = sums[at] / Math.max(1, counts[Math.floor(at / pitch)]);
  return { counts, present: counts.filter(Boolean).length, means: { count: classes, dimensions, values: means } };
}

/** Dimensions x rows: each row's difference from the mean of its class. */
function residuals(
  { count, dimensions, values }: EmbeddedRows,
  labels: Uint16Array,
  means: Float32Array,
): Float64Array {
  const pitch = pitchFor(dimensions);
  const differences = new Float64Array(dimensions * count);
  for (let row = 0; row < count; row++) {
    for (let at = 0; at < dimensions; at++) {
      differences[at * count + row] = values[row * pitch + at] - means[labels[row] * pitch + at];
    }
  }
  return differences;
}

/**
 * The relevance that inputs are measured against. It moves from the mean towards the largest as one input explains more
 * of the class, and reaches it at a half. Otherwise many irrelevant inputs would together outweigh the one that decides.
 */
function usualRelevance(inputs: RatedInput[], rows: number): number {
  const relevances = inputs.map(({ relevance }) => relevance);
  const [average, largest] = [mean(relevances), Math.max(...relevances)];
  const explained = Math.max(0, largest - LEAST_RELEVANCE) / rows;
  return average + Math.min(1, 2 * explained) * (largest - average);
}

/**
 * Learns a Mahalanobis metric from labelled rows. It whitens the scatter within classes, shrunk towards the identity
 * while rows are few, and damps the inputs that say little about the class.
 */
export function learnMetric(
  schema: Schema,
  features: Float32Array,
  labels: Uint16Array,
  continuous?: number[],
): Embedding {
  const inputs = chooseInputs(schema, features, labels, continuous);
  const scaling = softenedScaling(schema, inputs);
  const dimensions = inputs.length;
  const scaled = embed(scaling, features);
  const { present, means } = classMeans(scaled, labels, schema.classes.length);
  const covariance = gramMatrix(residuals(scaled, labels, means.values), dimensions);
  const diagonal = inputs.map((_, at) => packedLength(at) + at);
  for (const at of diagonal) covariance[at] += SMALLEST_SCATTER;
  const shrinkage = dimensions / (labels.length - present + 1 + dimensions);
  const scale = (1 - shrinkage) / mean(diagonal.map((at) => covariance[at]));
  for (let at = 0; at < covariance.length; at++) covariance[at] *= scale;
  const usual = usualRelevance(inputs, labels.length);
  for (const [at, { relevance }] of inputs.entries())
    covariance[diagonal[at]] += shrinkage + DAMPING * (usual / relevance) ** 3;
  return { ...scaling, whitening: whiteningFor(covariance, dimensions) };
}
