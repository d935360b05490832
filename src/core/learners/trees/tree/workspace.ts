import { Nodes } from '../../../../kernels/trees/nodes.js';
import { RowPiece, WHOLE_VOTE } from '../../../../kernels/trees/rows.js';
import { type TreeShape, treeShape } from '../../../../kernels/trees/shape.js';
import { categoryCounts, type Schema } from '../../../schema.js';
import { UserError } from '../../../support/errors.js';
import type { TreeOptions } from '../options.js';

/** The kernels address 2 GB, which must also hold their buffers. */
export const MOST_MEGABYTES = 1800;

/** How trees grow and predict. */
export interface GrowthOptions extends Omit<TreeOptions, 'megabytes'> {
  rankAllClasses?: boolean;
}

/** A tree, and its share of the vote from 0 to 1. */
export interface Voter {
  readonly root: number;
  readonly voteShare: number;
}

export function shapeFor(schema: Schema, subsetSize = schema.features.length): TreeShape {
  return treeShape(categoryCounts(schema), schema.classes.length, subsetSize);
}

export function bytesPerLeaf({ nodeBytes, statisticsBytes }: TreeShape): number {
  return nodeBytes + statisticsBytes;
}

/** The memory of `trees` trees under a limit. Each may always have one leaf. */
export function bytesNeeded(shape: TreeShape, trees: number, megabytes: number): number {
  return Math.max(trees * bytesPerLeaf(shape), megabytes * 2 ** 20);
}

export function refuseIfTooLarge(shape: TreeShape, trees: number): void {
  const megabytes = Math.ceil(bytesNeeded(shape, trees, 0) / 2 ** 20);
  if (megabytes <= MOST_MEGABYTES) return;
  throw new UserError(
    `With ${shape.categories.length} features and ${shape.classes} classes, the first leaves alone would need ${megabytes} MB. The limit is ${MOST_MEGABYTES} MB.`,
    trees > 1 ? 'fewer features, or --set members=N with a smaller N' : 'fewer features',
  );
}

/** The kernel memory that some trees share, with the piece of rows that they are working on. */
export class Workspace {
  readonly nodes: Nodes;
  readonly piece: RowPiece;

  constructor(
    readonly shape: TreeShape,
    readonly options: GrowthOptions,
  ) {
    this.nodes = new Nodes(shape, options.leafPrediction, options.splitPoints, options.rankAllClasses);
    this.piece = new RowPiece(this.nodes);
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

/** Adds up sets of votes, and scales each row to sum to 1. A row without votes gets equal scores. */
export function scoresOf(parts: Int32Array[], classes: number): Float32Array {
  const votes = parts[0];
  for (let part = 1; part < parts.length; part++) {
    for (let at = 0; at < votes.length; at++) votes[at] += parts[part][at];
  }
  const scores = new Float32Array(votes.length);
  for (let first = 0; first < votes.length; first += classes) {
    let total = 0;
    for (let at = first; at < first + classes; at++) total += votes[at];
    const none = +(total === 0);
    const scale = 1 / (total + none * classes);
    for (let at = first; at < first + classes; at++) scores[at] = (votes[at] + none) * scale;
  }
  return scores;
}
