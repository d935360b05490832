import { isFrozen } from '../../features/scaler.js';
import { StandardisedView } from '../../features/standardised.js';
import type { Diagnostics, LabelOracle } from '../../learner.js';
import { type Purchase, trainBatch } from '../../passes.js';
import type { Schema } from '../../schema.js';
import { sum } from '../../support/arrays.js';
import type { Snapshot } from '../../support/snapshot.js';
import type { PartitionedBatch, PartitionedLearner } from '../../task.js';
import { inputDrift } from './ensemble/drift.js';
import type { TestOutput } from './ensemble/test-pass.js';
import { Tester } from './ensemble/tester.js';
import { admit, audit, dropWeakMembers, replace, reweigh, strongest } from './ensemble/voting.js';
import { fuse } from './fusion/fuse.js';
import { latestOf, renewSample, validationSetOf } from './fusion/sample.js';
import { type BaseLearner, type ModelSettings, newVotingLearner, type VotingLearner, weightsOfRules } from './model.js';
import type { Options } from './options.js';
import { addToBuffer, emptyBuffer, type TrainingBatch } from './row-buffer.js';
import { newState, rescaleState, restoreState, type State, saveState, widenState } from './state.js';
import { mostPseudoRows } from './training/rule-base.js';
import { trainPass } from './training/train-pass.js';

/** A batch with fewer rows waits in the buffer, until that has `BUFFER_LABELS` labels or `BUFFER_ROWS` rows. */
const SMALL_BATCH = 100;
const BUFFER_LABELS = 32;
const BUFFER_ROWS = 1000;

/** What happened in one round of training. */
interface Round {
  events: Record<string, number>;
  pseudoLabelsLearned: number;
}

export class WeScatterNet implements PartitionedLearner {
  private readonly state: State;
  private readonly view: StandardisedView;
  private settings: ModelSettings;
  private tester: Tester;

  constructor(
    schema: Schema,
    private readonly options: Options,
    private readonly seed: number,
    snapshot?: Snapshot,
  ) {
    this.state = snapshot ? restoreState(snapshot) : newState(schema);
    this.view = new StandardisedView(schema, options.scaling, this.state.scaler);
    this.settings = { encoding: this.view.encoding, classes: schema.classes.length, options };
    this.tester = new Tester(this.state.members, this.settings);
  }

  /** Rows that wait in the buffer are joined with the next batch on this thread. */
  get scoresOnHosts(): boolean {
    return this.state.buffer.pseudoLabels.length === 0;
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    return this.tester.predict(batch, batch.rows >= SMALL_BATCH);
  }

  learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics | Promise<Diagnostics> {
    const purchase = this.tester.buy(batch, oracle, batch.rows >= SMALL_BATCH);
    if (purchase instanceof Promise) return purchase.then((bought) => this.learnBought(batch, bought));
    return this.learnBought(batch, purchase);
  }

  grow(schema: Schema): void {
    const { state, view, options } = this;
    widenState(state, view.grow(schema), options.omega);
    this.settings = { encoding: view.encoding, classes: schema.classes.length, options };
    this.tester = new Tester(state.members, this.settings);
  }

  async snapshot(): Promise<Snapshot> {
    return saveState(this.state);
  }

  private learnBought(batch: PartitionedBatch, purchase: Purchase): Diagnostics | Promise<Diagnostics> {
    const training = this.gather(batch, purchase);
    if (!training) return this.diagnose(purchase, undefined);
    return this.learnRound(training).then((round) => this.diagnose(purchase, round));
  }

  /** Algorithm 1: one batch of WeScatterNet. */
  private async learnRound(training: TrainingBatch): Promise<Round | undefined> {
    const { state, options } = this;
    const { batch, purchase } = training;
    const outputs = (await this.tester.testOnce(batch, true))?.outputs ?? [];
    const reweighed = reweigh(
      state.members,
      outputs.map(({ votingWeights }) => votingWeights),
    );
    state.members = dropWeakMembers(reweighed, options);
    const learnersRemoved = reweighed.length - state.members.length;
    const isReview = this.countLabels(purchase.count);
    const drifted = this.testForDrift(outputs, isReview);
    await this.rescale(batch);
    if (state.labelsSeen === 0) return undefined;
    const { encoding, classes } = this.settings;
    const members = state.members.length > 0 ? state.members : [newVotingLearner(encoding.inputs, classes, options)];
    const winner = strongest(members, options);
    const { trained, events, pseudoLabelsLearned } = await this.train(members[winner], training, isReview);
    const audited = this.audit(members, purchase.count);
    state.members = drifted ? admit(audited, trained, options) : replace(audited, winner, trained);
    this.tester.setMembers(state.members, this.settings);
    events.drifts = +drifted;
    events.learnersRemoved = learnersRemoved;
    return { events, pseudoLabelsLearned };
  }

  /** Steps Tr2 to Tr4: the winner learns each partition, and the results are fused. */
  private async train(
    winner: BaseLearner,
    { batch, purchase }: TrainingBatch,
    isReview: boolean,
  ): Promise<Round & { trained: BaseLearner }> {
    const { state, options, settings, seed } = this;
    const sampleStep = Math.max(1, Math.ceil(purchase.count / options.sample));
    const input = { settings, winner, mayChangeRules: isReview, seed, round: state.rounds++, sampleStep };
    const parts = await trainBatch(batch, trainPass, { input, purchase, pseudoRows: mostPseudoRows(options) });
    const samples = parts.map(({ sample }) => sample);
    state.sample = renewSample(state.sample, samples, Math.min(options.review, options.sample));
    const fused = isReview || parts.length > 1 ? fuse(parts, state.sample, settings) : undefined;
    const rulesGrown = sum(parts.map((part) => part.rulesGrown));
    const rulesPruned = sum(parts.map((part) => part.rulesPruned));
    return {
      trained: fused ?? parts[0],
      events: { rulesGrown, rulesPruned, rulesMerged: fused?.rulesMerged ?? 0 },
      pseudoLabelsLearned: sum(parts.map((part) => part.pseudoLabelsLearned)),
    };
  }

  /** Counts the mistakes of the members, as they were before this round, on the round's rows in the sample. */
  private audit(members: VotingLearner[], labels: number): VotingLearner[] {
    const { options } = this;
    if (members.length < 2 || options.audit === 0 || labels === 0) return members;
    const mostRules = Math.max(...members.map(({ rules }) => rules.length));
    const validation = validationSetOf(latestOf(this.state.sample, labels), this.settings, mostRules);
    const mistakes = members.map(({ rules }) => validation.mistakes(weightsOfRules(rules)));
    return audit(members, mistakes, options);
  }

  private diagnose({ count, pseudoLabels }: Purchase, round: Round | undefined): Diagnostics {
    const { members } = this.state;
    let rules = 0;
    for (let member = 0; member < members.length; member++) rules += members[member].rules.length;
    return {
      models: members.length,
      rules,
      augmented: this.options.augment ? count : 0,
      pseudoLabels,
      pseudoLabelsLearned: round?.pseudoLabelsLearned ?? 0,
      events: round?.events,
    };
  }

  /** What to learn now, if anything. At first the buffer is emptied sooner, so that the model has learned most bought labels. */
  private gather(batch: PartitionedBatch, purchase: Purchase): TrainingBatch | undefined {
    const { buffer, labelsSeen } = this.state;
    const isSmall = batch.rows < SMALL_BATCH;
    if (!isSmall && buffer.pseudoLabels.length === 0) return { batch, purchase };
    addToBuffer(buffer, batch, purchase);
    const enoughLabels = buffer.labels.length > Math.min(BUFFER_LABELS - 1, labelsSeen / 16);
    if (isSmall && !enoughLabels && buffer.pseudoLabels.length < BUFFER_ROWS) return undefined;
    return emptyBuffer(buffer, batch.index, this.view.schema.features.length);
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

  /** Inputs can be compared only once the warm-up of their scaling is over. */
  private testForDrift(outputs: TestOutput[], isReview: boolean): boolean {
    const { state } = this;
    if (outputs.length === 0 || !isFrozen(state.scaler)) return false;
    const detector = inputDrift(this.settings.encoding.numeric, this.options.delta);
    return detector.update(state, { parts: outputs.flatMap(({ inputs }) => inputs ?? []), isReview }) === 'drift';
  }

  private async rescale(batch: PartitionedBatch): Promise<void> {
    const rescaling = await this.view.update(batch);
    const { encoding } = this.view;
    if (rescaling) rescaleState(this.state, rescaling, encoding);
    if (encoding !== this.settings.encoding) this.settings = { ...this.settings, encoding };
  }
}
