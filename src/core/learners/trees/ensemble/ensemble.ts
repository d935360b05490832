import type { Diagnostics, LabelOracle } from '../../../learner.js';
import type { Schema } from '../../../schema.js';
import { pack, type Snapshot } from '../../../support/snapshot.js';
import { andThen, type PartitionedBatch, type PartitionedLearner } from '../../../task.js';
import { type Residents, THIS_THREAD, type Workers } from '../../../workers.js';
import { memoryNotices } from '../options.js';
import { BatchReader } from '../tree/batch-reader.js';
import { TREES_VERSION } from '../tree/tree.js';
import {
  bytesNeeded,
  type Room,
  refuseIfTooLarge,
  roomOf,
  scoresOf,
  shapeWith,
  widerShape,
} from '../tree/workspace.js';
import { type GroupReport, type GroupSetup, MEMBER_GROUP, type MemberGroup, type NumberedRows } from './group.js';
import type { MemberState } from './member.js';
import { type EnsemblePlan, firstSubsetSeeds } from './plan.js';

/** With fewer rows times members in its first batch, an ensemble stays on one thread: calls would cost more than they save. */
const SMALLEST_PARALLEL_WORK = 2000;

/** An ensemble in a snapshot. */
export interface EnsembleState {
  members: MemberState[];
  labelsSeen: number;
  room: Room;
}

/** Assigns the members to `groups` groups in turn. */
export function groupSetups(plan: EnsemblePlan, groups: number, stored?: MemberState[]): GroupSetup[] {
  const members = (stored ?? firstSubsetSeeds(plan)).map((start, index) => ({ index, start }));
  return Array.from({ length: groups }, (_, group) => ({
    plan,
    members: members.filter(({ index }) => index % groups === group),
  }));
}

/** A member with a detector of its own has a background tree too. */
export function mostTrees({ members, drift }: EnsemblePlan): number {
  return drift ? 2 * members : members;
}

export function ensembleBytes(plan: EnsemblePlan): number {
  return bytesNeeded(plan.shape, mostTrees(plan), plan.megabytes);
}

export function diagnose({ members }: EnsemblePlan, reports: GroupReport[]): Diagnostics {
  let [leaves, modelBytes, warnings, drifts, isFull] = [0, 0, 0, 0, false];
  for (const report of reports) {
    leaves += report.leaves;
    modelBytes += report.bytes;
    warnings += report.warnings;
    drifts += report.drifts;
    isFull ||= report.isFull;
  }
  const events: Record<string, number> = {};
  if (warnings > 0) events.warnings = warnings;
  if (drifts > 0) events.drifts = drifts;
  return { models: members, rules: leaves, modelBytes, events, notices: memoryNotices(isFull) };
}

/** Trees that vote, in one group on each worker. Every group gets every row. */
export class Ensemble implements PartitionedLearner {
  protected labelsSeen: number;
  private residents: Residents<MemberGroup> | undefined;
  private readonly reader: BatchReader;

  constructor(
    protected plan: EnsemblePlan,
    private readonly workers: Workers = THIS_THREAD,
    private stored?: EnsembleState,
  ) {
    if (stored) this.plan = { ...plan, shape: shapeWith(stored.room, plan.shape.subsetSize) };
    refuseIfTooLarge(this.plan.shape, mostTrees(plan));
    this.reader = new BatchReader(plan.shape.categories.length);
    this.labelsSeen = stored?.labelsSeen ?? 0;
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    const groups = this.groups(batch.rows);
    const input = { features: this.reader.features(batch), rows: batch.rows };
    return andThen(
      groups.call('vote', () => input),
      (votes) => scoresOf(votes, batch.rows, this.plan.classes),
    );
  }

  learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics | Promise<Diagnostics> {
    const groups = this.groups(batch.rows);
    const { features, labels } = this.reader.labelled(batch, oracle);
    const training = { features, labels, labelsBefore: this.labelsSeen };
    this.labelsSeen += labels.length;
    return andThen(this.train(groups, training), (reports) => diagnose(this.plan, reports));
  }

  async grow(schema: Schema): Promise<void> {
    this.plan = { ...this.plan, classes: schema.classes.length };
    const shape = widerShape(this.plan.shape, schema);
    if (!shape) return;
    // Stored trees are placed in their own shape first, so that they are pruned as an unbroken run's are.
    const groups = this.stored ? this.groups(0) : this.residents;
    this.plan = { ...this.plan, shape: refuseIfTooLarge(shape, mostTrees(this.plan)) };
    await groups?.call('grow', () => this.plan);
  }

  async snapshot(): Promise<Snapshot> {
    return pack(TREES_VERSION, await this.state());
  }

  async close(): Promise<void> {
    await this.residents?.close();
  }

  protected train(groups: Residents<MemberGroup>, training: NumberedRows): GroupReport[] | Promise<GroupReport[]> {
    return groups.call('learn', () => training);
  }

  protected async state(): Promise<EnsembleState> {
    const byGroup = await this.groups(0).call('states', () => undefined);
    return { members: this.inMemberOrder(byGroup), labelsSeen: this.labelsSeen, room: roomOf(this.plan.shape) };
  }

  /** Puts the groups' members back in their original order. */
  protected inMemberOrder<T>(byGroup: T[][]): T[] {
    const groups = byGroup.length;
    return Array.from({ length: this.plan.members }, (_, index) => byGroup[index % groups][Math.floor(index / groups)]);
  }

  /** The members are placed on first use, when the size of a batch is known. */
  private groups(rows: number): Residents<MemberGroup> {
    if (this.residents) return this.residents;
    const { plan } = this;
    const workers = rows * plan.members >= SMALLEST_PARALLEL_WORK ? this.workers : THIS_THREAD;
    const count = Math.min(workers.count, plan.members);
    this.reader.shares = count > 1;
    this.residents = workers.keep(MEMBER_GROUP, groupSetups(plan, count, this.stored?.members));
    this.stored = undefined;
    return this.residents;
  }
}
