import type { Diagnostics, LabelOracle, PseudoLabelling, Revealed } from '../../../learner.js';
import { NO_LABEL, numericColumns, type Schema } from '../../../schema.js';
import { argmax } from '../../../support/arrays.js';
import { Random } from '../../../support/random.js';
import { andThen, type PartitionedBatch } from '../../../task.js';
import { recordPurchases } from '../../wrappers/base-access.js';
import { packWithBase } from '../../wrappers/nested-snapshot.js';
import type { BaseLearner } from '../../wrappers/wrapper.js';
import { chooseInputs, type Inputs, readInputs } from '../inputs.js';
import {
  countBatch,
  type LabelledRows,
  labelLatestRows,
  newRowCount,
  noRows,
  type RowCount,
  rowNumbers,
  sliceRows,
  withBatch,
} from '../recent-rows.js';
import { addNote, forgetBefore, type Notes, newNotes, noteOf } from './notes.js';
import { seedMixture } from './seeding.js';
import { newTrackerState, Tracker, type TrackerState } from './tracker.js';
import { addVote, areMixed, classChances, leadInDrought, newVotes, trackerWeight, type Votes } from './votes.js';

/** The rows of a seed window, for each class. */
const WINDOW = { fewest: 10, most: 50 };
/** The wait before a new tracker doubles with each that was dropped, up to this many times. */
const MOST_DOUBLINGS = 8;
/** A drought lasts this many times the usual gap between labels. */
const DROUGHT = 10;
/** Seeding takes time in proportion to the squared number of classes times the inputs. */
const LARGEST_MODEL = 65_536;

/** All that belongs to one tracker, from its seeding until it is dropped. */
interface Tracking {
  inputs: Inputs;
  tracker: TrackerState;
  votes: Votes;
  notes: Notes;
}

/** Snapshots store this as it is. */
export interface ClusterTrackingState {
  count: RowCount;
  /** The labels so far, and the rows that had been seen when the latest came. */
  labels: number;
  labelledAt: number;
  drops: number;
  /** No tracker is seeded before this many rows have been seen. */
  waitsUntil: number;
  /** Without a tracker: the latest rows. */
  recent: LabelledRows;
  tracking?: Tracking;
}

export function newClusterTrackingState(): ClusterTrackingState {
  return { count: newRowCount(), labels: 0, labelledAt: 0, drops: 0, waitsUntil: 0, recent: noRows() };
}

/** One batch's inputs, and the scores that the tracker and the base learner give it. */
interface Opinions {
  batch: PartitionedBatch;
  values: Float32Array;
  tracked: Float32Array;
  base: Float32Array;
}

/** Scores as chances: each one's part of all positive ones. */
function asChances(scores: Float32Array, classes: number): Float32Array {
  const chances = new Float32Array(scores.length);
  for (let start = 0; start < scores.length; start += classes) {
    let total = 0;
    for (let at = start; at < start + classes; at++) total += Math.max(0, scores[at]);
    for (let at = start; at < start + classes; at++)
      chances[at] = total > 0 ? Math.max(0, scores[at]) / total : 1 / classes;
  }
  return chances;
}

export class ClusterTracking implements BaseLearner {
  grow?: BaseLearner['grow'];
  snapshot?: BaseLearner['snapshot'];
  private tracker?: Tracker;
  /** From the latest `predict`, until anything changes. */
  private latest?: Opinions;
  /** From the votes, until the next label. */
  private chances?: Float64Array;
  private readonly width: number;
  private readonly numeric: number[];
  private classes: number;

  constructor(
    private readonly base: BaseLearner,
    schema: Schema,
    private readonly state: ClusterTrackingState,
    private readonly seed: number,
  ) {
    this.width = schema.features.length;
    this.numeric = numericColumns(schema);
    this.classes = schema.classes.length;
    this.tracker = state.tracking && new Tracker(state.tracking.tracker);
    if (base.grow) this.grow = (grown) => this.growTo(grown);
    const snapshotOfBase = base.snapshot?.bind(base);
    if (snapshotOfBase) this.snapshot = async () => packWithBase(state, await snapshotOfBase());
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    const { tracking } = this.state;
    if (!tracking) return this.base.predict(batch);
    return andThen(this.base.predict(batch), (scores) => {
      this.latest = this.opinionsOn(batch, scores, tracking);
      const { tracked, base } = this.latest;
      const weight = trackerWeight(tracking.votes, this.lead(tracking));
      if (weight === 0) return scores;
      const mixed = new Float32Array(base.length);
      for (let at = 0; at < mixed.length; at++) mixed[at] = weight * tracked[at] + (1 - weight) * base[at];
      return mixed;
    });
  }

  observe(batch: PartitionedBatch): PseudoLabelling | undefined | Promise<PseudoLabelling | undefined> {
    const { state, latest, base } = this;
    const { tracking } = state;
    this.latest = undefined;
    const followed = (opinions?: Opinions): PseudoLabelling | undefined | Promise<PseudoLabelling | undefined> => {
      if (tracking && opinions) this.follow(tracking, opinions);
      else this.keep(batch);
      countBatch(state.count, batch);
      return andThen(base.observe?.(batch), (observed) => observed ?? undefined);
    };
    if (!tracking || latest?.batch === batch) return followed(latest);
    return andThen(base.predict(batch), (scores) => followed(this.opinionsOn(batch, scores, tracking)));
  }

  learn(batch: PartitionedBatch, given: LabelOracle): Diagnostics | Promise<Diagnostics> {
    this.latest = undefined;
    const { oracle, bought } = recordPurchases(given, batch.rows);
    return andThen(this.base.learn(batch, oracle), (learned) => {
      const rows: number[] = [];
      for (let row = 0; row < bought.length; row++) if (bought[row] !== NO_LABEL) rows.push(row);
      if (rows.length > 0)
        this.takeLabels(batch, { rows: Uint32Array.from(rows), labels: Uint16Array.from(rows, (row) => bought[row]) });
      const { tracking, count } = this.state;
      if (tracking && typeof batch.places === 'number')
        forgetBefore(tracking.notes, batch.places + count.shift + batch.rows);
      return learned;
    });
  }

  async close(): Promise<void> {
    await this.base.close?.();
  }

  /** A new class needs a group of its own, so the tracker starts anew. */
  private growTo(schema: Schema): void | Promise<void> {
    this.latest = undefined;
    if (schema.classes.length > this.classes) this.state.tracking = undefined;
    this.classes = schema.classes.length;
    return this.base.grow?.(schema);
  }

  private lead({ votes, tracker }: Tracking): number {
    const { count, labels, labelledAt } = this.state;
    const isDrought = count.seen - labelledAt > (DROUGHT * labelledAt) / labels;
    return isDrought ? leadInDrought(votes, tracker.moved) : votes.lead;
  }

  /** A group without votes has the base learner's opinion. */
  private opinionsOn(batch: PartitionedBatch, scores: Float32Array, { inputs, votes }: Tracking): Opinions {
    const { classes } = this;
    const { fit } = this.tracker as Tracker;
    const values = readInputs(inputs, batch.features(), this.width, Number.NaN);
    this.chances ??= classChances(votes);
    const { chances } = this;
    const base = asChances(scores, classes);
    const tracked = new Float32Array(scores.length);
    for (let row = 0, start = 0; row < batch.rows; row++, start += classes) {
      fit.fit(values, row * inputs.columns.length);
      let unclaimed = 1;
      for (let label = 0; label < classes; label++) {
        let chance = 0;
        for (let group = 0; group < classes; group++)
          chance += fit.groupChances[group] * chances[group * classes + label];
        tracked[start + label] = chance;
        unclaimed -= chance;
      }
      for (let at = start; at < start + classes && unclaimed > 0; at++) tracked[at] += unclaimed * base[at];
    }
    return { batch, values, tracked, base };
  }

  private follow(tracking: Tracking, { batch, values, tracked, base }: Opinions): void {
    const { classes } = this;
    const { votes, notes, inputs } = tracking;
    const tracker = this.tracker as Tracker;
    votes.lead = this.lead(tracking);
    for (let row = 0; row < batch.rows; row++) {
      const ofTracker = argmax(tracked, row * classes, classes);
      const ofBase = argmax(base, row * classes, classes);
      addNote(notes, tracker.follow(values, row * inputs.columns.length), ofTracker, ofBase);
      votes.differs += tracker.rate * (Number(ofTracker !== ofBase) - votes.differs);
      if (!tracker.isLost()) continue;
      this.drop(this.state.count.seen + row + 1);
      this.keep(batch);
      return;
    }
  }

  /** Keeps the rows that the next seed window may need. */
  private keep(batch: PartitionedBatch): void {
    const { state, classes } = this;
    const window = WINDOW.most * classes;
    const canTrack = this.numeric.length > 0 && classes ** 2 * this.numeric.length <= LARGEST_MODEL;
    if (!canTrack || state.count.seen + batch.rows + window < state.waitsUntil) return;
    const { recent } = state;
    state.recent = withBatch(sliceRows(recent, recent.labels.length - Math.max(0, window - batch.rows)), batch);
  }

  private drop(row: number): void {
    const { state } = this;
    state.waitsUntil = row + WINDOW.most * this.classes * (2 ** Math.min(state.drops++, MOST_DOUBLINGS) - 1);
    state.tracking = undefined;
    state.recent = noRows();
  }

  private takeLabels(batch: PartitionedBatch, revealed: Revealed): void {
    const { state } = this;
    const numbers = rowNumbers(state.count, batch, revealed);
    this.chances = undefined;
    state.labels += numbers.length;
    state.labelledAt = state.count.seen;
    if (!state.tracking) {
      labelLatestRows(state.recent, state.count, numbers, revealed);
      this.seedIfDue();
    }
    if (!state.tracking) return;
    const { votes, notes } = state.tracking;
    numbers.forEach((number, at) => {
      const [note, label] = [noteOf(notes, number), revealed.labels[at]];
      if (note) addVote(votes, note.group, label, Number(note.tracked === label) - Number(note.base === label));
    });
    this.tracker?.freeze();
    if (areMixed(votes)) this.drop(state.count.seen);
  }

  /** The window starts with the latest batch, or earlier if that is too short. The batch's other rows are followed. */
  private seedIfDue(): void {
    const { state, classes, width } = this;
    const { recent, count } = state;
    const kept = recent.labels.length;
    const rows = Math.min(WINDOW.most * classes, Math.max(WINDOW.fewest * classes, count.seen >> 1));
    if (classes < 2 || kept < rows || count.seen < state.waitsUntil) return;
    const start = Math.max(0, kept - Math.max(rows, count.latest.rows));
    const window = sliceRows(recent, start, start + rows);
    const inputs = chooseInputs(window.features, width, this.numeric);
    if (inputs.columns.length === 0) {
      this.drop(count.seen);
      return;
    }
    const random = new Random(this.seed, 'cluster tracking', state.drops);
    const mixture = seedMixture(readInputs(inputs, window.features, width, 0), window.labels, classes, random);
    const tracker = new Tracker(newTrackerState(mixture, rows));
    const notes = newNotes(count.seen - kept + start + rows);
    const rest = readInputs(inputs, recent.features.subarray((start + rows) * width), width, Number.NaN);
    state.tracking = { inputs, tracker: tracker.state, votes: newVotes(classes), notes };
    state.recent = noRows();
    this.tracker = tracker;
    for (let at = 0; at < rest.length && state.tracking; at += mixture.size) {
      addNote(notes, tracker.follow(rest, at), NO_LABEL, NO_LABEL);
      if (tracker.isLost()) this.drop(notes.end);
    }
  }
}
