import { copyCells } from '../../../kernels/memory/copy.js';
import type { Revealed } from '../../learner.js';
import type { Purchase } from '../../passes.js';
import { NO_LABEL } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import { MemoryBatch, type PartitionedBatch } from '../../task.js';

/** Rows to learn, with the labels that were bought for them and their pseudo-labels. */
export interface TrainingBatch {
  batch: PartitionedBatch;
  purchase: Purchase;
}

/** Small batches that wait to be learned as one. Plain data. */
export interface RowBuffer {
  /** With room to spare at its end. */
  features: Float32Array;
  /** One for each row, or -1. */
  pseudoLabels: number[];
  labelledRows: number[];
  labels: number[];
}

export function newRowBuffer(values = 0): RowBuffer {
  return { features: new Float32Array(values), pseudoLabels: [], labelledRows: [], labels: [] };
}

export function addToBuffer(buffer: RowBuffer, batch: PartitionedBatch, purchase: Purchase): void {
  const { rows, labels } = purchase.revealed as Revealed;
  const { pseudoLabels } = purchase;
  const features = batch.features();
  for (let at = 0; at < rows.length; at++) {
    buffer.labelledRows.push(buffer.pseudoLabels.length + rows[at]);
    buffer.labels.push(labels[at]);
  }
  const used = buffer.pseudoLabels.length * (features.length / batch.rows);
  if (used + features.length > buffer.features.length) {
    buffer.features = concatenate([buffer.features, new Float32Array(used + features.length)]);
  }
  copyCells(buffer.features, used, features, 0, features.length);
  for (let row = 0; row < batch.rows; row++) buffer.pseudoLabels.push(pseudoLabels ? pseudoLabels[row] : NO_LABEL);
}

/** The buffer's rows as a batch of one partition, which is valid until more rows are added. The buffer is left empty. */
export function emptyBuffer(buffer: RowBuffer, index: number, width: number): TrainingBatch {
  const { features, pseudoLabels, labelledRows, labels } = buffer;
  Object.assign(buffer, { pseudoLabels: [], labelledRows: [], labels: [] });
  return {
    batch: new MemoryBatch(index, pseudoLabels.length, features.subarray(0, pseudoLabels.length * width)),
    purchase: {
      count: labels.length,
      revealed: { rows: new Uint32Array(labelledRows), labels: new Uint16Array(labels) },
      pseudoLabels: new Int16Array(pseudoLabels),
    },
  };
}
