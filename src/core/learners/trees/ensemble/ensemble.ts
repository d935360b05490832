import type { Batch, Diagnostics, LabelOracle, Learner } from '../../../learner.js';
import { pack, type Snapshot } from '../../../support/snapshot.js';
import { andThen } from '../../../task.js';
import { type Residents, THIS_THREAD, type Workers } from '../../../workers.js';
import { memoryNotices } from '../options.js';
import { bytesNeeded, labelledRows, refuseIfTooLarge, scoresOf } from '../tree/workspace.js';
import { type GroupReport, type GroupSetup, MEMBER_GROUP, type MemberGroup, type TrainingBatch } from './group.js';
import type { MemberState } from './member.js';
import { type EnsemblePlan, firstSubsetSeeds } from './plan.js';

export const ENSEMBLE_VERSION = 1;

/** With fewer rows times members in its first batch, an ensemble stays on one thread: calls would cost more than they save. */
const SMALLEST_PARALLEL_WORK = 2000;

/** An ensemble in a snapshot. */
export interface EnsembleState {
  members: MemberState[];
  labelsSeen: number;
}

/** Deals the members out in turn to `groups` groups. */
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
export class Ensemble implements Learner {
  protected labelsSeen: number;
  protected groupCount = 1;
  private residents: Residents<MemberGroup> | undefined;
  private sharedRows = new Float32Array(0) as Float32Array<ArrayBufferLike>;

  constructor(
    protected readonly plan: EnsemblePlan,
    private readonly workers: Workers = THIS_THREAD,
    private stored?: EnsembleState,
  ) {
    refuseIfTooLarge(plan.shape, mostTrees(plan));
    this.labelsSeen = stored?.labelsSeen ?? 0;
  }

  predict(batch: Batch): Float32Array | Promise<Float32Array> {
    const groups = this.groups(batch.rows);
    const input = { features: this.share(batch.features()), rows: batch.rows };
    return andThen(
      groups.call('vote', () => input),
      (votes) => scoresOf(votes, this.plan.shape.classes),
    );
  }

  learn(batch: Batch, oracle: LabelOracle): Diagnostics | Promise<Diagnostics> {
    const groups = this.groups(batch.rows);
    const { features, labels } = labelledRows(batch, oracle, this.plan.shape.categories.length);
    const training = { features: this.share(features), labels, labelsBefore: this.labelsSeen };
    this.labelsSeen += labels.length;
    return andThen(this.train(groups, training), (reports) => diagnose(this.plan, reports));
  }

  async snapshot(): Promise<Snapshot> {
    return pack(ENSEMBLE_VERSION, await this.state());
  }

  async close(): Promise<void> {
    await this.residents?.close();
  }

  protected train(groups: Residents<MemberGroup>, training: TrainingBatch): GroupReport[] | Promise<GroupReport[]> {
    return groups.call('learn', () => training);
  }

  protected async state(): Promise<EnsembleState> {
    const byGroup = await this.groups(0).call('states', () => undefined);
    return { members: this.inMemberOrder(byGroup), labelsSeen: this.labelsSeen };
  }

  /** Undoes the dealing of members to groups. */
  protected inMemberOrder<T>(byGroup: T[][]): T[] {
    const groups = byGroup.length;
    return Array.from({ length: this.plan.members }, (_, index) => byGroup[index % groups][Math.floor(index / groups)]);
  }

  /** The members are placed on first use, when the size of a batch is known. */
  private groups(rows: number): Residents<MemberGroup> {
    if (this.residents) return this.residents;
    const { plan } = this;
    const workers = rows * plan.members >= SMALLEST_PARALLEL_WORK ? this.workers : THIS_THREAD;
    this.groupCount = Math.min(workers.count, plan.members);
    this.residents = workers.keep(MEMBER_GROUP, groupSetups(plan, this.groupCount, this.stored?.members));
    this.stored = undefined;
    return this.residents;
  }

  /** The values where every worker can read them without a copy of its own. They are valid until the next call. */
  private share(values: Float32Array): Float32Array {
    if (this.groupCount === 1) return values;
    if (this.sharedRows.length < values.length)
      this.sharedRows = new Float32Array(new SharedArrayBuffer(Math.ceil(1.25 * values.length) * 4));
    this.sharedRows.set(values);
    return this.sharedRows.subarray(0, values.length);
  }
}
