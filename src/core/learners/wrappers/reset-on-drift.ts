import type { Diagnostics, LabelOracle, PseudoLabelling } from '../../learner.js';
import { isOwnCode } from '../../own-parts.js';
import { NO_LABEL, type Schema } from '../../schema.js';
import { argmax } from '../../support/arrays.js';
import { Failure } from '../../support/errors.js';
import type { PartitionedBatch } from '../../task.js';
import type { LearnerDefinition } from '../definition.js';
import type { BatchDetector } from '../parts/detectors/detector.js';
import { freeOracle, PredictionCache, recordPurchases, rowsFrom, speakFor } from './base-access.js';
import { BATCH_DETECTOR_OPTIONS, builtInDetector } from './detectors.js';
import { type NestedSnapshot, nestSnapshot, packWithBase, unnestSnapshot, unpackWithBase } from './nested-snapshot.js';
import { type BaseLearner, type CreateBase, defineWrapper } from './wrapper.js';

/** An alarm comes after the drift. So the new learner also gets this many of the batch's labels from before the alarm. */
const LABELS_BEFORE_ALARM = 32;

interface ResetState {
  /** The errors of a learner that has had no label yet are not watched. */
  hasLearned: boolean;
  /** After an alarm without labels, its place in the stream. The learner is replaced once a label from there on comes. */
  alarmPlace?: number;
  /** In a snapshot. */
  detector?: NestedSnapshot;
}

function withAlarm<Report extends PseudoLabelling>(report: Report, movedColumns?: string[]): Report {
  return { ...report, movedColumns, events: { ...report.events, drifts: (report.events?.drifts ?? 0) + 1 } };
}

class ResetOnDrift implements BaseLearner {
  private readonly cache = new PredictionCache();
  observe?: BaseLearner['observe'];
  grow?: BaseLearner['grow'];
  snapshot?: BaseLearner['snapshot'];

  constructor(
    private base: BaseLearner,
    private readonly createBase: CreateBase,
    private schema: Schema,
    private readonly detector: BatchDetector,
    private readonly state: ResetState,
    private readonly seed: number,
  ) {
    speakFor(this, () => [this.base, detector]);
    if (base.observe || detector.observe) this.observe = (batch) => this.watchRows(batch);
    if (base.grow && detector.grow) {
      this.grow = async (grown) => {
        this.cache.clear();
        this.schema = grown;
        await detector.grow?.(grown);
        await this.base.grow?.(grown);
      };
    }
    const snapshotOfDetector = detector.snapshot?.bind(detector);
    if (base.snapshot && snapshotOfDetector) {
      this.snapshot = async () => {
        const saved = { ...state, detector: nestSnapshot(await snapshotOfDetector()) };
        return packWithBase(saved, await (this.base as Required<BaseLearner>).snapshot());
      };
    }
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    return this.cache.predict(this.base, batch);
  }

  async learn(batch: PartitionedBatch, given: LabelOracle): Promise<Diagnostics> {
    const { state } = this;
    const watches = this.detector.update && state.hasLearned && given.remaining > 0;
    const scores = watches ? await this.cache.take(this.base, batch) : undefined;
    this.cache.clear();
    const { oracle, bought } = recordPurchases(given, batch.rows);
    const learned = await this.base.learn(batch, oracle);
    state.hasLearned ||= bought.some((label) => label !== NO_LABEL);
    const alarmRow = scores ? await this.watchErrors(scores, bought) : -1;
    const firstRow = alarmRow < 0 ? this.firstLabelSinceAlarm(batch, bought) : alarmRow;
    if (firstRow < 0) return learned;
    const { models, rules } = await this.restart(batch, bought, firstRow);
    return alarmRow < 0 ? { ...learned, models, rules } : withAlarm({ ...learned, models, rules });
  }

  /** Shows the arriving rows to a detector that needs no labels, and to the base. */
  private async watchRows(batch: PartitionedBatch): Promise<PseudoLabelling> {
    const { state, cache, base } = this;
    const alarm = await this.detector.observe?.(batch, async () =>
      state.hasLearned ? cache.take(base, batch) : undefined,
    );
    if (base.observe) cache.clear();
    const observed = (await base.observe?.(batch)) ?? {};
    if (!alarm) return observed;
    state.alarmPlace = typeof batch.places === 'number' ? batch.places + alarm.at : 0;
    return withAlarm(observed, alarm.columns);
  }

  /** Feeds the errors on the bought rows to the detector. Returns the row that raises an alarm, or -1. */
  private async watchErrors(scores: Float32Array, bought: Int16Array): Promise<number> {
    const classes = scores.length / bought.length;
    const rows: number[] = [];
    for (let row = 0; row < bought.length; row++) if (bought[row] !== NO_LABEL) rows.push(row);
    if (rows.length === 0) return -1;
    const errors = new Uint8Array(rows.map((row) => +(argmax(scores, row * classes, classes) !== bought[row])));
    const alarm = await this.detector.update?.(errors);
    return alarm ? rows[alarm.at] : -1;
  }

  private firstLabelSinceAlarm({ places }: PartitionedBatch, bought: Int16Array): number {
    const { alarmPlace } = this.state;
    if (alarmPlace === undefined) return -1;
    const placeOf = (row: number): number =>
      typeof places === 'number' ? places + row : (places?.[row] ?? alarmPlace);
    return bought.findIndex((label, row) => label !== NO_LABEL && placeOf(row) >= alarmPlace);
  }

  /** Replaces the learner by a new one, which learns the end of the batch from the labels already bought. */
  private async restart(batch: PartitionedBatch, bought: Int16Array, alarmRow: number): Promise<Diagnostics> {
    let first = alarmRow;
    for (let labels = 0; first > 0 && labels < LABELS_BEFORE_ALARM; ) if (bought[--first] !== NO_LABEL) labels++;
    const rest = rowsFrom(batch, first);
    await this.base.close?.();
    this.base = await this.createBase(this.schema);
    this.state.alarmPlace = undefined;
    await this.base.observe?.(rest);
    return this.base.learn(rest, freeOracle(bought.subarray(first), this.seed, batch.index));
  }
}

/**
 * Watches any learner's errors on the labels that it buys, or the arriving rows, and replaces it by a new one when a
 * detector raises an alarm (Gama, Medas, Castillo and Rodrigues 2004).
 *
 *     wescatter run sea --learner reset-on-drift --set base=naive-bayes --set detector=ddm
 */
export function resetOnDrift(defaultBase: LearnerDefinition): LearnerDefinition {
  return defineWrapper({
    name: 'reset-on-drift',
    summary: 'Wrapper: starts any learner afresh when a drift detector raises an alarm',
    defaultBase,
    options: BATCH_DETECTOR_OPTIONS,
    tuning: { detector: ['adwin', 'ddm', 'hddm'] },
    async create(createBase, schema, options, seed, snapshot, createDetector) {
      const saved = snapshot && unpackWithBase<ResetState>(snapshot);
      const { detector: nested, ...state } = saved?.state ?? { hasLearned: false };
      const ofDetector = nested && unnestSnapshot(nested);
      if (isOwnCode(options.detector) && !createDetector)
        throw new Failure(`The detector ${options.detector} was not loaded.`);
      const detector = await (createDetector
        ? createDetector(schema, seed, ofDetector)
        : builtInDetector(schema, options, ofDetector));
      try {
        return new ResetOnDrift(await createBase(schema, saved?.base), createBase, schema, detector, state, seed);
      } catch (error) {
        await detector.close?.();
        throw error;
      }
    },
  });
}
