import { padded } from '../memory/heap.js';
import { withArrays } from './kernels.js';
import { type Embedding, embedInHeap, pitchFor } from './space.js';

/** Three classifiers over one set of stored rows. Plain data, and never changed. */
export interface DistanceModel {
  classes: number;
  embedding: Embedding;
  /** The stored rows, from `asPoints`. */
  points: Float32Array;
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
  const probabilities = Array.from({ length: MEMBERS }, () => new Float32Array(allRows * classes));
  const nearest = new Float32Array(allRows);
  withArrays([inputs, whitening, points, labels, coefficients, ridgeOffsets, means, meanOffsets], (heap, at) => {
    const { kernels } = heap;
    const [, , pointsAt, labelsAt, coefficientsAt, ridgeAt, meansAt, offsetsAt] = at;
    kernels.setMembers(
      classes,
      pointsAt,
      labelsAt,
      labels.length,
      decay,
      coefficientsAt,
      ridgeAt,
      meansAt,
      offsetsAt,
      model.precision,
    );
    const [output, nearestAt] = [heap.allocate(4 * MEMBERS * lanes * blockRows), heap.allocate(4 * blockRows)];
    const scratch = heap.allocate(8 * padded(labels.length, 16) + 4 * padded(classes, 16));
    const top = heap.top;
    for (let first = 0; first < allRows; first += blockRows) {
      const rows = Math.min(blockRows, allRows - first);
      heap.top = top;
      const embedded = embedInHeap(heap, embedding, at, features.subarray(first * width, (first + rows) * width));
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
