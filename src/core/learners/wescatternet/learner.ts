import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import { scratchHeap } from '../../../kernels/linear/kernels.js';
import type { Diagnostics, LabelOracle, Learner, Revealed } from '../../learner.js';
import { NO_LABEL, type Schema } from '../../schema.js';
import { concatenate, sum } from '../../support/arrays.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import { andThen, type PartitionedBatch, revealedIn } from '../../task.js';
import { encodingOf } from '../parts/encoding.js';
import { isFrozen, newScaler, type Scaler, updateScaler } from '../parts/scaler.js';
import { addBatch, detectsDrift, type InputStatistics } from './drift.js';
import { fuse } from './fusion.js';
import { type BaseLearner, type Member, newMember } from './model.js';
import type { Options } from './options.js';
import { addToBuffer, bufferedLesson, type Lesson, newRowBuffer, type RowBuffer } from './row-buffer.js';
import { latestOf, NO_SAMPLE, renewSample, type Sample } from './sample.js';
import { type Committee, type PartitionSurvey, type SurveyInput, surveyTask } from './survey.js';
import { pseudoLabelsThatCount, type Training, trainTask } from './train.js';
import { Trial } from './trial.js';
import { admit, audit, dropWeakMembers, replace, reweigh, strongest, votes } from './voting.js';

const STATE_VERSION = 1;
/** A batch with fewer rows waits in the buffer, until that has `BUFFER_LABELS` labels or `BUFFER_ROWS` rows. */
const SMALL_BATCH = 100;
const BUFFER_LABELS = 32;
const BUFFER_ROWS = 1000;

interface State {
  scaler: Scaler;
  /** Empty until the first label. */
  members: Member[];
  buffer: RowBuffer;
  sample: Sample;
  /** Of the rows since the last drift test. */
  untested?: InputStatistics;
  rounds: number;
  labelsSeen: number;
  labelsSinceReview: number;
}

type Events = Record<string, number>;

export class WeScatterNet implements Learner<PartitionedBatch> {
  private readonly state: State;
  private readonly classes: number;
  private encoding: Encoding;
  /** Derived from the state, and dropped when that changes. */
  private committee?: Committee;
  private lastSurvey?: { batch: PartitionedBatch; parts: PartitionSurvey[] };

  constructor(
    private readonly schema: Schema,
    private readonly options: Options,
    private readonly seed: number,
    snapshot?: Snapshot,
  ) {
    const counters = { rounds: 0, labelsSeen: 0, labelsSinceReview: 0 };
    this.state = snapshot
      ? unpack(STATE_VERSION, snapshot)
      : { scaler: newScaler(schema), members: [], buffer: newRowBuffer(), sample: NO_SAMPLE, ...counters };
    this.classes = schema.classes.length;
    this.encoding = encodingOf(schema, this.state.scaler);
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    if (this.state.members.length === 0) return new Float32Array(batch.rows * this.classes).fill(1 / this.classes);
    return andThen(this.survey(batch, batch.rows >= SMALL_BATCH), scoresOf);
  }

  learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics | Promise<Diagnostics> {
    const revealed = oracle.draw();
    const surveyed = this.options.pseudo ? (this.surveyed(batch) ?? this.survey(batch, batch.rows >= SMALL_BATCH)) : [];
    return andThen(surveyed, (parts) => {
      const given = { batch, revealed, pseudoLabels: pseudoLabelsOf(parts, batch.rows, revealed) };
      const lesson = this.gather(given);
      if (!lesson) return this.diagnose(given);
      return this.learnLesson(lesson).then((events) => this.diagnose(given, events));
    });
  }

  async snapshot(): Promise<Snapshot> {
    return pack(STATE_VERSION, this.state);
  }

  private diagnose({ revealed, pseudoLabels }: Lesson, events?: Events): Diagnostics {
    const { members } = this.state;
    let rules = 0;
    for (const member of members) rules += member.rules.length;
    const augmented = this.options.augment ? revealed.rows.length : 0;
    return { models: members.length, rules, augmented, pseudoLabels, events };
  }

  /** Algorithm 1: one batch of WeScatterNet. */
  private async learnLesson(lesson: Lesson): Promise<Events | undefined> {
    const { state, options } = this;
    const surveyed = this.surveyed(lesson.batch) ?? (await this.survey(lesson.batch, true));
    const reweighed = reweigh(
      state.members,
      surveyed.map(({ votingWeights }) => votingWeights),
    );
    const members = dropWeakMembers(reweighed, options);
    const learnersRemoved = reweighed.length - members.length;
    const isReview = this.countLabels(lesson.revealed.rows.length);
    const drifted = this.testForDrift(surveyed, isReview);
    await this.rescale(lesson.batch);
    if (state.labelsSeen === 0) return undefined;
    if (members.length === 0) members.push(newMember(this.encoding.inputs, this.classes, options));
    const winner = strongest(members, options);
    const { trained, events } = await this.train(members[winner], lesson, isReview);
    const audited = this.audit(members, lesson);
    state.members = drifted ? admit(audited, trained, options) : replace(audited, winner, trained);
    this.committee = undefined;
    this.lastSurvey = undefined;
    return { ...events, drifts: +drifted, learnersRemoved };
  }

  /** Steps Tr2 to Tr4: the winner learns each partition, and the results are fused. */
  private async train(
    winner: Member,
    lesson: Lesson,
    isReview: boolean,
  ): Promise<{ trained: BaseLearner; events: Events }> {
    const { state, options, encoding, classes, seed } = this;
    const { batch, revealed, pseudoLabels } = lesson;
    const sampleStep = Math.max(1, Math.ceil(revealed.rows.length / options.sample));
    const training: Training = {
      winner,
      encoding,
      classes,
      options,
      mayChangeRules: isReview,
      seed,
      round: state.rounds++,
      sampleStep,
    };
    const parts = await batch.map(trainTask, (part) => ({
      training,
      revealed: revealedIn(revealed, part),
      pseudoLabels: pseudoLabelsThatCount(pseudoLabels, part, options),
    }));
    const fewest = Math.min(options.review, options.sample);
    state.sample = renewSample(
      state.sample,
      parts.map(({ sample }) => sample),
      fewest,
    );
    const mustFuse = isReview || parts.length > 1;
    const trained = mustFuse ? fuse(parts, state.sample, encoding, classes, options) : { ...parts[0], rulesMerged: 0 };
    const rulesGrown = sum(parts.map((part) => part.rulesGrown));
    const rulesPruned = sum(parts.map((part) => part.rulesPruned));
    return { trained, events: { rulesGrown, rulesPruned, rulesMerged: trained.rulesMerged } };
  }

  /** Tries the members, as they were before the lesson, on its rows in the sample. */
  private audit(members: Member[], { revealed }: Lesson): Member[] {
    const { state, options } = this;
    if (members.length < 2 || options.audit === 0 || revealed.rows.length === 0) return members;
    const unseen = latestOf(state.sample, revealed.rows.length);
    const trial = new Trial(scratchHeap(), unseen, this.encoding, this.classes, options);
    return audit(
      members,
      members.map(({ rules }) => trial.mistakes(rules)),
      options,
    );
  }

  /** The testing pass over the batch, if it has been made or there is no member to make it. */
  private surveyed(batch: PartitionedBatch): PartitionSurvey[] | undefined {
    if (this.state.members.length === 0) return [];
    return this.lastSurvey?.batch === batch ? this.lastSurvey.parts : undefined;
  }

  /** The testing pass, kept so that learning the same batch need not repeat it. Small batches leave out the statistics. */
  private survey(batch: PartitionedBatch, withStatistics: boolean): PartitionSurvey[] | Promise<PartitionSurvey[]> {
    const input = this.surveyInput(batch, withStatistics);
    const outputs = batch.map(surveyTask, () => input);
    return andThen(outputs, (parts) => {
      this.lastSurvey = { batch, parts };
      return parts;
    });
  }

  private surveyInput(batch: PartitionedBatch, withStatistics: boolean): SurveyInput {
    const { encoding, classes, options } = this;
    const { members } = this.state;
    this.committee ??= {
      encoding,
      classes,
      options,
      members: members.map(({ rules }) => rules.map(({ weights }) => weights)),
      votes: votes(members, options),
      votingWeights: members.map(({ votingWeight }) => votingWeight),
    };
    return { committee: this.committee, batchRows: withStatistics ? batch.rows : 0 };
  }

  /** What to learn now, if anything. Early on the buffer is emptied sooner, so the model never lags by much of what it knows. */
  private gather(lesson: Lesson): Lesson | undefined {
    const { state } = this;
    const { buffer } = state;
    const isSmall = lesson.batch.rows < SMALL_BATCH;
    if (!isSmall && buffer.pseudoLabels.length === 0) return lesson;
    addToBuffer(buffer, lesson);
    const enoughLabels = buffer.labels.length > Math.min(BUFFER_LABELS - 1, state.labelsSeen / 16);
    if (isSmall && !enoughLabels && buffer.pseudoLabels.length < BUFFER_ROWS) return undefined;
    state.buffer = newRowBuffer(isSmall ? buffer.features.length : 0);
    return bufferedLesson(buffer, lesson.batch.index, this.schema.features.length);
  }

  /** Tells whether enough labels have gathered for growth, drift and fusion to act. */
  private countLabels(labels: number): boolean {
    const { state } = this;
    state.labelsSeen += labels;
    state.labelsSinceReview += labels;
    if (state.labelsSinceReview < this.options.review) return false;
    state.labelsSinceReview = 0;
    return true;
  }

  /** Inputs can be compared only once their scaling is fixed. */
  private testForDrift(surveyed: PartitionSurvey[], isReview: boolean): boolean {
    const { state } = this;
    if (surveyed.length === 0 || !isFrozen(state.scaler)) return false;
    const untested = addBatch(
      state.untested,
      surveyed.flatMap(({ inputs }) => inputs ?? []),
    );
    state.untested = isReview ? { ranges: untested.ranges, segments: [] } : untested;
    return isReview && detectsDrift(untested, this.encoding.numeric, this.options.delta);
  }

  private async rescale(batch: PartitionedBatch): Promise<void> {
    if (isFrozen(this.state.scaler)) return;
    this.state.scaler = await updateScaler(this.state.scaler, batch);
    this.encoding = encodingOf(this.schema, this.state.scaler);
  }
}

function scoresOf(surveyed: PartitionSurvey[]): Float32Array {
  return concatenate(surveyed.map(({ scores }) => scores));
}

/** Equation 18, for the rows whose label was not bought. */
function pseudoLabelsOf(surveyed: PartitionSurvey[], rows: number, revealed: Revealed): Int16Array {
  if (surveyed.length === 0) return new Int16Array(rows).fill(NO_LABEL);
  const pseudoLabels = concatenate(surveyed.map(({ agreed }) => agreed));
  for (let at = 0; at < revealed.rows.length; at++) pseudoLabels[revealed.rows[at]] = NO_LABEL;
  return pseudoLabels;
}
