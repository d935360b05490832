import type { PartitionedBatch } from '../../task.js';

/** A way to keep a `Scaler` up to date. It changes the scaler in place, and keeps all that it remembers there. */
export interface ScalingMethod {
  /** Takes a batch that is about to be learned, and tells whether a mean or a scale has changed. */
  update(batch: PartitionedBatch): boolean | Promise<boolean>;
  /** What the user should be told, once. */
  takeNotices?(): string[] | undefined;
}
