import type { Batch, Revealed } from '../../learner.js';
import { argmax, concatenate, indices } from '../../support/arrays.js';
import type { Random } from '../../support/random.js';
import { emptySet, type Layout, type TrainingSet, withRows } from './c45/training-set.js';
import { type Tree, type TreeOptions, trainTree } from './c45/tree.js';
import { type Opinion, opinionOf } from './opinion.js';

export const NO_ROWS: Revealed = { rows: new Uint32Array(0), labels: new Uint16Array(0) };

export function join(first: Revealed, second: Revealed): Revealed {
  return { rows: concatenate([first.rows, second.rows]), labels: concatenate([first.labels, second.labels]) };
}

/** The rows of a chunk that have a label so far, and the tree made from them. It never changes, so a rollback is free. */
export interface Draft {
  /** L in the paper, in the order of `set`. */
  labelled: Revealed;
  /** Those of them whose label is the learner's own guess. */
  guessed: Revealed;
  set: TrainingSet;
  /** C_n in the paper. */
  newest: Opinion;
}

/** One batch while it is being learned: S_n in the paper. */
export class Chunk {
  readonly rows: number;
  readonly features: Float32Array;
  /** The trees of earlier chunks that stay in the ensemble. */
  readonly elders: Opinion[];
  /** All rows in random order. Rows of one leaf have one score, and this order decides among them. */
  readonly shuffled: Uint32Array;

  constructor(
    batch: Batch,
    elders: Tree[],
    random: Random,
    readonly layout: Layout,
    readonly treeOptions: TreeOptions,
  ) {
    this.rows = batch.rows;
    this.features = batch.features();
    this.elders = elders.map((tree) => opinionOf(tree, this.features, this.rows));
    this.shuffled = random.shuffle(indices(this.rows));
  }

  /** The first tree, from at least one bought label. */
  start(bought: Revealed): Draft {
    return this.retrain({ labelled: NO_ROWS, guessed: NO_ROWS, set: emptySet(this.layout) }, bought);
  }

  /** A new tree, trained from nothing on the draft's rows and some more. */
  retrain(draft: Omit<Draft, 'newest'>, more: Revealed): Draft {
    const set = withRows(draft.set, this.features, more.rows, more.labels);
    const newest = opinionOf(trainTree(set, this.treeOptions), this.features, this.rows);
    return { labelled: join(draft.labelled, more), guessed: draft.guessed, set, newest };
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

/** The places of the `count` largest scores, ascending. The earlier place wins a tie. */
export function placesOfLargest(scores: Float64Array, count: number): Uint32Array {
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
