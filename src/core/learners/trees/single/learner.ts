import type { Diagnostics, LabelOracle } from '../../../learner.js';
import type { Schema } from '../../../schema.js';
import { pack, type Snapshot, unpack } from '../../../support/snapshot.js';
import type { PartitionedBatch, PartitionedLearner } from '../../../task.js';
import { memoryNotices } from '../options.js';
import { BatchReader } from '../tree/batch-reader.js';
import { TREES_VERSION, type Tree, type TreeState } from '../tree/tree.js';
import {
  type Room,
  refuseIfTooLarge,
  roomOf,
  type SplitOptions,
  scoresOf,
  shapeFor,
  shapeWith,
  Workspace,
  widerShape,
} from '../tree/workspace.js';

/** A tree that is a whole learner. Its snapshot is its `state()`. */
export interface SingleTree extends Tree {
  /** Learns the first `count` rows of the piece, and adds what happened to `events`. */
  learnPiece(count: number, events: Record<string, number>): void;
}

/** One tree over all features. */
export class SingleTreeLearner<State extends TreeState> implements PartitionedLearner {
  protected classes: number;
  protected workspace: Workspace;
  protected tree: SingleTree;
  private readonly reader: BatchReader;

  /** `createTree` makes a new tree, or one that continues from a state. */
  constructor(
    schema: Schema,
    options: SplitOptions,
    snapshot: Snapshot | undefined,
    private readonly createTree: (workspace: Workspace, state?: State) => SingleTree,
  ) {
    this.classes = schema.classes.length;
    const state = snapshot && unpack<State & { room: Room }>(TREES_VERSION, snapshot);
    this.workspace = new Workspace(refuseIfTooLarge(state ? shapeWith(state.room) : shapeFor(schema), 1), options);
    this.tree = createTree(this.workspace, state);
    this.reader = new BatchReader(schema.features.length);
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    const votes = this.workspace.votes([this.tree], this.reader.features(batch), batch.rows);
    return scoresOf([votes], batch.rows, this.classes);
  }

  learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics {
    const { tree } = this;
    const { features, labels } = this.reader.labelled(batch, oracle);
    const events: Record<string, number> = {};
    this.workspace.eachPiece(features, labels, (count) => tree.learnPiece(count, events));
    return { rules: tree.reachedLeaves, events, notices: memoryNotices(tree.isFull) };
  }

  grow(schema: Schema): void {
    this.classes = schema.classes.length;
    const shape = widerShape(this.workspace.shape, schema);
    if (!shape) return;
    this.workspace = this.workspace.widened(refuseIfTooLarge(shape, 1));
    this.tree.pruneFor(shape);
    this.tree = this.createTree(this.workspace, this.tree.state() as State);
  }

  async snapshot(): Promise<Snapshot> {
    return pack(TREES_VERSION, { ...this.tree.state(), room: roomOf(this.workspace.shape) });
  }
}
