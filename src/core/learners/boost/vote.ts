import type { Forest } from '../../../kernels/boosting/forest.js';
import { addProbabilities } from '../../../kernels/boosting/predict.js';
import { type DistanceModel, predictMembers } from '../../../kernels/distances/members.js';
import { pieceRows, testTask } from '../../passes.js';
import { sum } from '../../support/arrays.js';
import { addLogistic, type Logistic } from './logistic.js';

/** To save time, a member with less weight than this is left out of predictions. */
const VOTING_WEIGHT = 0.04;
/** The same for the three distance members together, which cost as much as several forests. */
const DISTANCE_VOTING_WEIGHT = 0.1;

export interface Voter {
  model: Forest | Logistic;
  weight: number;
}

/** The three distance members, with a weight for each. */
export interface DistanceVoters {
  model: DistanceModel;
  weights: ArrayLike<number>;
  classWeights?: Float32Array;
}

/** The members that are asked for a prediction. All their weights sum to 1. */
export interface VotingMembers {
  classes: number;
  voters: Voter[];
  distance?: DistanceVoters;
}

/** The weights of `members` sum to 1, and are scaled to what `distance` leaves. */
export function membersThatVote(members: Voter[], classes: number, distance?: DistanceVoters): VotingMembers {
  const asked = members.filter(({ weight }) => weight >= VOTING_WEIGHT);
  const distanceWeight = distance ? sum(distance.weights) : 0;
  const asksDistance = distanceWeight >= DISTANCE_VOTING_WEIGHT;
  const total = sum(asked.map(({ weight }) => weight));
  const share = asksDistance ? 1 - distanceWeight : 1;
  const voters = asked.map(({ model, weight }) => ({ model, weight: (weight / total) * share }));
  return { classes, voters, distance: asksDistance ? distance : undefined };
}

/** Rows x classes for each distance member. They learn without class weights, which Bayes' rule then puts in. */
export function distancePredictions({ model, classWeights }: DistanceVoters, features: Float32Array): Float32Array[] {
  const { probabilities } = predictMembers(model, features);
  if (!classWeights) return probabilities;
  for (const own of probabilities) {
    for (let first = 0; first < own.length; first += model.classes) {
      let total = 0;
      for (let label = 0; label < model.classes; label++) total += own[first + label] * classWeights[label];
      for (let label = 0; label < model.classes; label++) own[first + label] *= classWeights[label] / total;
    }
  }
  return probabilities;
}

/** Adds `weight` times one member's probabilities to a mixture. */
export function addWeighted(mixture: Float32Array, probabilities: Float32Array, weight: number): void {
  for (let at = 0; at < mixture.length; at++) mixture[at] += weight * probabilities[at];
}

/** Rows x classes: the weighted mean of the members' probabilities, or equal ones while there are no members. */
export function vote({ classes, voters, distance }: VotingMembers, features: Float32Array, rows: number): Float32Array {
  const mixture = new Float32Array(rows * classes);
  for (const { model, weight } of voters) {
    if ('trees' in model) addProbabilities(model, features, weight, mixture, classes);
    else addLogistic(model, features, weight, mixture);
  }
  if (distance) {
    for (const [member, own] of distancePredictions(distance, features).entries())
      addWeighted(mixture, own, distance.weights[member]);
  }
  return voters.length > 0 || distance ? mixture : mixture.fill(1 / classes);
}

export const voteTask = testTask('boost-vote', (votingMembers: VotingMembers, rows, predictions) => {
  const most = Math.min(rows.count, pieceRows(rows.width));
  const piece = new Float32Array(most * rows.width);
  for (let first = 0; first < rows.count; first += most) {
    const count = Math.min(most, rows.count - first);
    rows.read(piece, first, count);
    predictions.add(count, vote(votingMembers, count === most ? piece : piece.subarray(0, count * rows.width), count));
  }
  return null;
});
