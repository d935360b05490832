import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import { newRegression, type Regression } from '../../../kernels/linear/least-squares.js';
import type { MonitorState } from '../../../kernels/wescatternet/structure-monitor.js';
import type { Options } from './options.js';
import { newMonitor } from './training/monitor.js';

/** What every step needs to know besides the rules. Plain data. A new object whenever the scaling has changed. */
export interface ModelSettings {
  encoding: Encoding;
  classes: number;
  options: Options;
}

/** What a rule has seen. Pseudo-labelled rows count in none of it. */
export interface RuleHistory {
  /** Rows on which it fired most, and the part of them since the last fusion. */
  support: number;
  gained: number;
  /** Rows since its birth, and its firing strength summed over them. */
  age: number;
  firing: number;
}

/** One hyperplane per class, which is both the rule's premise and its consequent. */
export interface Rule extends Regression, RuleHistory {}

/** A base learner. Plain data, never changed in place. */
export interface BaseLearner {
  rules: Rule[];
  monitor: MonitorState;
}

/** A base learner in the ensemble. */
export interface VotingLearner extends BaseLearner {
  /** From how well it covers the rows (4 to 6). The members' weights sum to 1. */
  votingWeight: number;
  /** How many more mistakes it has made on bought labels than the best member, up to the `audit` option. */
  lag: number;
}

export function weightsOfRules(rules: readonly Rule[]): Float64Array[] {
  return rules.map(({ weights }) => weights);
}

/** Equation 15. */
export function newRule(inputs: number, classes: number, { k3, omega }: Options): Rule {
  return { ...newRegression(inputs, classes, k3, omega), support: 1, gained: 1, age: 0, firing: 0 };
}

export function newVotingLearner(inputs: number, classes: number, options: Options): VotingLearner {
  return { rules: [newRule(inputs, classes, options)], monitor: newMonitor(inputs), votingWeight: 1, lag: 0 };
}
