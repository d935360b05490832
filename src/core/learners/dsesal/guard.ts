import type { LabelOracle, Revealed } from '../../learner.js';
import { type BatchRows, type ChunkTraining, NO_ROWS } from './chunk.js';
import { countTrue } from './hidden-labels.js';
import type { DsesalOptions } from './options.js';
import { countAgreeing, predictedLabels, type TreePredictions, vote } from './voting.js';
import { byAccuracy } from './weights.js';

/** The validation that decides whether a round of self-training is kept. */
export interface Guard {
  /** How many of a fixed set of rows the tree gets right. Whole counts keep rounding out of the comparisons. */
  score(tree: TreePredictions): number;
  /** Labels that were bought for the check, and that no tree has learned yet. */
  heldOut: Revealed;
}

const UNGUARDED: Guard = { score: () => 0, heldOut: NO_ROWS };

function validateOn(reference: Revealed, heldOut = NO_ROWS): Guard {
  return { score: (tree) => countAgreeing(tree, reference), heldOut };
}

/** `seeded` has learned the seed rows and nothing else. */
export function createGuard(
  kind: DsesalOptions['guard'],
  chunk: BatchRows,
  seeded: ChunkTraining,
  oracle: LabelOracle,
): Guard {
  const seed = seeded.labelled;
  const others = (): Uint32Array => chunk.except(chunk.shuffled, seed.rows);
  switch (kind) {
    case 'none':
      return UNGUARDED;
    case 'seed':
      return validateOn(seed);
    case 'holdout': {
      const heldOut = oracle.draw(Math.min(seed.rows.length, oracle.remaining));
      return heldOut.rows.length > 0 ? validateOn(heldOut, heldOut) : validateOn(seed);
    }
    case 'agreement': {
      if (chunk.earlierTrees.length === 0) return UNGUARDED;
      const rows = others();
      return validateOn({ rows, labels: vote(byAccuracy(chunk.earlierTrees, seed), rows).labels.slice() });
    }
    case 'oracle': {
      const rows = others();
      return { score: (tree) => countTrue(oracle, { rows, labels: predictedLabels(tree, rows) }), heldOut: NO_ROWS };
    }
  }
}

/** Step 5.10: whether the latest round made the tree worse. `scores[0]` is from before self-training. See equation (14). */
export function hasFallen(scores: readonly number[]): boolean {
  if (scores.length < 3) return false;
  const tolerance = Math.abs(scores[0] - scores[1]);
  const [beforeLast, last, latest] = scores.slice(-3);
  return latest < last - tolerance || latest < beforeLast - tolerance / 2;
}
