import { argmax, mean, sampleDeviation, sum } from '../../../support/arrays.js';
import type { BaseLearner, VotingLearner } from '../model.js';
import type { Options } from '../options.js';

const weightsOf = (members: readonly VotingLearner[]): number[] => members.map((member) => member.votingWeight);

function normalised(values: readonly number[]): number[] {
  const total = sum(values);
  return values.map((value) => value / total);
}

function withWeights(members: readonly VotingLearner[], weights: readonly number[]): VotingLearner[] {
  return normalised(weights).map((votingWeight, at) => ({ ...members[at], votingWeight }));
}

/** How much each member counts in equation 7: its voting weight, penalised (6) once more for each mistake of its `lag`. */
export function votes(members: readonly VotingLearner[], { fac }: Options): number[] {
  const least = Math.min(...members.map(({ lag }) => lag));
  return normalised(members.map(({ votingWeight, lag }) => votingWeight * fac ** (lag - least)));
}

/** Each member's weight becomes its mean over the partitions. */
export function reweigh(members: readonly VotingLearner[], partitionWeights: readonly number[][]): VotingLearner[] {
  return withWeights(
    members,
    members.map((_, member) => mean(partitionWeights.map((weights) => weights[member]))),
  );
}

/**
 * Adds each member's mistakes on the latest labelled rows to its lag, since coverage cannot tell an outdated member from
 * a current one. The lag is capped, so that a member whose concept returns soon leads again.
 */
export function audit(
  members: readonly VotingLearner[],
  mistakes: readonly number[],
  options: Options,
): VotingLearner[] {
  const totals = members.map(({ lag }, at) => lag + mistakes[at]);
  const best = Math.min(...totals);
  return members.map((member, at) => ({ ...member, lag: Math.min(options.audit, totals[at] - best) }));
}

/** The index of the member with the largest vote. The newest wins a tie, since it has seen the most rows. */
export function strongest(members: readonly VotingLearner[], options: Options): number {
  return members.length - 1 - argmax(votes(members, options).reverse());
}

/** Equation 9. It uses the sample deviation, so it removes nothing with under three members. The winner always stays. */
export function dropWeakMembers(members: VotingLearner[], options: Options): VotingLearner[] {
  if (members.length < 3 || !options.pruneLearners) return members;
  const weights = weightsOf(members);
  const deviation = sampleDeviation(weights);
  const limit = mean(weights) - deviation;
  const winner = strongest(members, options);
  const kept = members.filter(({ votingWeight }, at) => at === winner || deviation === 0 || votingWeight > limit);
  return withWeights(kept, weightsOf(kept));
}

export function replace(
  members: readonly VotingLearner[],
  place: number,
  { rules, monitor }: BaseLearner,
): VotingLearner[] {
  return members.with(place, { ...members[place], rules, monitor });
}

/**
 * Adds a new member with weight 1. In a full ensemble it replaces the weakest member. The others have missed the drift,
 * so they get the largest `lag`.
 */
export function admit(
  members: readonly VotingLearner[],
  { rules, monitor }: BaseLearner,
  options: Options,
): VotingLearner[] {
  const weakest = argmax(votes(members, options).map((vote) => -vote));
  const kept = members.length < options.maxLearners ? members : members.toSpliced(weakest, 1);
  const joined = [...kept.map((old) => ({ ...old, lag: options.audit })), { rules, monitor, votingWeight: 1, lag: 0 }];
  return withWeights(joined, weightsOf(joined));
}
