import { copyCells } from '../../../../kernels/memory/copy.js';
import type { LabelOracle } from '../../../learner.js';
import type { PartitionedBatch } from '../../../task.js';

const NO_FEATURES = new Float32Array(0);

/** Rows in stream order, with their labels. */
export interface LabelledFeatures {
  features: Float32Array;
  labels: Uint16Array;
}

/**
 * Reads batches into buffers that it uses again, which is much quicker than new memory. What it returns is valid until
 * it reads another batch.
 */
export class BatchReader {
  /** Whether rows must lie in shared memory, where other threads can read them without a copy. */
  shares = false;
  private whole: Float32Array = new Float32Array(0);
  private chosen: Float32Array = new Float32Array(0);
  private latest: PartitionedBatch | undefined;

  constructor(private readonly width: number) {}

  features(batch: PartitionedBatch): Float32Array {
    if (!batch.readFeatures && !this.shares) return batch.features();
    if (batch === this.latest) return this.whole;
    this.whole = this.resized(this.whole, batch.rows);
    if (batch.readFeatures) batch.readFeatures(this.whole);
    else this.whole.set(batch.features());
    this.latest = batch;
    return this.whole;
  }

  /** Buys all the labels that the oracle allows. */
  labelled(batch: PartitionedBatch, oracle: LabelOracle): LabelledFeatures {
    const { rows, labels } = oracle.draw();
    if (rows.length === batch.rows) return { features: this.features(batch), labels };
    if (rows.length === 0) return { features: NO_FEATURES, labels };
    const { width } = this;
    const features = this.features(batch);
    this.chosen = this.resized(this.chosen, rows.length);
    for (let at = 0; at < rows.length; at++) copyCells(this.chosen, at * width, features, rows[at] * width, width);
    return { features: this.chosen, labels };
  }

  private resized(values: Float32Array, rows: number): Float32Array {
    const length = rows * this.width;
    if (length === values.length) return values;
    if (4 * length <= values.buffer.byteLength) return new Float32Array(values.buffer, 0, length);
    const bytes = 4 * Math.ceil(1.1 * length);
    return new Float32Array(this.shares ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes), 0, length);
  }
}
