import { padded } from '../memory/heap.js';
import { withArrays } from './kernels.js';
import { type Embedding, embedInHeap, FAR, pitchFor } from './space.js';

/** Three classifiers over one set of stored rows. Plain data, which only `storeRow` changes. */
export interface DistanceModel {
  classes: number;
  embedding: Embedding;
  /** The stored rows, from `asPoints`. */
  points: Float32Array;
  count: number;
  /** Padded as the points are. */
  labels: Uint16Array;
  /** Of the kernel; see `KernelFactor`. */
  decay: number;
  /** Classes x padded points. Kernel ridge scores a class with its offset plus these times the kernel's values. */
  coefficients: Float32Array;
  /** Both kinds of offset are padded to a multiple of 4 classes with a very low score. */
  ridgeOffsets: Float32Array;
  /** One point per class. A class scores its offset minus `precision` times the squared distance from it. */
  means: Float32Array;
  meanOffsets: Float32Array;
  precision: number;
}

export interface MemberPredictions {
  /** Rows x classes each: of kernel ridge regression, the class means and the nearest neighbours. */
  probabilities: Float32Array[];
  /** The squared distance from each row to the nearest stored row. */
  nearest: Float32Array;
}

const MEMBERS = 3;
/** Rows are predicted in blocks of about this many values, which stay in the cache. */
const BLOCK_VALUES = 16_384;

/** A row's prediction does not depend on the rows that come with it. */
export function predictMembers(model: DistanceModel, features: Float32Array): MemberPredictions {
  const { classes, embedding, points, labels, decay, coefficients, ridgeOffsets, means, meanOffsets } = model;
  const { width, dimensions, inputs, whitening } = embedding;
  const [allRows, lanes, pitch] = [features.length / width, padded(classes, 4), pitchFor(dimensions)];
  const blockRows = Math.min(allRows, Math.ceil(BLOCK_VALUES / (width + pitch + lanes)));
  const probabilities: Float32Array[] = [];
  for (let member = 0; member < MEMBERS; member++) probabilities.push(new Float32Array(allRows * classes));
  const nearest = new Float32Array(allRows);
  withArrays([inputs, whitening, points, labels, coefficients, ridgeOffsets, means, meanOffsets], (heap, at) => {
    const { kernels } = heap;
    const [, , pointsAt, labelsAt, coefficientsAt, ridgeAt, meansAt, offsetsAt] = at;
    kernels.setMembers(
      classes,
      pointsAt,
      labelsAt,
      model.count,
      decay,
      coefficientsAt,
      ridgeAt,
      meansAt,
      offsetsAt,
      model.precision,
    );
    const [output, nearestAt] = [heap.allocate(4 * MEMBERS * lanes * blockRows), heap.allocate(4 * blockRows)];
    const scratch = heap.allocate(8 * labels.length + 4 * padded(classes, 16));
    const top = heap.top;
    for (let first = 0; first < allRows; first += blockRows) {
      const rows = Math.min(blockRows, allRows - first);
      heap.top = top;
      const embedded = embedInHeap(
        heap,
        embedding,
        at,
        rows === allRows ? features : features.subarray(first * width, (first + rows) * width),
      );
      kernels.predictMembers(embedded, rows, dimensions, pitch, output, nearestAt, scratch);
      heap.copyOut(nearest, first, nearestAt, rows);
      for (let row = 0; row < rows; row++) {
        for (let member = 0; member < MEMBERS; member++) {
          heap.copyOut(
            probabilities[member],
            (first + row) * classes,
            output + 4 * lanes * (MEMBERS * row + member),
            classes,
          );
        }
      }
    }
  });
  return { probabilities, nearest };
}

/** A copy of a matrix whose rows have become `stride` long. */
function restrided(matrix: Float32Array, rows: number, stride: number): Float32Array {
  const [wider, length] = [new Float32Array(rows * stride), matrix.length / rows];
  for (let row = 0; row < rows; row++) wider.set(matrix.subarray(row * length, (row + 1) * length), row * stride);
  return wider;
}

/**
 * Stores one more row in the model, at a cost that is linear in the rows. `coefficientOf` gives its ridge
 * coefficient for each class, and those of the other rows stay.
 */
export function storeRow(
  model: DistanceModel,
  features: Float32Array,
  label: number,
  coefficientOf: (label: number) => number,
): void {
  const { classes, embedding, count } = model;
  const stride = padded(count + 1, 16);
  if (count % 16 === 0) {
    model.points = restrided(model.points, embedding.dimensions, stride).fill(FAR, count, stride);
    model.coefficients = restrided(model.coefficients, classes, stride);
    const labels = new Uint16Array(stride);
    labels.set(model.labels);
    model.labels = labels;
  }
  const { points, coefficients, labels } = model;
  withArrays([embedding.inputs, embedding.whitening, points, coefficients, labels], (heap, at) => {
    const [, , pointsAt, coefficientsAt, labelsAt] = at;
    const point = embedInHeap(heap, embedding, at, features);
    for (let row = 0, cell = count; row < embedding.dimensions; row++, cell += stride) {
      points[cell] = heap.float(point + 4 * row);
      heap.copyFloats(pointsAt + 4 * cell, points, cell, 1);
    }
    for (let row = 0, cell = count; row < classes; row++, cell += stride) {
      coefficients[cell] = coefficientOf(row);
      heap.copyFloats(coefficientsAt + 4 * cell, coefficients, cell, 1);
    }
    labels[count] = label;
    heap.copyLabels(labelsAt + 2 * count, labels, count, 1);
  });
  model.count++;
}
