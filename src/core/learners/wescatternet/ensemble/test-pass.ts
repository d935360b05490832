import { reusedRuleHeap } from '../../../../kernels/wescatternet/kernels.js';
import { type InputStatistics, QuarterSums } from '../../../../kernels/wescatternet/quarter-sums.js';
import { Voters } from '../../../../kernels/wescatternet/voters.js';
import { testTask } from '../../../passes.js';
import { type ModelSettings, type VotingLearner, weightsOfRules } from '../model.js';
import { votes } from './voting.js';

/** The part of an ensemble that testing needs. Never changed in place, so a thread may keep it loaded. */
export interface Committee {
  settings: ModelSettings;
  /** Per member, its rules' weights. */
  members: Float64Array[][];
  /** The members' votes, and their weights before reward and penalty. Each list sums to 1. */
  votes: number[];
  votingWeights: number[];
}

export interface TestInput {
  committee: Committee;
  /** The rows of the whole batch, or 0 when only scores and pseudo-labels are wanted. */
  batchRows: number;
  /** For a later piece of a batch: the `teachers` that the piece before it ended with. */
  teachers: number[] | undefined;
}

/** What a pass over one partition gives, besides scores (equation 7) and pseudo-labels (18). */
export interface TestOutput {
  /** After a reward or penalty for every row (4 to 6). */
  votingWeights: number[];
  inputs: InputStatistics | undefined;
  /** The members' outputs for the last row. */
  teachers: number[];
}

export function committeeOf(members: readonly VotingLearner[], settings: ModelSettings): Committee {
  return {
    settings,
    members: members.map(({ rules }) => weightsOfRules(rules)),
    votes: votes(members, settings.options),
    votingWeights: members.map(({ votingWeight }) => votingWeight),
  };
}

interface LoadedCommittee {
  committee: Committee;
  voters: Voters;
  quarters: QuarterSums;
}

const emptyHeap = reusedRuleHeap();
let loaded: LoadedCommittee | undefined;

/** This thread's copy of a committee. One that differs from the last only in its weights needs no new memory. */
export function load(committee: Committee): LoadedCommittee {
  if (loaded?.committee === committee) return loaded;
  const { settings, members } = committee;
  const sizes = members.map((rules) => rules.length);
  if (loaded?.committee.settings !== settings || loaded.voters.sizes.join() !== sizes.join()) {
    const voters = new Voters(emptyHeap(), settings.encoding, settings.classes, sizes, settings.options.gamma);
    loaded = { committee, voters, quarters: new QuarterSums(voters.rows) };
  }
  loaded.committee = committee;
  loaded.voters.load(members, committee.votes, settings.options.confidence);
  return loaded;
}

/** Distributed testing. Voting, drift detection and pseudo-labelling need no label, so they share this pass. */
export const testPass = testTask<TestInput, TestOutput>('wescatternet.test', (input, rows, predictions, part) => {
  const { committee, batchRows } = input;
  const { voters, quarters } = load(committee);
  const { options } = committee.settings;
  const pieceRows = voters.rows.capacity;
  const withStatistics = batchRows > 0;
  // The weights are normalised afterwards, so that of a single member is 1 whatever it earns.
  const withRewards = withStatistics && committee.members.length > 1;
  const votingWeights = withRewards ? committee.votingWeights.slice() : committee.votingWeights;
  voters.setTeachers(part.index === 0 ? input.teachers : undefined);
  if (withStatistics) quarters.start(batchRows);
  for (let start = 0; start < rows.count; start += pieceRows) {
    const count = Math.min(pieceRows, rows.count - start);
    if (withStatistics) quarters.encodeFrom(rows, start, count, part.start + start);
    else voters.rows.encodeFrom(rows, start, count);
    voters.vote(count);
    if (withRewards) voters.reward(count, votingWeights, options);
    predictions.add(count, voters.scores(), options.pseudo ? voters.agreed() : undefined);
  }
  return {
    votingWeights,
    inputs: withStatistics ? quarters.read() : undefined,
    teachers: voters.copyTeachers([]),
  };
});
