import type { Sample } from '../../../kernels/wescatternet/validation-set.js';
import { newScaler, type Scaler } from '../../features/scaler.js';
import type { Schema } from '../../schema.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { InputDriftState } from './ensemble/drift.js';
import { NO_SAMPLE } from './fusion/sample.js';
import type { VotingLearner } from './model.js';
import { newRowBuffer, type RowBuffer } from './row-buffer.js';

const STATE_VERSION = 1;

/**
 * All that WeScatterNet remembers, and the layout of its snapshots. A field that is renamed here, or in a type that is
 * used here, needs a new `STATE_VERSION` and a migration in `restoreState`.
 */
export interface State extends InputDriftState {
  scaler: Scaler;
  /** Empty until the first label. */
  members: VotingLearner[];
  buffer: RowBuffer;
  sample: Sample;
  /** How many times it has trained. */
  rounds: number;
  labelsSeen: number;
  labelsSinceReview: number;
}

export function newState(schema: Schema): State {
  const counters = { rounds: 0, labelsSeen: 0, labelsSinceReview: 0 };
  return { scaler: newScaler(schema), members: [], buffer: newRowBuffer(), sample: NO_SAMPLE, ...counters };
}

export function saveState(state: State): Snapshot {
  const { scaler, members, buffer, sample, rounds, labelsSeen, labelsSinceReview, untested } = state;
  // The buffer's spare room holds earlier rows, which are no part of the state.
  const features = buffer.features.subarray(0, buffer.pseudoLabels.length * scaler.means.length);
  const counters = { rounds, labelsSeen, labelsSinceReview };
  return pack(STATE_VERSION, { scaler, members, buffer: { ...buffer, features }, sample, ...counters, untested });
}

export function restoreState(snapshot: Snapshot): State {
  return unpack(STATE_VERSION, snapshot);
}
