import { WRONG_AFTER } from '../../../../kernels/trees/fields.js';
import type { Diagnostics, LabelOracle, PseudoLabelling } from '../../../learner.js';
import { NO_LABEL, type Schema } from '../../../schema.js';
import { booleanOption, integerOption, numberOption, type ValuesOf, withDefaults } from '../../../settings/options.js';
import { concatenate, mean } from '../../../support/arrays.js';
import { pack, type Snapshot, unpack } from '../../../support/snapshot.js';
import type { PartitionedBatch, PartitionedLearner } from '../../../task.js';
import { defineLearner } from '../../definition.js';
import type { Detector } from '../../parts/detectors/detector.js';
import { detectorNamed } from '../../parts/detectors/index.js';
import { BatchReader, type LabelledFeatures } from '../tree/batch-reader.js';
import { TREES_VERSION, Tree, type TreeState } from '../tree/tree.js';
import {
  bytesNeeded,
  type Room,
  refuseIfTooLarge,
  roomOf,
  scoresOf,
  shapeFor,
  shapeWith,
  Workspace,
  widerShape,
} from '../tree/workspace.js';
import { diagnose, ensembleBytes, groupSetups } from './ensemble.js';
import { patchesPlan } from './forests.js';
import { MemberGroup } from './group.js';
import type { EnsembleMember, MemberState } from './member.js';
import { MemberOpinions } from './opinions.js';
import { SUBSET_OPTIONS } from './options.js';
import type { EnsemblePlan } from './plan.js';

const OPTIONS = {
  ...withDefaults(SUBSET_OPTIONS, { members: 10 }),
  unlabelled: booleanOption(true, 'Use the rows without labels, for teaching and for detecting drift'),
  teach: booleanOption(true, 'The majority teaches a member that disagrees with it'),
  confidence: numberOption(0.9, [0, 1], 'More than this fraction of the other members must agree on a pseudo-label'),
  recentLabels: integerOption(
    100,
    [0, 100_000],
    'A member that is restarted learns this many of the latest labelled rows',
  ),
};

type Options = ValuesOf<typeof OPTIONS>;

/** What a snapshot holds beside the trees. */
interface SleadeRecords {
  labelsSeen: number;
  rowsSeen: number;
  /** For each member, the labelled rows that it has been right on, over all its trees. */
  timesRight: number[];
  recent: LabelledFeatures;
  detector: unknown;
  /** Since the last call of `learn`. */
  drifts: number;
}

interface SleadeState {
  members: MemberState[];
  student: TreeState;
  records: SleadeRecords;
  room: Room;
}

/** The student has the same part of the memory as a member. */
function sleadePlan(schema: Schema, options: Options, seed: number): EnsemblePlan {
  return patchesPlan(
    schema,
    { ...options, megabytes: (options.megabytes * options.members) / (options.members + 1) },
    seed,
  );
}

/** It runs on one thread, because what a member learns from a row depends on what all learned from the row before. */
class Sleade implements PartitionedLearner {
  private plan: EnsemblePlan;
  private readonly group: MemberGroup;
  private workspace: Workspace;
  private members: EnsembleMember[];
  private readonly reader: BatchReader;
  private opinions: MemberOpinions;
  private readonly detector: Detector;
  private studentSpace: Workspace;
  private student: Tree;
  private readonly records: SleadeRecords;

  constructor(
    schema: Schema,
    private readonly options: Options,
    seed: number,
    state?: SleadeState,
  ) {
    const plan = sleadePlan(schema, options, seed);
    if (state) plan.shape = shapeWith(state.room, plan.shape.subsetSize);
    refuseIfTooLarge(plan.shape, plan.members);
    this.plan = plan;
    this.reader = new BatchReader(schema.features.length);
    this.group = new MemberGroup(groupSetups(plan, 1, state?.members)[0]);
    ({ workspace: this.workspace, members: this.members } = MemberGroup.partsOf(this.group));
    this.opinions = new MemberOpinions(this.workspace, this.members);
    this.detector = detectorNamed(options.detector, { ...options, drift: options.driftLevel });
    this.studentSpace = new Workspace(refuseIfTooLarge(shapeWith(plan.shape), 1), plan.splitOptions);
    const studentBytes = (plan.megabytes * 2 ** 20) / plan.members;
    this.student = new Tree(this.studentSpace, studentBytes, state?.student);
    this.records = state?.records ?? {
      rowsSeen: 0,
      labelsSeen: 0,
      timesRight: this.members.map(() => 0),
      recent: { features: new Float32Array(0), labels: new Uint16Array(0) },
      detector: this.detector.start(),
      drifts: 0,
    };
  }

  predict(batch: PartitionedBatch): Float32Array {
    return scoresOf(
      [this.group.vote({ features: this.reader.features(batch), rows: batch.rows })],
      batch.rows,
      this.plan.classes,
    );
  }

  observe(batch: PartitionedBatch): PseudoLabelling {
    const { unlabelled, teach } = this.options;
    if (!unlabelled) return {};
    const pseudoLabels = teach ? new Int16Array(batch.rows).fill(NO_LABEL) : undefined;
    this.follow(this.reader.features(batch), pseudoLabels);
    return { pseudoLabels };
  }

  learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics {
    const { records, members } = this;
    const { features, labels } = this.reader.labelled(batch, oracle);
    const rightBefore = members.map(({ right }) => right);
    const report = this.group.learn({ features, labels, labelsBefore: records.labelsSeen });
    records.labelsSeen += labels.length;
    for (const { index, right } of members) records.timesRight[index] += right - rightBefore[index];
    if (labels.length > 0) this.remember(features, labels);
    if (!this.options.unlabelled) this.follow(features);
    const diagnostics = diagnose(this.plan, [
      { ...report, bytes: report.bytes + this.student.bytes, drifts: records.drifts },
    ]);
    records.drifts = 0;
    return diagnostics;
  }

  grow(schema: Schema): void {
    this.plan = { ...this.plan, classes: schema.classes.length };
    const shape = widerShape(this.plan.shape, schema);
    if (!shape) return;
    this.plan = { ...this.plan, shape: refuseIfTooLarge(shape, this.plan.members) };
    this.group.grow(this.plan);
    ({ workspace: this.workspace, members: this.members } = MemberGroup.partsOf(this.group));
    this.opinions = new MemberOpinions(this.workspace, this.members);
    this.studentSpace = this.studentSpace.widened(refuseIfTooLarge(shapeWith(shape), 1));
    this.student.pruneFor(this.studentSpace.shape);
    this.student = new Tree(this.studentSpace, this.student.byteLimit, this.student.state());
  }

  async snapshot(): Promise<Snapshot> {
    const { records } = this;
    const state = {
      members: this.group.states(),
      student: this.student.state(),
      records,
      room: roomOf(this.plan.shape),
    };
    return pack(TREES_VERSION, state satisfies SleadeState);
  }

  /** Takes rows without their labels. The student watches for a drift. With `pseudoLabels`, the members teach each other. */
  private follow(features: Float32Array, pseudoLabels?: Int16Array): void {
    const { workspace, studentSpace, records, opinions } = this;
    workspace.eachPiece(features, undefined, (count, start) => {
      studentSpace.piece.load(features, start, count);
      for (let row = 0; row < count; row++) {
        records.rowsSeen++;
        if (!opinions.gather(row)) continue;
        if (pseudoLabels) pseudoLabels[start + row] = this.teachMinority(row);
        if (!this.options.detectDrift || !this.surprisesStudent(row, opinions.winner())) continue;
        this.restartWeakMembers();
        workspace.piece.load(features, start, count);
      }
    });
  }

  /**
   * A member learns the class that the others agree on, if it predicts another and is less sure than they are.
   * Returns the class that was taught, if any.
   */
  private teachMinority(row: number): number {
    const { opinions, records } = this;
    let taught = NO_LABEL;
    for (const { index, tree } of this.members) {
      const label = opinions.choiceOfOthers(index);
      const agreement = opinions.agreementOfOthers(index, label);
      if (
        label === opinions.choices[index] ||
        !(agreement > Math.max(this.options.confidence, opinions.confidences[index]))
      )
        continue;
      tree.learnRow(row, label, agreement * Math.min(1, records.labelsSeen / records.rowsSeen));
      opinions.gather(row);
      taught = label;
    }
    return taught;
  }

  /** The student learns to imitate the ensemble. A rise in its errors is a drift, which also restarts the student. */
  private surprisesStudent(row: number, ensembleClass: number): boolean {
    const { records, detector } = this;
    const error = this.student.learnRow(row, ensembleClass, 1) & WRONG_AFTER ? 1 : 0;
    if (detector.update(records.detector, error) !== 'drift') return false;
    records.detector = detector.start();
    records.drifts++;
    this.student.free();
    this.student = new Tree(this.studentSpace, this.student.byteLimit);
    return true;
  }

  /** Each member that has been right less often than the mean starts again from the latest labelled rows. */
  private restartWeakMembers(): void {
    const { workspace } = this;
    const { timesRight, recent } = this.records;
    const weak = this.members.filter(({ index }) => timesRight[index] < mean(timesRight));
    for (const member of weak) member.replaceTree();
    workspace.eachPiece(recent.features, recent.labels, (count) => {
      workspace.piece.setUnitWeights(count);
      for (const { tree } of weak) tree.learnRows(0, count);
    });
  }

  private remember(features: Float32Array, labels: Uint16Array): void {
    const { recent } = this.records;
    const dropped = Math.max(0, recent.labels.length + labels.length - this.options.recentLabels);
    recent.features = concatenate([recent.features, features]).slice(dropped * this.plan.shape.categories.length);
    recent.labels = concatenate([recent.labels, labels]).slice(dropped);
  }
}

/**
 * SLEADE: streaming random patches whose majority teaches its minority on unlabelled rows, and which detects drift
 * without labels. Gomes, Read, Grzenda, Pfahringer and Bifet, "SLEADE: disagreement-based semi-supervised learning for
 * sparsely labeled evolving data streams", 2025.
 *
 *     wescatter run sea --learner sleade --labels 1%
 */
export const sleade = defineLearner({
  name: 'sleade',
  summary: 'Baseline: a semi-supervised ensemble whose majority teaches its minority',
  options: OPTIONS,
  defaultLabels: 0.05,
  variants: {
    full: { help: 'The whole method' },
    'labelled-only': { help: 'Rows without labels are not used', options: { unlabelled: false } },
    'no-teaching': { help: 'Rows without labels serve only to detect drift', options: { teach: false } },
    'no-drift-detection': { help: 'Members are never restarted', options: { detectDrift: false } },
  },
  tuning: { confidence: [0.9, 0.7], features: [0.6, 0.9] },
  memory: (schema, options) =>
    ensembleBytes(sleadePlan(schema, options, 0)) +
    bytesNeeded(shapeFor(schema), 1, options.megabytes / (options.members + 1)),
  create: (schema, options, seed, snapshot) =>
    new Sleade(schema, options, seed, snapshot && unpack<SleadeState>(TREES_VERSION, snapshot)),
});
