import type { Scaler } from '../../features/scaler.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';

const VERSION = 2;

/** The layout of a snapshot. `State` and the rule bases in it are stored types: renaming a field needs a migration. */
export interface StoredSystem<State> {
  scaler: Scaler;
  state: State;
}

/** Version 1 kept the detector's memory and the chunks that raised warnings together. Scalable PANFIS has neither. */
function separateDetector({
  scaler,
  state: { watch, ...state },
}: StoredSystem<{ watch?: { previous: Float32Array; buffer: unknown[] } }>): StoredSystem<object> {
  const drift = watch && { detector: { previous: watch.previous }, warnedChunks: watch.buffer };
  return { scaler, state: { ...state, drift } };
}

export function writeSnapshot<State>(stored: StoredSystem<State>): Snapshot {
  return pack(VERSION, stored);
}

export function readSnapshot<State>(snapshot: Snapshot): StoredSystem<State> {
  return unpack(VERSION, snapshot, { 1: separateDetector });
}
