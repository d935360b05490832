import { copyCells } from '../../../kernels/memory/copy.js';
import type { Revealed } from '../../learner.js';
import { concatenate } from '../../support/arrays.js';
import { MemoryBatch, type PartitionedBatch } from '../../task.js';

/** Rows to learn, with the labels bought for them and a pseudo-label or -1 for each. */
export interface Lesson {
  batch: PartitionedBatch;
  revealed: Revealed;
  pseudoLabels: Int16Array;
}

/** Small batches that wait to be learned as one. Plain data. */
export interface RowBuffer {
  /** With room to spare at its end. */
  features: Float32Array;
  pseudoLabels: number[];
  labelledRows: number[];
  labels: number[];
}

export function newRowBuffer(values = 0): RowBuffer {
  return { features: new Float32Array(values), pseudoLabels: [], labelledRows: [], labels: [] };
}

export function addToBuffer(buffer: RowBuffer, { batch, revealed, pseudoLabels }: Lesson): void {
  const features = batch.features();
  for (let at = 0; at < revealed.rows.length; at++) {
    buffer.labelledRows.push(buffer.pseudoLabels.length + revealed.rows[at]);
    buffer.labels.push(revealed.labels[at]);
  }
  const used = buffer.pseudoLabels.length * (features.length / batch.rows);
  if (used + features.length > buffer.features.length) {
    buffer.features = concatenate([buffer.features, new Float32Array(used + features.length)]);
  }
  copyCells(buffer.features, used, features, 0, features.length);
  for (let row = 0; row < pseudoLabels.length; row++) buffer.pseudoLabels.push(pseudoLabels[row]);
}

export function bufferedLesson(
  { features, pseudoLabels, labelledRows, labels }: RowBuffer,
  index: number,
  width: number,
): Lesson {
  return {
    batch: new MemoryBatch(index, pseudoLabels.length, features.subarray(0, pseudoLabels.length * width)),
    revealed: { rows: new Uint32Array(labelledRows), labels: new Uint16Array(labels) },
    pseudoLabels: new Int16Array(pseudoLabels),
  };
}
