import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import type { Regression } from '../../../kernels/linear/least-squares.js';
import type { Sample } from '../../../kernels/wescatternet/validation-set.js';
import { rescaleRegression, widenRegression } from '../../features/regression.js';
import { movePoints, type Rescaling } from '../../features/rescaling.js';
import { newScaler, type Scaler } from '../../features/scaler.js';
import type { Growth } from '../../features/standardised.js';
import { widenVector } from '../../features/widening.js';
import type { Schema } from '../../schema.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { InputDriftState } from './ensemble/drift.js';
import { NO_SAMPLE } from './fusion/sample.js';
import type { VotingLearner } from './model.js';
import { newRowBuffer, type RowBuffer } from './row-buffer.js';

const STATE_VERSION = 1;

/**
 * All that WeScatterNet remembers, and the layout of its snapshots. A field that is renamed here, or in a type that is
 * used here, needs a new `STATE_VERSION` and a migration.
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

function rewriteMembers(
  state: State,
  rewriteRule: (rule: Regression) => Regression,
  rewriteMean: (inputMean: Float64Array) => Float64Array,
): void {
  state.members = state.members.map((member) => ({
    ...member,
    rules: member.rules.map((rule) => ({ ...rule, ...rewriteRule(rule) })),
    monitor: { ...member.monitor, inputMean: rewriteMean(member.monitor.inputMean) },
  }));
}

/** Gives the state cells for new categories and classes. `omega` is the initial covariance of a rule. */
export function widenState(state: State, growth: Growth, omega: number): void {
  const widen = (vector: Float64Array): Float64Array => widenVector(vector, growth.inputs);
  rewriteMembers(state, (rule) => widenRegression(rule, growth, omega), widen);
  const { untested } = state;
  if (untested) untested.segments = untested.segments.map(({ rows, sums }) => ({ rows, sums: widen(sums) }));
}

/** Rewrites the state in the new coordinates. The drift test starts again in them. */
export function rescaleState(state: State, rescaling: Rescaling, encoding: Encoding): void {
  rewriteMembers(
    state,
    (rule) => rescaleRegression(rule, rescaling, encoding),
    (inputMean) => movePoints(inputMean, encoding.inputs, rescaling.moves),
  );
  state.untested = undefined;
}
