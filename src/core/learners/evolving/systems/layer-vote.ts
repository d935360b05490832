import { argmax, sum } from '../../../support/arrays.js';
import { MIN_WEIGHT } from './pclass-ensemble.js';

/** Raw outputs are added with this factor. That orders tied classes, and is too little to overturn a vote. */
const TIE_BREAK = 1e-3;

/** A layer's weight in DEVFNN's vote. */
export interface LayerWeight {
  /** Its voting weight (chi); 0 once it is retired. */
  weight: number;
  /** What a mistake multiplies the weight by (rho). It rises with right answers and falls with wrong ones. */
  trust: number;
}

export const NEW_LAYER_WEIGHT: LayerWeight = { weight: 1, trust: 0.5 };

/**
 * Rewards or penalises each voter for its answers in turn. `mistakes` has one array per voter, with an entry per row.
 * With `disputedOnly`, rows that all voters got right, or all wrong, are skipped.
 */
export function updateVoters(
  voters: readonly LayerWeight[],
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
        ? Math.max(voter.weight * voter.trust, MIN_WEIGHT)
        : Math.min(voter.weight * (1 + voter.trust), 1);
    });
  }
}

/** Each voter gives its normalised weight to the class that it predicts. */
export function vote(voters: readonly LayerWeight[], outputs: readonly Float32Array[], classes: number): Float32Array {
  const total = sum(voters.map(({ weight }) => weight));
  const scores = new Float32Array(outputs[0].length);
  voters.forEach(({ weight }, voter) => {
    const [own, share] = [outputs[voter], weight / total];
    for (let start = 0; start < scores.length; start += classes) scores[start + argmax(own, start, classes)] += share;
    for (let at = 0; at < scores.length; at++) scores[at] += TIE_BREAK * share * own[at];
  });
  return scores;
}
