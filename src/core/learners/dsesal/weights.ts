import type { Revealed } from '../../learner.js';
import { gatherRows, indices } from '../../support/arrays.js';
import { withoutRows } from './c45/training-set.js';
import { trainTree } from './c45/tree.js';
import type { BatchRows, ChunkTraining } from './chunk.js';
import {
  countAgreeing,
  predictChunk,
  type TreePredictions,
  totalLoss,
  type WeightedTrees,
  weightedTrees,
} from './voting.js';

const SMALLEST_VARIANCE = 1e-6;
const FOLDS = 5;
/** Cross-validation stops early once its folds have tested this many rows. */
const ENOUGH_HELD_OUT = 1000;

/** Step 6. */
export function byAccuracy(members: TreePredictions[], labelled: Revealed): WeightedTrees {
  return weightedTrees(
    members,
    members.map((member) => countAgreeing(member, labelled)),
  );
}

/** Equation (13), which comes to weights in proportion to 1 / variance. */
export function byVariance(members: TreePredictions[], labelled: Revealed): WeightedTrees {
  const variances = members.map((member) => totalLoss(member, labelled) / labelled.rows.length);
  return weightedTrees(
    members,
    variances.map((variance) => 1 / Math.max(variance, SMALLEST_VARIANCE)),
  );
}

/**
 * Equation (13), made fair to the earlier trees: only bought labels count, and the new tree is judged by cross-validation.
 * On its own training rows it would look flawless and take all the weight. Every loss counts as at least 1.
 */
export function byValidatedVariance(chunk: BatchRows, training: ChunkTraining): WeightedTrees {
  const { labelled } = training;
  const isPseudoLabelled = chunk.marks(training.pseudoLabelled.rows);
  const places = [...labelled.rows.keys()].filter((place) => !isPseudoLabelled[labelled.rows[place]]);
  const bought = pick(labelled, places);
  const losses = [
    ...chunk.earlierTrees.map((earlier) => totalLoss(earlier, bought)),
    crossValidatedLoss(chunk, training, places),
  ];
  return weightedTrees(
    [...chunk.earlierTrees, training.newest],
    losses.map((loss) => 1 / Math.max(loss, 1)),
  );
}

function pick({ rows, labels }: Revealed, places: number[]): Revealed {
  return {
    rows: new Uint32Array(places.map((place) => rows[place])),
    labels: new Uint16Array(places.map((place) => labels[place])),
  };
}

/** A single row cannot be held out, so its loss counts as 1. */
function crossValidatedLoss(chunk: BatchRows, { set, labelled }: ChunkTraining, places: number[]): number {
  if (places.length === 1) return 1;
  let loss = 0;
  let judged = 0;
  for (let fold = 0; fold < Math.min(FOLDS, places.length) && judged < ENOUGH_HELD_OUT; fold++) {
    const heldOut = places.filter((_, at) => at % FOLDS === fold);
    const { rows, labels } = pick(labelled, heldOut);
    const tree = trainTree(withoutRows(set, heldOut), chunk.treeOptions);
    const opinion = predictChunk(tree, gatherRows(chunk.features, chunk.layout.categories.length, rows), rows.length);
    loss += totalLoss(opinion, { rows: indices(rows.length), labels });
    judged += rows.length;
  }
  return loss * (places.length / judged);
}
