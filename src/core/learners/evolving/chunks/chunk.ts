import { argmax, concatenate } from '../../../support/arrays.js';

/** Labelled rows. */
export interface Chunk {
  /** Rows x inputs. */
  inputs: Float32Array;
  labels: Uint16Array;
}

export function joinChunks(chunks: readonly Chunk[]): Chunk {
  return {
    inputs: concatenate(chunks.map((chunk) => chunk.inputs)),
    labels: concatenate(chunks.map((chunk) => chunk.labels)),
  };
}

/** Per row, 1 where the largest output is not the label's. */
export function mistakes(outputs: Float32Array, labels: Uint16Array): Float32Array {
  const classes = outputs.length / labels.length;
  const wrong = new Float32Array(labels.length);
  for (let row = 0; row < labels.length; row++)
    wrong[row] = argmax(outputs, row * classes, classes) === labels[row] ? 0 : 1;
  return wrong;
}

/** Clips an output for the layer above. Each layer squares its inputs, so a large one would overflow a few layers up. */
export function clipOutput(output: number): number {
  return Math.min(1, Math.max(0, output));
}

/** The squared error against one-hot targets, summed over rows and classes. */
export function squaredError(outputs: ArrayLike<number>, labels: ArrayLike<number>): number {
  const classes = outputs.length / labels.length;
  let total = 0;
  for (let row = 0; row < labels.length; row++) {
    for (let at = 0; at < classes; at++) {
      const error = outputs[row * classes + at] - (at === labels[row] ? 1 : 0);
      total += error * error;
    }
  }
  return total;
}

/** A model's outputs and squared error on a chunk. */
export interface ChunkResult {
  /** Rows x classes. */
  outputs: Float32Array;
  error: number;
}

export function assess(outputs: Float32Array, labels: Uint16Array): ChunkResult {
  return { outputs, error: squaredError(outputs, labels) };
}

export function argmin(values: readonly number[]): number {
  return values.indexOf(Math.min(...values));
}
