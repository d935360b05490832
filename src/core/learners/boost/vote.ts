import { addProbabilities, type Forest } from '../../../kernels/boosting/index.js';
import { sum } from '../../support/arrays.js';
import type { Task } from '../../task.js';
import { addLogistic, type Logistic } from './logistic.js';

/** A member with less weight is not worth the time that asking it takes. */
const VOTING_WEIGHT = 0.04;

export interface Voter {
  model: Forest | Logistic;
  weight: number;
}

/** The models that are asked, with weights that sum to 1. */
export interface Panel {
  classes: number;
  voters: Voter[];
}

export function panelOf(members: Voter[], classes: number): Panel {
  const voters = members.filter(({ weight }) => weight >= VOTING_WEIGHT);
  const total = sum(voters.map(({ weight }) => weight));
  return { classes, voters: voters.map(({ model, weight }) => ({ model, weight: weight / total })) };
}

/** Rows x classes: the weighted mean of the voters' probabilities, or equal ones while there are no voters. */
export function vote({ classes, voters }: Panel, features: Float32Array, rows: number): Float32Array {
  const mixture = new Float32Array(rows * classes);
  for (const { model, weight } of voters) {
    if ('trees' in model) addProbabilities(model, features, weight, mixture);
    else addLogistic(model, features, weight, mixture);
  }
  return voters.length > 0 ? mixture : mixture.fill(1 / classes);
}

export const voteTask: Task<Panel, Float32Array> = {
  name: 'boost-vote',
  run: (panel, features, { rows }) => vote(panel, features, rows),
};
