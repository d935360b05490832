/** What labels say about a tracker: which class each group stands for, and whether it deserves trust. */
import { argmax, sum } from '../../../support/arrays.js';

/** What one further label leaves of a group's votes, and of the record of misses. */
const [VOTES_KEPT, RECORD_KEPT] = [0.9, 0.995];
/** The lead over the base learner: where it starts, below which it earns no weight, in a drought, and at most. */
const LEAD = { first: -2, least: -3, drought: 3, most: 5 };
/** The groups are pure, or mixed, by their misses as a share of those that the most common class would have. */
const PURE = { labels: 3, misses: 0.35 };
const MIXED = { labels: 10, misses: 0.5 };
/** In a drought the tracker takes over once it has moved this much, and differs this much more often than it misses. */
const TAKES_OVER = { moved: 0.15, differs: 0.15 };

/** Plain data. */
export interface Votes {
  /** By group and class. */
  votes: Float64Array;
  /** By class: the latest labels of groups that had votes. */
  counts: Float64Array;
  /** How many of those were not of their group's leading class. */
  misses: number;
  /** How many more labels the tracker got right than the base learner did (z). */
  lead: number;
  /** The share of the latest rows on which the two differ. */
  differs: number;
}

export function newVotes(classes: number): Votes {
  return {
    votes: new Float64Array(classes ** 2),
    counts: new Float64Array(classes),
    misses: 0,
    lead: LEAD.first,
    differs: 0,
  };
}

/** `gain` is 1 if only the tracker predicted the label, -1 if only the base learner did, and otherwise 0. */
export function addVote(state: Votes, group: number, label: number, gain: number): void {
  const { counts } = state;
  const own = state.votes.subarray(group * counts.length, (group + 1) * counts.length);
  const leading = argmax(own);
  if (own[leading] > 0) {
    for (let at = 0; at < counts.length; at++) counts[at] *= RECORD_KEPT;
    counts[label]++;
    state.misses = RECORD_KEPT * state.misses + Number(leading !== label);
  }
  for (let at = 0; at < own.length; at++) own[at] *= VOTES_KEPT;
  own[label]++;
  state.lead = Math.max(-LEAD.most, Math.min(LEAD.most, state.lead + gain));
}

const minorityLabels = ({ counts }: Votes): number => sum(counts) - counts[argmax(counts)];

function arePure(state: Votes): boolean {
  return minorityLabels(state) >= PURE.labels && state.misses <= PURE.misses * minorityLabels(state);
}

export function areMixed(state: Votes): boolean {
  return minorityLabels(state) >= MIXED.labels && state.misses > MIXED.misses * minorityLabels(state);
}

/** While no labels come, nothing can show that the tracker is better. That it has moved away from the base has to do. */
export function leadInDrought(state: Votes, moved: number): number {
  const differsMore = state.differs > state.misses / sum(state.counts) + TAKES_OVER.differs;
  return moved > TAKES_OVER.moved && differsMore && arePure(state) ? Math.max(state.lead, LEAD.drought) : state.lead;
}

/** The tracker's part in a prediction. */
export function trackerWeight(state: Votes, lead: number): number {
  return lead > LEAD.least && arePure(state) ? 1 / (1 + Math.exp(-lead)) : 0;
}

/** By group and class: the chance of the class, from the cubed votes. All are 0 in a group without votes. */
export function classChances({ votes, counts: { length: classes } }: Votes): Float64Array {
  const chances = votes.map((vote) => vote * vote * vote);
  for (let start = 0; start < chances.length; start += classes) {
    let total = 0;
    for (let at = start; at < start + classes; at++) total += chances[at];
    for (let at = start; at < start + classes && total > 0; at++) chances[at] /= total;
  }
  return chances;
}
