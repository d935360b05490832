import { CHUNK_ROWS, EncodedRows, type Encoding } from '../../../kernels/linear/encoded-rows.js';
import { type LinearHeap, newLinearHeap } from '../../../kernels/linear/kernels.js';
import { Ballot } from '../../../kernels/wescatternet/ballot.js';
import { Hyperplanes } from '../../../kernels/wescatternet/hyperplanes.js';
import type { Range, Task } from '../../task.js';
import { type InputStatistics, newStatistics, QUARTERS } from './drift.js';
import type { Options } from './options.js';

/** The part of an ensemble that testing needs. Never changed in place, so a thread may keep it loaded. */
export interface Committee {
  encoding: Encoding;
  classes: number;
  /** Per member, its rules' weights. */
  members: Float64Array[][];
  /** Each list sums to 1: what the members count for, and the weights that reward and penalty start from. */
  votes: number[];
  votingWeights: number[];
  options: Options;
}

export interface SurveyInput {
  committee: Committee;
  /** The rows of the whole batch, or 0 when only scores and pseudo-labels are wanted. */
  batchRows: number;
}

/** All that one pass over unlabelled rows gives. */
export interface PartitionSurvey {
  /** Equation 7. */
  scores: Float32Array;
  /** The class that all members are sure of, or -1 (18). */
  agreed: Int16Array;
  /** After a reward or penalty for every row (4 to 6). */
  votingWeights: number[];
  inputs?: InputStatistics;
}

interface LoadedCommittee {
  committee: Committee;
  rows: EncodedRows;
  voters: Hyperplanes[];
  ballot: Ballot;
}

let heap: LinearHeap | undefined;
let loaded: LoadedCommittee | undefined;

function load(committee: Committee): LoadedCommittee {
  if (loaded?.committee === committee) return loaded;
  heap ??= newLinearHeap();
  heap.reset();
  const rows = new EncodedRows(heap, committee.encoding, CHUNK_ROWS);
  const voters = committee.members.map((rules) => {
    const voter = new Hyperplanes(rows, committee.classes, rules.length, CHUNK_ROWS);
    voter.load(rules);
    return voter;
  });
  loaded = { committee, rows, voters, ballot: new Ballot(heap, committee.classes, CHUNK_ROWS) };
  return loaded;
}

/** Adds the encoded chunk that starts at batch row `start` to the sums of the quarters that it lies in. */
function addToQuarters(
  inputs: InputStatistics,
  rows: EncodedRows,
  start: number,
  count: number,
  batchRows: number,
): void {
  rows.widenRanges(inputs.ranges, count);
  inputs.segments.forEach((segment, quarter) => {
    const from = Math.max(start, Math.round((quarter * batchRows) / QUARTERS));
    const to = Math.min(start + count, Math.round(((quarter + 1) * batchRows) / QUARTERS));
    if (from >= to) return;
    rows.addSums(segment.sums, from - start, to - from);
    segment.rows += to - from;
  });
}

function survey({ committee, batchRows }: SurveyInput, features: Float32Array, part: Range): PartitionSurvey {
  const { rows, voters, ballot } = load(committee);
  const { gamma, confidence, coverage, fac, weightFloor } = committee.options;
  const scores = new Float32Array(part.rows * committee.classes);
  const agreed = new Int16Array(part.rows);
  const inputs = batchRows > 0 ? newStatistics(committee.encoding.inputs, rows.stride) : undefined;
  const votingWeights = inputs ? [...committee.votingWeights] : committee.votingWeights;
  for (const voter of voters) voter.resetTeacher();
  for (let start = 0; start < part.rows; start += CHUNK_ROWS) {
    const count = Math.min(CHUNK_ROWS, part.rows - start);
    rows.encode(features, start, count);
    ballot.open(count);
    for (let member = 0; member < voters.length; member++) {
      const voter = voters[member];
      voter.test(0, count, gamma);
      ballot.add(voter, committee.votes[member], confidence);
      if (inputs) votingWeights[member] = ballot.reward(voter, votingWeights[member], coverage, fac, weightFloor);
    }
    ballot.copyTo(scores, agreed, start);
    if (inputs) addToQuarters(inputs, rows, part.start + start, count, batchRows);
  }
  return { scores, agreed, votingWeights, inputs };
}

/** Distributed testing. Voting, drift detection and pseudo-labelling need no label, so they share this pass. */
export const surveyTask: Task<SurveyInput, PartitionSurvey> = { name: 'wescatternet.survey', run: survey };
