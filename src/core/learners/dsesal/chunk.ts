import type { Batch, Revealed } from '../../learner.js';
import { argmax, concatenate, indices } from '../../support/arrays.js';
import type { Random } from '../../support/random.js';
import { emptySet, type FeatureLayout, type TrainingSet, withRows } from './c45/training-set.js';
import { type C45Options, type C45Tree, trainTree } from './c45/tree.js';
import { predictChunk, type TreePredictions } from './voting.js';

export const NO_ROWS: Revealed = { rows: new Uint32Array(0), labels: new Uint16Array(0) };

export function join(first: Revealed, second: Revealed): Revealed {
  return { rows: concatenate([first.rows, second.rows]), labels: concatenate([first.labels, second.labels]) };
}

/** The rows of a batch that have a label so far, and the tree trained on them. It is immutable, so a rollback is free. */
export interface ChunkTraining {
  /** L in the paper, in the order of `set`. */
  labelled: Revealed;
  /** The labelled rows whose label is a pseudo-label. */
  pseudoLabelled: Revealed;
  set: TrainingSet;
  /** C_n in the paper. */
  newest: TreePredictions;
}

/** One batch while it is being learned: S_n in the paper. */
export class BatchRows {
  readonly rows: number;
  readonly features: Float32Array;
  /** The trees of earlier chunks that stay in the ensemble. */
  readonly earlierTrees: TreePredictions[];
  /** All rows in random order. All rows in a leaf have the same score, and this order breaks their ties. */
  readonly shuffled: Uint32Array;

  constructor(
    batch: Batch,
    earlierTrees: C45Tree[],
    random: Random,
    readonly layout: FeatureLayout,
    readonly treeOptions: C45Options,
  ) {
    this.rows = batch.rows;
    this.features = batch.features();
    this.earlierTrees = earlierTrees.map((tree) => predictChunk(tree, this.features, this.rows));
    this.shuffled = random.shuffle(indices(this.rows));
  }

  /** The first tree, from at least one bought label. */
  start(bought: Revealed): ChunkTraining {
    return this.retrain({ labelled: NO_ROWS, pseudoLabelled: NO_ROWS, set: emptySet(this.layout) }, bought);
  }

  /** A new tree, trained from scratch on the rows of `training` and on `more`. */
  retrain(training: Omit<ChunkTraining, 'newest'>, more: Revealed): ChunkTraining {
    const set = withRows(training.set, this.features, more.rows, more.labels);
    const newest = predictChunk(trainTree(set, this.treeOptions), this.features, this.rows);
    return { labelled: join(training.labelled, more), pseudoLabelled: training.pseudoLabelled, set, newest };
  }

  /** A 1 for each row of the chunk that is among `rows`. */
  marks(rows: Uint32Array): Uint8Array {
    const marks = new Uint8Array(this.rows);
    for (let at = 0; at < rows.length; at++) marks[rows[at]] = 1;
    return marks;
  }

  /** The rows of `pool` that are not among `taken`, in their order. */
  except(pool: Uint32Array, taken: Uint32Array): Uint32Array {
    const isTaken = this.marks(taken);
    const rest = new Uint32Array(pool.length);
    let count = 0;
    for (let at = 0; at < pool.length; at++) if (!isTaken[pool[at]]) rest[count++] = pool[at];
    return rest.subarray(0, count);
  }
}

/** The indices of the `count` largest scores, ascending. The lower index wins a tie. */
export function indicesOfLargest(scores: Float64Array, count: number): Uint32Array {
  if (count === 1) return Uint32Array.of(argmax(scores));
  const ascending = scores.slice().sort().subarray(-count);
  const bar = ascending[0];
  let ties = ascending.lastIndexOf(bar) + 1;
  const places = new Uint32Array(count);
  for (let at = 0, found = 0; found < count; at++) {
    if (scores[at] > bar || (scores[at] === bar && ties-- > 0)) places[found++] = at;
  }
  return places;
}
