import { lowerNearest, type MeasuredPool, measurePool } from '../../../kernels/distances/coverage.js';
import { type DistanceModel, predictMembers } from '../../../kernels/distances/members.js';
import { type Embedding, embed } from '../../../kernels/distances/space.js';
import { chooseInputs } from '../../distances/inputs.js';
import { DISTANCE_SHARES } from '../../distances/members.js';
import { softenedScaling } from '../../features/softened.js';
import type { Schema } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import { marginOf } from './margin.js';

/** A label covers the rows within about this fraction of the mean distance between rows. */
const RADIUS_SHARE = 0.7;

/** Rows to cover, in the space where their distances are measured. */
export interface CoveragePool {
  embedding: Embedding;
  measured: MeasuredPool;
}

/**
 * `covering` lists labelled rows that the model does not hold. Without a model, the rows are only scaled, by their own
 * means and deviations, and all are equally uncertain.
 */
export function poolOf(
  schema: Schema,
  features: Float32Array,
  model: DistanceModel | undefined,
  covering: Float32Array[],
): CoveragePool {
  const classes = schema.classes.length;
  const count = features.length / schema.features.length;
  const embedding = model?.embedding ?? softenedScaling(schema, chooseInputs(schema, features, new Uint16Array(count)));
  const rows = embed(embedding, features);
  const predicted = model && predictMembers(model, features);
  const nearest = predicted?.nearest ?? new Float32Array(count).fill(Number.POSITIVE_INFINITY);
  if (covering.length > 0) lowerNearest(rows, embed(embedding, concatenate(covering)), nearest);
  const probabilities = predicted && blend(predicted.probabilities);
  const uncertainties = new Float32Array(count).fill(1);
  if (probabilities)
    for (let row = 0; row < count; row++) uncertainties[row] -= marginOf({ scores: probabilities, classes }, row);
  return { embedding, measured: measurePool({ rows, uncertainties, nearest, radiusShare: RADIUS_SHARE }) };
}

function blend([ridge, means, neighbours]: Float32Array[]): Float32Array {
  const [first, second, third] = DISTANCE_SHARES;
  for (let at = 0; at < ridge.length; at++) ridge[at] = first * ridge[at] + second * means[at] + third * neighbours[at];
  return ridge;
}
