/** A user's own drift detector and query, as the protocol and the wrappers call them: once a batch, not once a row. */
import type { Batch, Learner, Revealed } from './learner.js';
import type { Schema } from './schema.js';
import type { Snapshot } from './support/snapshot.js';

/** Whether the name stands for a module, a program or a Python class. Only the user may name one, never a stored file. */
export function isOwnCode(name: string): boolean {
  return /^(exec|py):|[\\/]|\.([cm]?js|py)(\(.*\))?$/.test(name);
}

/** What a part in another process has in common with a learner there. */
export type OwnPart = Pick<Learner, 'grow' | 'snapshot' | 'peakBytes' | 'loaded' | 'close'>;

export interface OwnAlarm {
  /** The place of the error, or the row of the batch, that raised it. */
  at: number;
  /** The names of the features that have moved. */
  columns?: string[];
}

/** It has either method, or both. They give the first alarm, after which the detector has started afresh by itself. */
export interface OwnDetector extends OwnPart {
  /** The errors on a batch's bought rows, in order: 1 for a mistake, and otherwise 0. */
  update?(errors: Uint8Array): Promise<OwnAlarm | undefined>;
  /** The rows of a batch when they arrive, without labels. */
  observe?(batch: Batch): Promise<OwnAlarm | undefined>;
}

/** The labels of a batch that are for sale. */
export interface Offer {
  /** Rows x classes, as the learner predicted them when the rows arrived. */
  scores: Float32Array;
  /** The rows that have a label to buy, ascending. */
  candidates: Uint32Array;
  allowance: number;
}

export interface OwnQuery extends OwnPart {
  /** Distinct candidates, most wanted first, and no more than the allowance. Fewer save the rest for later. */
  choose(batch: Batch, offer: Offer): Promise<Uint32Array>;
  /** After each batch that is learned, the first and the warm-up included. */
  learn?(batch: Batch, bought: Revealed): Promise<void>;
}

/** With a snapshot, the part continues from it. */
export type CreatePart<Part> = (schema: Schema, seed: number, snapshot?: Snapshot) => Promise<Part>;
