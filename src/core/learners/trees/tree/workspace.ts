import { Nodes } from '../../../../kernels/trees/nodes.js';
import { RowPiece, WHOLE_VOTE } from '../../../../kernels/trees/rows.js';
import { type TreeShape, treeShape } from '../../../../kernels/trees/shape.js';
import type { Feature, Schema } from '../../../schema.js';
import { UserError } from '../../../support/errors.js';
import type { TreeOptions } from '../options.js';

/** The kernels address 2 GB, which must also hold their buffers. */
export const MOST_MEGABYTES = 1800;

/** How trees split and predict. */
export interface SplitOptions extends Omit<TreeOptions, 'megabytes'> {
  rankAllClasses?: boolean;
}

/** A tree, and its share of the vote from 0 to 1. */
export interface Voter {
  readonly root: number;
  readonly voteShare: number;
}

/** How many classes and categories a learner's trees have room for. A snapshot keeps it. */
export type Room = Pick<TreeShape, 'classes' | 'categories'>;

/** Up to these counts there is no spare room. It costs memory in every leaf, and for classes also time. */
const MOST_EXACT = { classes: 32, categories: 4 };

/** A nominal feature has room for two categories at least, which tells it from a numeric one. */
function roomNeeded({ features, classes }: Schema): Room {
  const categories = Int32Array.from(features, (each) =>
    each.kind === 'nominal' ? Math.max(2, each.categories.length) : 0,
  );
  return { classes: classes.length, categories };
}

export function shapeFor(schema: Schema, subsetSize = schema.features.length): TreeShape {
  return shapeWith(roomNeeded(schema), subsetSize);
}

export function shapeWith({ categories, classes }: Room, subsetSize = categories.length): TreeShape {
  return treeShape(categories, classes, subsetSize);
}

export function roomOf({ classes, categories }: TreeShape): Room {
  return { classes, categories };
}

/**
 * The shape for a schema that has grown, or undefined if the present one has room for it. The trees must be rebuilt for
 * a new shape, so every count that is near its room gets half as much again.
 */
export function widerShape(shape: TreeShape, schema: Schema): TreeShape | undefined {
  const fits = (each: Feature, at: number): boolean =>
    each.kind !== 'nominal' || each.categories.length <= shape.categories[at];
  if (schema.classes.length <= shape.classes && schema.features.every(fits)) return undefined;
  const widen = (count: number, room: number, mostExact: number): number =>
    Math.max(room, count > mostExact && count > 0.8 * room ? Math.ceil(1.5 * count) : count);
  const needed = roomNeeded(schema);
  const categories = needed.categories.map((count, at) => widen(count, shape.categories[at], MOST_EXACT.categories));
  return treeShape(categories, widen(needed.classes, shape.classes, MOST_EXACT.classes), shape.subsetSize);
}

export function bytesPerLeaf({ nodeBytes, statisticsBytes }: TreeShape): number {
  return nodeBytes + statisticsBytes;
}

/** The memory of `trees` trees under a limit. Each may always have one leaf. */
export function bytesNeeded(shape: TreeShape, trees: number, megabytes: number): number {
  return Math.max(trees * bytesPerLeaf(shape), megabytes * 2 ** 20);
}

/** Returns the shape, unless even the first leaves of that many trees would not fit. */
export function refuseIfTooLarge(shape: TreeShape, trees: number): TreeShape {
  const megabytes = Math.ceil(bytesNeeded(shape, trees, 0) / 2 ** 20);
  if (megabytes <= MOST_MEGABYTES) return shape;
  throw new UserError(
    `With ${shape.categories.length} features and their categories and classes, the first leaves alone would need ${megabytes} MB. The limit is ${MOST_MEGABYTES} MB.`,
    trees > 1 ? 'fewer features, or --set members=N with a smaller N' : 'fewer features',
  );
}

/** The kernel memory that some trees share, with the piece of rows that they are working on. */
export class Workspace {
  readonly nodes: Nodes;
  readonly piece: RowPiece;

  constructor(
    readonly shape: TreeShape,
    readonly options: SplitOptions,
  ) {
    this.nodes = new Nodes(shape, options.leafPrediction, options.splitPoints, options.rankAllClasses);
    this.piece = new RowPiece(this.nodes);
  }

  /** An empty workspace for the same trees in a wider shape. It takes their memory at once, which is much quicker. */
  widened(shape: TreeShape): Workspace {
    const wider = new Workspace(shape, this.options);
    wider.nodes.reserve(this.nodes.used - wider.nodes.used);
    return wider;
  }

  /** Rows x classes sums of the voters' probabilities, as whole numbers. */
  votes(voters: readonly Voter[], features: Float32Array, rows: number): Int32Array {
    const { piece } = this;
    const votes = new Int32Array(rows * this.shape.classes);
    for (let start = 0; start < rows; start += piece.capacity) {
      const count = Math.min(piece.capacity, rows - start);
      piece.load(features, start, count);
      this.voteOnPiece(voters, count, votes, start);
    }
    return votes;
  }

  /** Writes the votes on the first `count` rows of the piece to `votes`, from its row `start` on. */
  voteOnPiece(voters: readonly Voter[], count: number, votes: Int32Array, start: number): void {
    const { piece } = this;
    piece.clearVotes(count);
    for (const { root, voteShare } of voters) piece.addVotes(root, 0, count, voteShare * WHOLE_VOTE);
    piece.readVotes(votes, start, count);
  }

  /** Loads the rows piece by piece, and calls `learn` with the size of each piece and the number of rows before it. */
  eachPiece(
    features: Float32Array,
    labels: Uint16Array | undefined,
    learn: (count: number, start: number) => void,
  ): void {
    const { piece } = this;
    const rows = features.length / this.shape.categories.length;
    for (let start = 0; start < rows; start += piece.capacity) {
      const count = Math.min(piece.capacity, rows - start);
      piece.load(features, start, count, labels);
      learn(count, start);
    }
  }
}

/** Adds up sets of votes, drops the spare classes, and scales each row to sum to 1. A row without votes gets equal scores. */
export function scoresOf(parts: Int32Array[], rows: number, classes: number): Float32Array {
  const votes = parts[0];
  for (let part = 1; part < parts.length; part++) {
    for (let at = 0; at < votes.length; at++) votes[at] += parts[part][at];
  }
  const stride = (votes.length / rows) | 0;
  const scores = new Float32Array(rows * classes);
  for (let first = 0, to = 0; first < votes.length; first += stride) {
    let total = 0;
    for (let at = first; at < first + classes; at++) total += votes[at];
    const none = +(total === 0);
    const scale = 1 / (total + none * classes);
    for (let at = first; at < first + classes; at++) scores[to++] = (votes[at] + none) * scale;
  }
  return scores;
}
