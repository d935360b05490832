import type { Revealed } from '../../learner.js';
import { gatherRows, indices } from '../../support/arrays.js';
import { withoutRows } from './c45/training-set.js';
import { trainTree } from './c45/tree.js';
import type { Chunk, Draft } from './chunk.js';
import { type Committee, committee, countAgreeing, type Opinion, opinionOf, totalLoss } from './opinion.js';

const SMALLEST_VARIANCE = 1e-6;
const FOLDS = 5;
/** Once the folds so far have judged this many rows, the others would add only time. */
const ENOUGH_HELD_OUT = 1000;

/** Step 6. */
export function byAccuracy(members: Opinion[], labelled: Revealed): Committee {
  return committee(
    members,
    members.map((member) => countAgreeing(member, labelled)),
  );
}

/** Equation (13), which comes to weights in proportion to 1 / variance. */
export function byVariance(members: Opinion[], labelled: Revealed): Committee {
  const variances = members.map((member) => totalLoss(member, labelled) / labelled.rows.length);
  return committee(
    members,
    variances.map((variance) => 1 / Math.max(variance, SMALLEST_VARIANCE)),
  );
}

/**
 * Equation (13) on equal terms: only bought labels count, and the new tree is judged by cross-validation.
 * On its own training rows it would look flawless and take all the weight. No tree is credited with less than one miss.
 */
export function byValidatedVariance(chunk: Chunk, draft: Draft): Committee {
  const { labelled } = draft;
  const isGuessed = chunk.marks(draft.guessed.rows);
  const places = [...labelled.rows.keys()].filter((place) => !isGuessed[labelled.rows[place]]);
  const bought = pick(labelled, places);
  const losses = [...chunk.elders.map((elder) => totalLoss(elder, bought)), crossValidatedLoss(chunk, draft, places)];
  return committee(
    [...chunk.elders, draft.newest],
    losses.map((loss) => 1 / Math.max(loss, 1)),
  );
}

function pick({ rows, labels }: Revealed, places: number[]): Revealed {
  return {
    rows: new Uint32Array(places.map((place) => rows[place])),
    labels: new Uint16Array(places.map((place) => labels[place])),
  };
}

/** A single row cannot be held out, and counts as one miss. */
function crossValidatedLoss(chunk: Chunk, { set, labelled }: Draft, places: number[]): number {
  if (places.length === 1) return 1;
  let loss = 0;
  let judged = 0;
  for (let fold = 0; fold < Math.min(FOLDS, places.length) && judged < ENOUGH_HELD_OUT; fold++) {
    const heldOut = places.filter((_, at) => at % FOLDS === fold);
    const { rows, labels } = pick(labelled, heldOut);
    const tree = trainTree(withoutRows(set, heldOut), chunk.treeOptions);
    const opinion = opinionOf(tree, gatherRows(chunk.features, chunk.layout.categories.length, rows), rows.length);
    loss += totalLoss(opinion, { rows: indices(rows.length), labels });
    judged += rows.length;
  }
  return loss * (places.length / judged);
}
