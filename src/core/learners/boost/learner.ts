import type { Forest } from '../../../kernels/boosting/forest.js';
import { DistanceMembers } from '../../distances/members.js';
import { withLabels } from '../../distances/recent-labels.js';
import { updateRunningScaling } from '../../features/running.js';
import type { Diagnostics, LabelOracle } from '../../learner.js';
import { testBatch } from '../../passes.js';
import type { Schema } from '../../schema.js';
import { argmax, concatenate, sum } from '../../support/arrays.js';
import { Random } from '../../support/random.js';
import type { Snapshot } from '../../support/snapshot.js';
import { andThen, type PartitionedBatch, type PartitionedLearner } from '../../task.js';
import type { Workers } from '../../workers.js';
import { cusum } from '../parts/detectors/cusum.js';
import { ForestFitter, type ForestJob } from './forests/fitter.js';
import { planFit } from './forests/plan.js';
import { dueForests, type ForestMember, missingWindows, rowsInScope, type Scope } from './forests/schedule.js';
import { capacityFor, type Examples, RowStore } from './forests/store.js';
import { growLogistic, newLogistic, trainLogistic } from './logistic.js';
import type { BoostOptions } from './options.js';
import { fetchRows, pseudoLabel, type ThinnedRows, thinOut } from './rows.js';
import { type BoostState, newDriftState, newState, restoreState, saveState } from './state.js';
import { Ballots, type DistanceVoters, membersThatVote, type Voter, type VotingMembers, voteTask } from './vote.js';
import { normaliseWeights, reweigh } from './weights/exponential.js';
import { addOutcome, balancedWeights, labelWorth } from './weights/label-weights.js';
import { countLabels, resetAfterDrift, updateMixing } from './weights/mixing.js';

/** The members are tested, and the linear ones trained, on at most this many of a batch's labels. */
const TESTED_LABELS = 2048;
/** A new member's weight, where all the others together have 1. Fast members start low and have to gain weight. */
const FIRST_WEIGHT = { all: 1, concept: 2, window: 0.02, linear: 0.02 };
/** Each linear member's step is this many times that of the one before. */
const STEP_FACTOR = 6;
/** Stands for a new member's forest until its fit, later in the same batch. */
const UNFITTED: Forest = {
  classes: 2,
  columns: [],
  start: Float32Array.of(0),
  rounds: 0,
  leaves: 2,
  trees: new Uint8Array(0),
};

/**
 * An ensemble for streams with few labels. It mixes gradient-boosted trees (Friedman, 2001) over all labels and over
 * recent ones, linear models, and three members that go by distance. Each is weighted by how well it predicted the
 * labels before it learned them. `docs/methods/boost.md` describes the method.
 *
 *     wescatter run sea --learner boost --labels 5%
 */
export class Boost implements PartitionedLearner {
  readonly scoresOnHosts = true;
  private readonly state: BoostState;
  private readonly store: RowStore;
  private readonly fitter: ForestFitter;
  private readonly distanceMembers: DistanceMembers;
  private votingMembers: VotingMembers;
  /** If the last batch was one row, the members need not be asked again when its label comes. */
  private lastRow?: { batch: PartitionedBatch; ballots: Ballots };

  constructor(
    private schema: Schema,
    private readonly options: BoostOptions,
    private readonly seed: number,
    snapshot: Snapshot | undefined,
    workers: Workers,
  ) {
    const saved = snapshot && restoreState(snapshot);
    this.state = saved?.state ?? newState(schema);
    this.store = new RowStore(schema.features.length, capacityFor(schema, options.capacity));
    if (saved) this.store.add(saved.rows);
    this.fitter = new ForestFitter(workers);
    this.distanceMembers = new DistanceMembers(schema);
    this.votingMembers = this.chooseVotingMembers();
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    if (batch.rows === 1) {
      this.lastRow = { batch, ballots: new Ballots(batch.features(), 1, this.schema.classes.length) };
      return this.lastRow.ballots.vote(this.votingMembers);
    }
    const request = { input: this.votingMembers, classes: this.schema.classes.length };
    return andThen(testBatch(batch, voteTask, request), ({ scores }) => scores);
  }

  async learn(batch: PartitionedBatch, oracle: LabelOracle): Promise<Diagnostics> {
    const { state, lastRow } = this;
    this.lastRow = undefined;
    const revealed = oracle.draw();
    if (revealed.rows.length === 0) {
      const pseudoLabels = this.selfTrain(batch, revealed.rows);
      state.batches++;
      return { models: this.memberCount, pseudoLabels };
    }
    const labelled =
      batch.rows === 1 ? { features: batch.features(), labels: revealed.labels } : await fetchRows(batch, revealed);
    const tested = thinOut(labelled, TESTED_LABELS);
    const ballots =
      lastRow?.batch === batch
        ? lastRow.ballots
        : new Ballots(tested.features, tested.labels.length, this.schema.classes.length);
    const driftFrom = this.testMembers(tested, ballots);
    this.keepLabels(labelled, ballots);
    const pseudoLabels = driftFrom === undefined ? this.selfTrain(batch, revealed.rows) : undefined;
    state.batches++;

    const due = this.forestsToFit(driftFrom);
    const rowsFitted = due.length > 0 ? await this.fit(due) : 0;
    this.trainLinear(tested);
    this.votingMembers = this.chooseVotingMembers();
    const events = { drifts: +(driftFrom !== undefined), rowsFitted };
    return { models: this.memberCount, pseudoLabels, events };
  }

  /** No forest is refitted for it: each meets the new categories and classes in its next fit. */
  grow(schema: Schema): void {
    const { state } = this;
    const newClasses = schema.classes.length - this.schema.classes.length;
    this.schema = schema;
    this.lastRow = undefined;
    this.distanceMembers.grow(schema);
    for (const { model } of state.linear) growLogistic(model, schema);
    state.classCounts = concatenate([state.classCounts, new Float64Array(newClasses)]);
    this.store.capacity = capacityFor(schema, this.options.capacity);
    this.votingMembers = this.chooseVotingMembers();
  }

  async snapshot(): Promise<Snapshot> {
    return saveState({ state: this.state, rows: this.store.latest() });
  }

  close(): Promise<void> {
    return this.fitter.close();
  }

  /** The forests and the linear members. */
  private get voters(): Voter[] {
    return (this.state.forests as Voter[]).concat(this.state.linear);
  }

  private get distanceVoters(): DistanceVoters | undefined {
    const model = this.distanceMembers.modelFor(this.state.recent);
    return model && { model, weights: this.state.mixing.weights.slice(1), classWeights: this.classWeights };
  }

  private get memberCount(): number {
    const { forests, linear, recent } = this.state;
    return forests.length + linear.length + (recent.rows.length < 2 ? 0 : 3);
  }

  private get classWeights(): Float32Array | undefined {
    return this.options.classWeights === 'balanced' ? balancedWeights(this.state.classCounts) : undefined;
  }

  private chooseVotingMembers(): VotingMembers {
    return membersThatVote(this.voters, this.schema.classes.length, this.distanceVoters);
  }

  /** Reweighs the members on rows that they have not learned. If those show drift, returns where it began. */
  private testMembers({ labels, spacing }: ThinnedRows, ballots: Ballots): number | undefined {
    const { drift, seen, mixing, errorRuns } = this.state;
    const { voters, distanceVoters, classWeights } = this;
    if (voters.length === 0) return undefined;
    const classes = this.schema.classes.length;
    const predictions = voters.map(({ model }) => ballots.of(model));
    const mixture = ballots.vote({ voters });
    const worth = labelWorth(errorRuns);
    const detector = cusum(this.options.driftThreshold / worth);
    const drifted = labels.some((label, row) => {
      const mistake = +(argmax(mixture, row * classes, classes) !== label);
      if (this.options.discountRuns) addOutcome(errorRuns, mistake);
      if (drift.evidence === 0) drift.since = seen + row * spacing;
      return detector.update(drift, mistake) === 'drift';
    });
    reweigh(voters, predictions, labels, { errorRate: drift.errorRate, labelWorth: worth, classWeights });
    if (distanceVoters)
      updateMixing(mixing, [mixture, ...ballots.ofDistanceMembers(distanceVoters)], labels, classWeights);
    return drifted ? drift.since : undefined;
  }

  private keepLabels(labelled: Examples, ballots: Ballots): void {
    const { state } = this;
    const { features, labels } = labelled;
    const width = this.schema.features.length;
    this.addToStore(labelled);
    for (let row = 0; row < labels.length; row++) state.classCounts[labels[row]]++;
    if (!this.options.distanceMembers) return;
    const rowAt = (row: number): Float32Array => features.slice(row * width, (row + 1) * width);
    const model = this.distanceMembers.modelFor(state.recent);
    const tested = model && { known: state.mixing.labels, ridge: ballots.ofPlainDistanceMembers(model)[0] };
    state.recent = withLabels(state.recent, labels, rowAt, tested);
    countLabels(state.mixing, labels.length);
  }

  private addToStore(rows: Examples): void {
    this.store.add(rows);
    this.state.seen += rows.labels.length;
  }

  private selfTrain(batch: PartitionedBatch, bought: Uint32Array): Int16Array | undefined {
    if (this.options.selfTraining === 0 || this.state.forests.length === 0) return undefined;
    const random = new Random(this.seed, 'boost-self-training', this.state.batches);
    const guessed = pseudoLabel(batch, bought, this.votingMembers, this.options, random);
    this.addToStore(guessed);
    return guessed.pseudoLabels;
  }

  /** Starts the forests that are missing, and returns them with those that are due for a refit. */
  private forestsToFit(driftFrom: number | undefined): ForestMember[] {
    const { state, store, options } = this;
    const due = driftFrom === undefined ? [] : [this.startConcept(driftFrom)];
    if (state.forests.length === 0) due.push(this.addForest({ kind: 'all' }));
    due.push(...dueForests(state.forests, state.seen, store.capacity, options));
    for (const window of missingWindows(state.forests, store.size, options)) due.push(this.addForest(window));
    return due;
  }

  /** The forest of all rows stays, so a false alarm or a concept that comes back costs little. */
  private startConcept(from: number): ForestMember {
    this.state.drift = newDriftState();
    resetAfterDrift(this.state.mixing);
    this.state.forests = this.state.forests.filter(({ scope }) => scope.kind !== 'concept');
    return this.addForest({ kind: 'concept', from });
  }

  private trainLinear(rows: Examples): void {
    const { linear } = this.state;
    for (let index = linear.length; index < this.options.linear; index++) {
      const step = this.options.linearStep * STEP_FACTOR ** index;
      linear.push({ model: newLogistic(this.schema), step, weight: FIRST_WEIGHT.linear });
      normaliseWeights(this.voters);
    }
    for (const [index, { model, step }] of linear.entries()) {
      // When the inputs move, the slowest member keeps its boundary in place, and the others carry theirs along.
      updateRunningScaling(model, rows.features, index === 0 ? model.weights : undefined);
      trainLogistic(model, rows, step * labelWorth(this.state.errorRuns), this.classWeights);
    }
  }

  private addForest(scope: Scope): ForestMember {
    const { forests, seen } = this.state;
    const forest = { scope, model: UNFITTED, weight: FIRST_WEIGHT[scope.kind], fittedAt: seen };
    forests.push(forest);
    normaliseWeights(this.voters);
    return forest;
  }

  /** Returns the rows of all the fits. */
  private async fit(forests: ForestMember[]): Promise<number> {
    const jobs = forests.map(({ scope }) => this.jobFor(scope));
    for (const [at, model] of (await this.fitter.fit(jobs)).entries()) {
      forests[at].model = model;
      forests[at].fittedAt = this.state.seen;
    }
    return sum(jobs.map(({ data }) => data.labels.length));
  }

  private jobFor(scope: Scope): ForestJob {
    const rows = this.store.latest(rowsInScope(scope, this.state.seen));
    const seed = new Random(this.seed, 'boost-fit', this.state.fits++).bits();
    const { data, settings } = planFit(scope, rows, this.schema, this.options, labelWorth(this.state.errorRuns));
    return { data: { ...data, classWeights: this.classWeights }, settings: { ...settings, seed } };
  }
}
