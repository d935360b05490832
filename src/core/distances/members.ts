import { factorKernel, type KernelFactor, solveKernel } from '../../kernels/distances/kernel-ridge.js';
import { type DistanceModel, storeRow } from '../../kernels/distances/members.js';
import { asPoints, type EmbeddedRows, type Embedding, embed, pitchFor } from '../../kernels/distances/space.js';
import { padded } from '../../kernels/memory/heap.js';
import type { Schema } from '../schema.js';
import { concatenate } from '../support/arrays.js';
import { type ClassMeans, classMeans, learnMetric } from './metric.js';
import type { RecentLabels } from './recent-labels.js';

/** The prior weight of each member: kernel ridge, class means, nearest neighbours. */
export const DISTANCE_SHARES = [0.6, 0.2, 0.2];
/** Added to the diagonal of the kernel matrix. */
const RIDGE = 0.1;
/** The coefficient that an unsolved row gets for each unit of error in its probabilities. */
const STEP = 1.5;
/** Taken from the ridge score of a class without a stored row. */
const ABSENT_PENALTY = 5;
/** The score of a class that cannot be predicted. */
const NO_CLASS = -1e30;

/** What stays from one change of the rows to the next, until the metric is learned again. */
interface Fit {
  embedding: Embedding;
  rows: EmbeddedRows;
  points: Float32Array;
  factor: KernelFactor;
  /** What ridge scores are multiplied by before the softmax. */
  sharpness: number;
}

function refit(schema: Schema, recent: RecentLabels): Fit {
  const { fitted } = recent;
  const source = { rows: recent.rows.slice(0, fitted), labels: recent.labels.slice(0, fitted) };
  const features = concatenate(source.rows);
  const embedding = learnMetric(schema, features, Uint16Array.from(source.labels), recent.continuous);
  const rows = embed(embedding, features);
  const points = asPoints(rows);
  const factor = factorKernel(rows, points, RIDGE, (meanDistance) => 2 / (meanDistance + 1e-9));
  return { embedding, rows, points, factor, sharpness: 2 + 2 * Math.log2(new Set(source.labels).size) };
}

/** Extends the fit to the first `count` rows. */
function append(fit: Fit, recent: RecentLabels, count: number): Fit {
  if (fit.rows.count === count) return fit;
  const added = embed(fit.embedding, concatenate(recent.rows.slice(fit.rows.count, count)));
  const rows = { ...added, count, values: concatenate([fit.rows.values, added.values]) };
  const points = asPoints(rows);
  return { ...fit, rows, points, factor: factorKernel(rows, points, RIDGE, fit.factor) };
}

/** Classes x padded rows: the coefficients that fit each class's indicator, less its share of the rows. */
function ridgeCoefficients({ factor, sharpness }: Fit, labels: Uint16Array, counts: Float64Array): Float32Array {
  const [size, stride] = [labels.length, padded(labels.length, 16)];
  const present = [...new Set(labels)];
  const targets = new Float64Array(present.length * size);
  present.forEach((label, at) => {
    for (let row = 0; row < size; row++)
      targets[at * size + row] = sharpness * (+(labels[row] === label) - counts[label] / size);
  });
  solveKernel(factor, targets);
  const coefficients = new Float32Array(counts.length * stride);
  for (const [at, label] of present.entries())
    coefficients.set(targets.subarray(at * size, (at + 1) * size), label * stride);
  return coefficients;
}

/** The variance of one coordinate about the class means, with one row's worth of the total variance as a prior. */
function pooledVariance(
  { count, dimensions, values }: EmbeddedRows,
  labels: Uint16Array,
  { means, present }: ClassMeans,
): number {
  const pitch = pitchFor(dimensions);
  let within = 0;
  let total = 0;
  for (let at = 0; at < dimensions; at++) {
    let sum = 0;
    let squares = 0;
    for (let row = 0; row < count; row++) {
      const value = values[row * pitch + at];
      within += (value - means.values[labels[row] * pitch + at]) ** 2;
      sum += value;
      squares += value * value;
    }
    total += Math.max(0, squares - (sum * sum) / count);
  }
  return (within + total / count) / (dimensions * (count - present + 1));
}

function modelOf(fit: Fit, recent: RecentLabels, classes: number): DistanceModel {
  const { embedding, rows, points, factor, sharpness } = fit;
  const labels = Uint16Array.from(recent.labels.slice(0, rows.count));
  const centres = classMeans(rows, labels, classes);
  const { counts } = centres;
  const offsets = (of: (count: number) => number): Float32Array =>
    Float32Array.from({ length: padded(classes, 4) }, (_, label) => (label < classes ? of(counts[label]) : NO_CLASS));
  return {
    classes,
    embedding,
    points: points.slice(),
    count: labels.length,
    labels: concatenate([labels, new Uint16Array(padded(labels.length, 16) - labels.length)]),
    decay: factor.decay,
    coefficients: ridgeCoefficients(fit, labels, counts),
    ridgeOffsets: offsets((count) => sharpness * (count > 0 ? count / labels.length : -ABSENT_PENALTY)),
    // Padding lies at the origin here, and its offset keeps it out.
    means: asPoints({ ...centres.means, count: padded(classes, 16), values: paddedMeans(centres.means) }),
    meanOffsets: offsets((count) => (count > 0 ? Math.log(count) : NO_CLASS)),
    precision: 0.5 / (pooledVariance(rows, labels, centres) + 1e-9),
  };
}

function paddedMeans({ count, dimensions, values }: EmbeddedRows): Float32Array {
  return concatenate([values, new Float32Array((padded(count, 16) - count) * pitchFor(dimensions))]);
}

/**
 * Kernel ridge regression, class means and nearest neighbours in a learned metric. The model depends on the recent
 * labels alone. This object only saves work: it extends its last fit and model when rows were appended.
 */
export class DistanceMembers {
  private last?: { source: RecentLabels; fit: Fit; model: DistanceModel };

  constructor(private schema: Schema) {}

  /** The metric knows only the categories and classes of its rows, so the last fit stays valid. */
  grow(schema: Schema): void {
    this.schema = schema;
  }

  /** Undefined until there are two labels. */
  modelFor(recent: RecentLabels): DistanceModel | undefined {
    if (recent.rows.length < 2) return undefined;
    const classes = this.schema.classes.length;
    const { last } = this;
    if (last?.source === recent && last.model.classes === classes) return last.model;
    const { rows, labels, fitted, unsolved = [] } = recent;
    const solved = rows.length - unsolved.length;
    const goesOn =
      last?.source.fitted === fitted && last.source.rows[0] === rows[0] && last.source.rows.length <= rows.length;
    const fit = append(goesOn ? last.fit : refit(this.schema, recent), recent, solved);
    const model = last?.fit === fit && last.model.classes === classes ? last.model : modelOf(fit, recent, classes);
    for (let row = model.count; row < rows.length; row++) {
      const ridge = unsolved[row - solved];
      storeRow(model, rows[row], labels[row], (label) => STEP * (+(label === labels[row]) - (ridge[label] ?? 0)));
    }
    this.last = { source: recent, fit, model };
    return model;
  }
}
