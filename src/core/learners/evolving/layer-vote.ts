import { argmax, sum } from '../../support/arrays.js';
import { LEAST_WEIGHT } from './ensemble.js';

/** Outputs count this much beside votes: enough to order tied classes, too little to overturn a vote. */
const TIE_BREAK = 1e-3;

/** The standing of a layer in DEVFNN's vote. */
export interface Voter {
  /** Its voting weight (chi); 0 once it is retired. */
  weight: number;
  /** What a mistake multiplies the weight by (rho). It rises with right answers and falls with wrong ones. */
  trust: number;
}

export const FRESH_VOTER: Voter = { weight: 1, trust: 0.5 };

/**
 * Rewards or penalises each voter for its answers in turn. `mistakes` has each voter's, by row.
 * With `disputedOnly`, rows that all voters got right, or all wrong, are passed over.
 */
export function judgeVoters(
  voters: readonly Voter[],
  mistakes: readonly Float32Array[],
  step: number,
  disputedOnly: boolean,
): void {
  for (let row = 0; row < mistakes[0].length; row++) {
    if (disputedOnly && mistakes.every((own) => own[row] === mistakes[0][row])) continue;
    voters.forEach((voter, at) => {
      const wrong = mistakes[at][row] === 1;
      voter.trust = wrong ? Math.max(voter.trust - step, step) : Math.min(voter.trust + step, 1);
      voter.weight = wrong
        ? Math.max(voter.weight * voter.trust, LEAST_WEIGHT)
        : Math.min(voter.weight * (1 + voter.trust), 1);
    });
  }
}

/** Each voter gives its share of the weight to its own top class. */
export function vote(voters: readonly Voter[], outputs: readonly Float32Array[], classes: number): Float32Array {
  const total = sum(voters.map(({ weight }) => weight));
  const scores = new Float32Array(outputs[0].length);
  voters.forEach(({ weight }, voter) => {
    const [own, share] = [outputs[voter], weight / total];
    for (let start = 0; start < scores.length; start += classes) scores[start + argmax(own, start, classes)] += share;
    for (let at = 0; at < scores.length; at++) scores[at] += TIE_BREAK * share * own[at];
  });
  return scores;
}
