import { NO_RECENT_LABELS, type RecentLabels } from '../../distances/recent-labels.js';
import type { Schema } from '../../schema.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import { type CusumState, cusum } from '../parts/detectors/cusum.js';
import type { ForestMember } from './forests/schedule.js';
import type { Examples } from './forests/store.js';
import type { Logistic } from './logistic.js';
import { type ErrorRuns, newErrorRuns } from './weights/label-weights.js';
import { type Mixing, newMixing } from './weights/mixing.js';

const VERSION = 2;

/** The drift test, and the stored row at which its evidence was last 0. */
type DriftState = CusumState & { since: number };

export function newDriftState(): DriftState {
  return { ...cusum().start(), since: 0 };
}

export interface LinearMember {
  model: Logistic;
  step: number;
  weight: number;
}

/** With the stored rows, all that a snapshot holds. To change this layout, raise the version and add a migration. */
export interface BoostState {
  /** The first is the forest of all rows. */
  forests: ForestMember[];
  linear: LinearMember[];
  drift: DriftState;
  errorRuns: ErrorRuns;
  /** What the distance members learn from, and their weights against the other members. */
  recent: RecentLabels;
  mixing: Mixing;
  /** The labels ever bought, by class. */
  classCounts: Float64Array;
  /** Rows ever stored. */
  seen: number;
  /** These two counters seed the random numbers. */
  batches: number;
  fits: number;
}

interface Saved {
  state: BoostState;
  rows: Examples;
}

export function newState({ classes }: Schema): BoostState {
  return {
    forests: [],
    linear: [],
    drift: newDriftState(),
    errorRuns: newErrorRuns(),
    recent: NO_RECENT_LABELS,
    mixing: newMixing(),
    classCounts: new Float64Array(classes.length),
    seen: 0,
    batches: 0,
    fits: 0,
  };
}

export function saveState(saved: Saved): Snapshot {
  return pack(VERSION, saved);
}

export function restoreState(snapshot: Snapshot): Saved {
  return unpack<Saved>(VERSION, snapshot);
}
