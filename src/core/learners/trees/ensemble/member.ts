import { LEARNED, RIGHT_BEFORE, WRONG_AFTER } from '../../../../kernels/trees/fields.js';
import { Random } from '../../../support/random.js';
import type { Detector } from '../../parts/detectors/detector.js';
import { Tree, type TreeState } from '../tree/tree.js';
import type { Voter, Workspace } from '../tree/workspace.js';
import { type EnsemblePlan, subsetSeed } from './plan.js';

/**
 * A tree learns a stretch of rows before its detector sees their errors. That is exact: after a drift the tree is thrown
 * away, so it does not matter that it has learned some later rows, and its successor learns those again.
 * A long stretch is quicker, but wastes more at a drift. So it is an eighth of the tree's age, within these bounds.
 */
const SHORTEST_STRETCH = 64;
const LONGEST_STRETCH = 1024;
/** The part of a member's memory that is kept for its background tree. */
const BACKGROUND_PART = 0.25;
/** The weight of a member that has not yet been right, as if it had an accuracy of 1%. */
const SMALLEST_ACCURACY = 0.01;

/** What the members on one worker share. */
export interface MemberContext {
  plan: EnsemblePlan;
  workspace: Workspace;
  weightTable: number;
  detector: Detector | undefined;
}

/** A member in a snapshot. */
export interface MemberState {
  tree: TreeState;
  background: TreeState | null;
  /** How many trees it has started after its first. */
  generation: number;
  /** Of the rows since its tree took over. */
  tested: number;
  right: number;
  detector: unknown;
}

export interface Alarms {
  warnings: number;
  drifts: number;
}

/** One tree of an ensemble, with its accuracy, its drift detector and the background tree that may replace it. */
export class EnsembleMember implements Voter {
  tree: Tree;
  background: Tree | undefined;
  right: number;
  private tested: number;
  private generation: number;
  private detectorState: unknown;
  private readonly weightKey: number;
  private readonly treeBytes: number;
  private readonly backgroundBytes: number;

  /** `start` is a stored state, or the subset seed of a first tree. */
  constructor(
    private readonly context: MemberContext,
    readonly index: number,
    start: MemberState | number,
  ) {
    const { plan, workspace, detector } = context;
    const bytes = (plan.megabytes * 2 ** 20) / plan.members;
    this.backgroundBytes = plan.drift && plan.drift.background !== 'none' ? BACKGROUND_PART * bytes : 0;
    this.treeBytes = bytes - this.backgroundBytes;
    this.weightKey = new Random(plan.seed, 'member weights', 0, index).bits();
    const state = typeof start === 'number' ? undefined : start;
    this.tree = state ? new Tree(workspace, this.treeBytes, state.tree) : this.newTree(this.treeBytes, start as number);
    this.background = state?.background ? new Tree(workspace, this.backgroundBytes, state.background) : undefined;
    this.generation = state?.generation ?? 0;
    this.tested = state?.tested ?? 0;
    this.right = state?.right ?? 0;
    this.detectorState = state?.detector ?? detector?.start() ?? null;
  }

  get root(): number {
    return this.tree.root;
  }

  get voteShare(): number {
    const { weightedVote, members } = this.context.plan;
    if (!weightedVote) return 1 / members;
    return (this.right > 0 ? this.right / this.tested : SMALLEST_ACCURACY) / members;
  }

  /** Tests and learns rows `from` to `to` of the piece. `labelsBefore` counts the stream's labels before the piece. */
  learn(from: number, to: number, labelsBefore: number, alarms: Alarms): void {
    const { workspace, weightTable } = this.context;
    for (let start = from; start < to; ) {
      const end = Math.min(
        to,
        start + Math.min(LONGEST_STRETCH, Math.max(SHORTEST_STRETCH, Math.floor(this.tested / 8))),
      );
      workspace.piece.drawWeights(weightTable, this.weightKey, labelsBefore, start, end);
      const { tree } = this;
      const wasFull = tree.isFull;
      start = this.followOutcomes(start, tree.learnRows(start, end, true), wasFull, alarms);
      if (tree === this.tree && !wasFull && tree.isFull) this.restartDetector();
    }
  }

  /** Puts the background tree in charge, or a new tree if there is none. */
  replaceTree(): void {
    this.tree.free();
    this.tree = this.background ?? this.nextTree();
    this.tree.byteLimit = this.treeBytes;
    this.background = undefined;
    this.tested = 0;
    this.right = 0;
    this.restartDetector();
  }

  state(): MemberState {
    const { generation, tested, right } = this;
    const background = this.background?.state() ?? null;
    return { tree: this.tree.state(), background, generation, tested, right, detector: this.detectorState };
  }

  private restartDetector(): void {
    this.detectorState = this.context.detector?.start() ?? null;
  }

  /**
   * Takes the rows' outcomes in order, up to the first drift. Returns the first row that it has not taken.
   *
   * As in MOA, the detector sees the error on a row after learning it. That error rises without any drift once leaves
   * can no longer split, because one row matters less in a large leaf. So a full tree shows its error before learning.
   */
  private followOutcomes(from: number, to: number, isFull: boolean, alarms: Alarms): number {
    const { workspace, detector } = this.context;
    let backgroundFrom = from;
    for (let row = from; row < to; row++) {
      const outcome = workspace.piece.outcome(row);
      this.tested++;
      this.right += outcome & RIGHT_BEFORE;
      if (!detector || !(outcome & LEARNED)) continue;
      const error = isFull ? 1 - (outcome & RIGHT_BEFORE) : (outcome & WRONG_AFTER) / WRONG_AFTER;
      const verdict = detector.update(this.detectorState, error);
      if (verdict === 'drift') {
        alarms.drifts++;
        this.teachBackground(backgroundFrom, row + 1);
        this.replaceTree();
        return row + 1;
      }
      if (verdict === 'warning' && this.backgroundBytes > 0) {
        alarms.warnings++;
        this.background?.free();
        this.background = this.nextTree();
        backgroundFrom = row + 1;
      }
    }
    this.teachBackground(backgroundFrom, to);
    return to;
  }

  private teachBackground(from: number, to: number): void {
    if (!this.background) return;
    const { plan, workspace } = this.context;
    if (plan.drift?.background === 'unweighted') workspace.piece.flattenWeights(from, to);
    this.background.learnRows(from, to);
  }

  private nextTree(): Tree {
    return this.newTree(this.backgroundBytes, subsetSeed(this.context.plan, this.index, ++this.generation));
  }

  private newTree(byteLimit: number, seed: number): Tree {
    const { plan, workspace } = this.context;
    return new Tree(workspace, byteLimit, { seed, perLeaf: plan.subsets !== 'tree', drawn: 0 });
  }
}
