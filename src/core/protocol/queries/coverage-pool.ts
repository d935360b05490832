import { lowerNearest, type MeasuredPool, measurePool } from '../../../kernels/distances/coverage.js';
import { type DistanceModel, predictMembers } from '../../../kernels/distances/members.js';
import { type Embedding, embed } from '../../../kernels/distances/space.js';
import { chooseInputs } from '../../distances/inputs.js';
import { DISTANCE_SHARES } from '../../distances/members.js';
import { learnMetric } from '../../distances/metric.js';
import { softenedScaling } from '../../features/softened.js';
import type { Schema } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import { marginOf } from './margin.js';
import type { Guess } from './strategy.js';

/** A label covers the rows within about this fraction of the mean distance between rows. */
const RADIUS_SHARE = 0.7;
/** Of the row with the largest margin. It is above 0, so that rows with equal margins are still worth covering. */
const LEAST_UNCERTAINTY = 0.01;
/** A row's uncertainty falls with this power as its margin rises to the largest. */
const UNCERTAINTY_POWER = 3;

/** Rows to cover, in the space where their distances are measured. */
export interface CoveragePool {
  embedding: Embedding;
  measured: MeasuredPool;
}

function measure(
  embedding: Embedding,
  features: Float32Array,
  covering: Float32Array[],
  uncertainties: Float32Array,
  nearest: Float32Array = new Float32Array(uncertainties.length).fill(Number.POSITIVE_INFINITY),
): CoveragePool {
  const rows = embed(embedding, features);
  if (covering.length > 0) lowerNearest(rows, embed(embedding, concatenate(covering)), nearest);
  return { embedding, measured: measurePool({ rows, uncertainties, nearest, radiusShare: RADIUS_SHARE }) };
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
  const count = features.length / schema.features.length;
  const uncertainties = new Float32Array(count).fill(1);
  if (!model) {
    const scaling = softenedScaling(schema, chooseInputs(schema, features, new Uint16Array(count)));
    return measure(scaling, features, covering, uncertainties);
  }
  const { probabilities, nearest } = predictMembers(model, features);
  const blended = { scores: blend(probabilities), classes: model.classes };
  for (let row = 0; row < count; row++) uncertainties[row] -= marginOf(blended, row);
  return measure(model.embedding, features, covering, uncertainties, nearest);
}

/** Where no labels are known, the learner's classes give the metric, and its margins, in any scale, the uncertainty. */
export function guessedPool(
  schema: Schema,
  features: Float32Array,
  guesses: Guess[],
  covering: Float32Array[],
): CoveragePool {
  const labels = Uint16Array.from(guesses, ({ label }) => label);
  const largest = Math.max(...guesses.map(({ margin }) => margin)) || 1;
  const uncertainties = Float32Array.from(
    guesses,
    ({ margin }) => LEAST_UNCERTAINTY + (1 - margin / largest) ** UNCERTAINTY_POWER,
  );
  return measure(learnMetric(schema, features, labels), features, covering, uncertainties);
}

function blend([ridge, means, neighbours]: Float32Array[]): Float32Array {
  const [first, second, third] = DISTANCE_SHARES;
  for (let at = 0; at < ridge.length; at++) ridge[at] = first * ridge[at] + second * means[at] + third * neighbours[at];
  return ridge;
}
