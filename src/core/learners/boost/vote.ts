import type { Forest } from '../../../kernels/boosting/forest.js';
import { predictForest } from '../../../kernels/boosting/predict.js';
import { type DistanceModel, predictMembers } from '../../../kernels/distances/members.js';
import { pieceRows, testTask } from '../../passes.js';
import { sum } from '../../support/arrays.js';
import { type Logistic, predictLogistic } from './logistic.js';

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
  const distanceWeight = distance ? sum(distance.weights) : 0;
  const asksDistance = distanceWeight >= DISTANCE_VOTING_WEIGHT;
  const share = asksDistance ? 1 - distanceWeight : 1;
  let total = 0;
  for (const { weight } of members) if (weight >= VOTING_WEIGHT) total += weight;
  const voters: Voter[] = [];
  for (const { model, weight } of members)
    if (weight >= VOTING_WEIGHT) voters.push({ model, weight: (weight / total) * share });
  return { classes, voters, distance: asksDistance ? distance : undefined };
}

/** Adds `weight` times one member's probabilities to a mixture. */
function addWeighted(mixture: Float32Array, probabilities: Float32Array, weight: number): void {
  for (let at = 0; at < mixture.length; at++) mixture[at] += weight * probabilities[at];
}

/** The members' probabilities for some rows, as rows x classes. Each member is asked once, so it must not learn meanwhile. */
export class Ballots {
  private readonly ofModel = new Map<Voter['model'], Float32Array>();
  private ofDistance?: Float32Array[];

  constructor(
    private readonly features: Float32Array,
    private readonly rows: number,
    private readonly classes: number,
  ) {}

  of(model: Voter['model']): Float32Array {
    const { features, rows, classes } = this;
    let own = this.ofModel.get(model);
    if (own) return own;
    own = new Float32Array(rows * classes);
    if ('trees' in model) predictForest(model, features, own, classes);
    else predictLogistic(model, features, own);
    this.ofModel.set(model, own);
    return own;
  }

  /** As they were learned, without class weights. */
  ofPlainDistanceMembers(model: DistanceModel): Float32Array[] {
    this.ofDistance ??= predictMembers(model, this.features).probabilities;
    return this.ofDistance;
  }

  ofDistanceMembers({ model, classWeights }: DistanceVoters): Float32Array[] {
    const plain = this.ofPlainDistanceMembers(model);
    return classWeights ? plain.map((own) => weighClasses(own.slice(), classWeights)) : plain;
  }

  /** The weighted mean of the members' probabilities, or equal ones while there are no members. */
  vote({ voters, distance }: Pick<VotingMembers, 'voters' | 'distance'>): Float32Array {
    const mixture = new Float32Array(this.rows * this.classes);
    for (const { model, weight } of voters) addWeighted(mixture, this.of(model), weight);
    if (distance) {
      const own = this.ofDistanceMembers(distance);
      for (let member = 0; member < own.length; member++) addWeighted(mixture, own[member], distance.weights[member]);
    }
    return voters.length > 0 || distance ? mixture : mixture.fill(1 / this.classes);
  }
}

/** Puts class weights into probabilities, in place, by Bayes' rule. */
function weighClasses(probabilities: Float32Array, classWeights: Float32Array): Float32Array {
  const classes = classWeights.length;
  for (let first = 0; first < probabilities.length; first += classes) {
    let total = 0;
    for (let label = 0; label < classes; label++) total += probabilities[first + label] * classWeights[label];
    for (let label = 0; label < classes; label++) probabilities[first + label] *= classWeights[label] / total;
  }
  return probabilities;
}

export function vote(members: VotingMembers, features: Float32Array, rows: number): Float32Array {
  return new Ballots(features, rows, members.classes).vote(members);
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
