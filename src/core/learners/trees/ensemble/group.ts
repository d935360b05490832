import { WRONG_AFTER } from '../../../../kernels/trees/fields.js';
import type { ResidentKind } from '../../../workers.js';
import { detectorNamed } from '../../parts/detectors/index.js';
import type { LabelledFeatures } from '../tree/batch-reader.js';
import { poissonQuantile } from '../tree/draws.js';
import { Workspace } from '../tree/workspace.js';
import { type Alarms, EnsembleMember, type MemberContext, type MemberState } from './member.js';
import type { EnsemblePlan } from './plan.js';

export interface GroupSetup {
  plan: EnsemblePlan;
  /** `start` is a stored state, or the subset seed of a first tree. */
  members: { index: number; start: MemberState | number }[];
}

export interface NumberedRows extends LabelledFeatures {
  /** How many labels the ensemble has learned before these. */
  labelsBefore: number;
}

export interface GroupReport extends Alarms {
  leaves: number;
  bytes: number;
  /** Whether some member's tree has reached its memory limit. */
  isFull: boolean;
}

/** For each member of a group, 1 for each row that it got wrong after learning it. */
export interface GroupErrors {
  errors: Uint8Array[];
  report: GroupReport;
}

function contextFor(plan: EnsemblePlan, workspace = new Workspace(plan.shape, plan.splitOptions)): MemberContext {
  const weightTable = workspace.piece.weightTable((probability) => poissonQuantile(plan.meanWeight, probability));
  const detector = plan.drift ? detectorNamed(plan.drift.detector, plan.drift.settings) : undefined;
  return { plan, workspace, weightTable, detector };
}

/** Members that share a workspace and stay on one worker. No member's work depends on which others are with it. */
export class MemberGroup {
  private context: MemberContext;
  private members: EnsembleMember[];

  constructor({ plan, members }: GroupSetup) {
    this.context = contextFor(plan);
    this.members = members.map(({ index, start }) => new EnsembleMember(this.context, index, start));
  }

  /** For a learner that drives the members row by row on its own thread. They are valid until the group grows. */
  static partsOf(group: MemberGroup): { workspace: Workspace; members: EnsembleMember[] } {
    return { workspace: group.context.workspace, members: group.members };
  }

  /** Moves the members to the workspace of a plan with a wider shape. */
  grow(plan: EnsemblePlan): void {
    this.context = contextFor(plan, this.context.workspace.widened(plan.shape));
    this.members = this.members.map((member) => {
      member.tree.pruneFor(plan.shape);
      member.background?.pruneFor(plan.shape);
      return new EnsembleMember(this.context, member.index, member.state());
    });
  }

  vote({ features, rows }: { features: Float32Array; rows: number }): Int32Array {
    return this.context.workspace.votes(this.members, features, rows);
  }

  learn({ features, labels, labelsBefore }: NumberedRows): GroupReport {
    const alarms = { warnings: 0, drifts: 0 };
    this.context.workspace.eachPiece(features, labels, (count, start) => {
      for (const member of this.members) member.learn(0, count, labelsBefore + start, alarms);
    });
    return this.report(alarms);
  }

  /**
   * For members without detectors of their own: learns, and returns their errors. With `restart`, only the member of
   * that index learns, with a new tree. The others then have no errors.
   */
  learnAndTest({ features, labels, labelsBefore, restart }: NumberedRows & { restart?: number }): GroupErrors {
    const { piece } = this.context.workspace;
    const alarms = { warnings: 0, drifts: 0 };
    const learners = this.members.filter(({ index }) => restart === undefined || index === restart);
    if (restart !== undefined) learners[0]?.replaceTree();
    const errors = learners.map(() => new Uint8Array(labels.length));
    this.context.workspace.eachPiece(features, labels, (count, start) => {
      learners.forEach((member, at) => {
        member.learn(0, count, labelsBefore + start, alarms);
        for (let row = 0; row < count; row++)
          errors[at][start + row] = (piece.outcome(row) & WRONG_AFTER) / WRONG_AFTER;
      });
    });
    return { errors, report: this.report(alarms) };
  }

  states(): MemberState[] {
    return this.members.map((member) => member.state());
  }

  private report({ warnings, drifts }: Alarms): GroupReport {
    const report = { warnings, drifts, leaves: 0, bytes: 0, isFull: false };
    for (const { tree, background } of this.members) {
      report.leaves += tree.reachedLeaves;
      report.bytes += tree.bytes + (background?.bytes ?? 0);
      report.isFull ||= tree.isFull;
    }
    return report;
  }
}

export const MEMBER_GROUP: ResidentKind<GroupSetup, MemberGroup> = {
  name: 'trees.members',
  create: (setup) => new MemberGroup(setup),
};
