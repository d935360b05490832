import { pack, unpack } from '../../../core/support/snapshot.js';
import type { SnapshotMigration } from './stored-learner.js';

const EVOLVING_SYSTEMS = ['scalable-panfis', 'pensemble', 'pensemble-plus', 'dsscn', 'devfnn'];

interface FirstEvolvingSystem {
  scaler: unknown;
  state: { watch?: { previous: Float32Array; buffer: unknown[] } };
}

/** Version 1 kept the detector's memory and the chunks that raised warnings together. Scalable PANFIS has neither. */
function separateDetector({ scaler, state: { watch, ...state } }: FirstEvolvingSystem): object {
  const drift = watch && { detector: { previous: watch.previous }, warnedChunks: watch.buffer };
  return { scaler, state: { ...state, drift } };
}

/** For the learners that take the standardised view. */
export const migrateScaledInputs: SnapshotMigration = ({ name, snapshot }) =>
  EVOLVING_SYSTEMS.includes(name) && snapshot.version === 1 ? pack(2, separateDetector(unpack(1, snapshot))) : snapshot;
