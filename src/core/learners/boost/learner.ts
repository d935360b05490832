import type { Forest } from '../../../kernels/boosting/index.js';
import type { Diagnostics, LabelOracle, Learner } from '../../learner.js';
import type { Schema } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import { Random } from '../../support/random.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { PartitionedBatch } from '../../task.js';
import { type DriftWatch, newDriftWatch, watchRow } from './drift.js';
import { type Logistic, newLogistic, trainLogistic } from './logistic.js';
import { dueMembers, fitScope, type Member, missingWindows, rowsInScope, type Scope } from './members.js';
import type { BoostOptions } from './options.js';
import { fetchRows, pseudoLabel, thinOut } from './rows.js';
import { capacityFor, type LabelledRows, RowStore } from './store.js';
import { type Panel, panelOf, type Voter, vote, voteTask } from './vote.js';
import { mistakesOf, normaliseWeights, reweigh } from './weights.js';

const STATE_VERSION = 1;
/** The members are tested, and the linear ones trained, on at most this many of a batch's labels. */
const TESTED_LABELS = 2048;
/** A new member's weight, where all the others together have 1. Fast members must earn their vote. */
const FIRST_WEIGHT = { all: 1, concept: 2, window: 0.02, linear: 0.02 };
const STEP_FACTOR = 6;

interface State {
  /** The first is the forest of all rows. */
  members: Member[];
  lines: { model: Logistic; step: number; weight: number }[];
  watch: DriftWatch;
  /** Rows ever stored. */
  seen: number;
  batches: number;
  fits: number;
}

export class Boost implements Learner<PartitionedBatch> {
  private readonly state: State = { members: [], lines: [], watch: newDriftWatch(), seen: 0, batches: 0, fits: 0 };
  private readonly store: RowStore;
  private panel: Panel;
  private rowsFitted = 0;

  constructor(
    private readonly schema: Schema,
    private readonly options: BoostOptions,
    private readonly seed: number,
    snapshot?: Snapshot,
  ) {
    this.store = new RowStore(schema.features.length, capacityFor(schema, options.capacity));
    if (snapshot) {
      const { state, rows } = unpack<{ state: State; rows: LabelledRows }>(STATE_VERSION, snapshot);
      this.state = state;
      this.store.add(rows);
    }
    this.panel = panelOf(this.voters, schema.classes.length);
  }

  async predict(batch: PartitionedBatch): Promise<Float32Array> {
    return concatenate(await batch.map(voteTask, () => this.panel));
  }

  async learn(batch: PartitionedBatch, oracle: LabelOracle): Promise<Diagnostics> {
    const { state } = this;
    const revealed = oracle.draw();
    const labelled = revealed.rows.length > 0 ? await fetchRows(batch, revealed) : undefined;
    const driftFrom = labelled && this.testMembers(labelled);
    if (labelled) this.remember(labelled);
    const pseudoLabels = driftFrom === undefined ? this.selfTrain(batch, revealed.rows) : undefined;
    state.batches++;
    if (!labelled) return { models: this.voters.length, pseudoLabels };

    this.rowsFitted = 0;
    if (driftFrom !== undefined) this.startConcept(driftFrom);
    this.refit();
    this.trainLines(labelled);
    this.panel = panelOf(this.voters, this.schema.classes.length);
    const events = { drifts: +(driftFrom !== undefined), rowsFitted: this.rowsFitted };
    return { models: this.voters.length, pseudoLabels, events };
  }

  async snapshot(): Promise<Snapshot> {
    return pack(STATE_VERSION, { state: this.state, rows: this.store.latest() });
  }

  private get voters(): Voter[] {
    return [...this.state.members, ...this.state.lines];
  }

  /** Reweighs the members on rows that they have not learned. If those show drift, returns where it began. */
  private testMembers(labelled: LabelledRows): number | undefined {
    const { watch, seen } = this.state;
    const members = this.voters;
    if (members.length === 0) return undefined;
    const { features, labels, spacing } = thinOut(labelled, TESTED_LABELS);
    const classes = this.schema.classes.length;
    const opinions = members.map(({ model }) =>
      vote({ classes, voters: [{ model, weight: 1 }] }, features, labels.length),
    );
    const drifted = mistakesOf(members, opinions, labels).some(
      (mistake, at) => watchRow(watch, mistake, seen + at * spacing) > this.options.driftThreshold,
    );
    reweigh(members, opinions, labels, watch.errorRate);
    return drifted ? watch.since : undefined;
  }

  private remember(rows: LabelledRows): void {
    this.store.add(rows);
    this.state.seen += rows.labels.length;
  }

  private selfTrain(batch: PartitionedBatch, bought: Uint32Array): Int16Array | undefined {
    if (this.options.selfTraining === 0 || this.state.members.length === 0) return undefined;
    const random = new Random(this.seed, 'boost-self-training', this.state.batches);
    const guessed = pseudoLabel(batch, bought, this.panel, this.options, random);
    this.remember(guessed);
    return guessed.pseudoLabels;
  }

  /** The forest of all rows stays, so a false alarm or a concept that comes back costs little. */
  private startConcept(from: number): void {
    this.state.watch = newDriftWatch();
    this.state.members = this.state.members.filter(({ scope }) => scope.kind !== 'concept');
    this.addMember({ kind: 'concept', from });
  }

  private refit(): void {
    const { state, store, options } = this;
    if (state.members.length === 0) this.addMember({ kind: 'all' });
    for (const member of dueMembers(state.members, state.seen, store.capacity, options)) {
      member.model = this.fit(member.scope);
      member.fittedAt = state.seen;
    }
    for (const window of missingWindows(state.members, store.size, options)) this.addMember(window);
  }

  private trainLines(labelled: LabelledRows): void {
    const { lines } = this.state;
    for (let index = lines.length; index < this.options.linear; index++) {
      lines.push({
        model: newLogistic(this.schema),
        step: this.options.linearStep * STEP_FACTOR ** index,
        weight: FIRST_WEIGHT.linear,
      });
      normaliseWeights(this.voters);
    }
    const rows = thinOut(labelled, TESTED_LABELS);
    for (const { model, step } of lines) trainLogistic(model, rows, step);
  }

  private addMember(scope: Scope): void {
    const { members, seen } = this.state;
    members.push({ scope, model: this.fit(scope), weight: FIRST_WEIGHT[scope.kind], fittedAt: seen });
    normaliseWeights(this.voters);
  }

  private fit(scope: Scope): Forest {
    const rows = this.store.latest(rowsInScope(scope, this.state.seen));
    this.rowsFitted += rows.labels.length;
    return fitScope(
      scope,
      rows,
      this.schema,
      this.options,
      new Random(this.seed, 'boost-fit', this.state.fits++).bits(),
    );
  }
}
