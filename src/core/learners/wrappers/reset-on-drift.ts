import type { Diagnostics, LabelOracle } from '../../learner.js';
import { NO_LABEL, type Schema } from '../../schema.js';
import { argmax } from '../../support/arrays.js';
import type { PartitionedBatch } from '../../task.js';
import type { LearnerDefinition } from '../definition.js';
import type { Detector } from '../parts/detectors/detector.js';
import { detectorNamed, detectorOption } from '../parts/detectors/index.js';
import { freeOracle, PredictionCache, recordPurchases, rowsFrom } from './base-access.js';
import { packWithBase, unpackWithBase } from './nested-snapshot.js';
import { type BaseLearner, type CreateBase, defineWrapper } from './wrapper.js';

/** An alarm comes after the drift. So the new learner also gets this many of the batch's labels from before the alarm. */
const LABELS_BEFORE_ALARM = 32;

/** Snapshots store this as it is. */
interface ResetState {
  detector: unknown;
  /** The errors of a learner that has had no label yet are not watched. */
  hasLearned: boolean;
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
    private readonly detector: Detector,
    private readonly state: ResetState,
    private readonly seed: number,
  ) {
    if (base.observe) {
      this.observe = (batch) => {
        this.cache.clear();
        return this.base.observe?.(batch);
      };
    }
    if (base.grow) {
      this.grow = (grown) => {
        this.cache.clear();
        this.schema = grown;
        return this.base.grow?.(grown);
      };
    }
    if (base.snapshot)
      this.snapshot = async () => packWithBase(state, await (this.base as Required<BaseLearner>).snapshot());
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    return this.cache.predict(this.base, batch);
  }

  async learn(batch: PartitionedBatch, given: LabelOracle): Promise<Diagnostics> {
    const { state } = this;
    const scores = state.hasLearned && given.remaining > 0 ? await this.cache.take(this.base, batch) : undefined;
    this.cache.clear();
    const { oracle, bought } = recordPurchases(given, batch.rows);
    const learned = await this.base.learn(batch, oracle);
    state.hasLearned ||= bought.some((label) => label !== NO_LABEL);
    const alarmRow = scores ? this.findAlarm(scores, bought) : -1;
    if (alarmRow < 0) return learned;
    const { models, rules } = await this.restart(batch, bought, alarmRow);
    return { ...learned, models, rules, events: { ...learned.events, drifts: (learned.events?.drifts ?? 0) + 1 } };
  }

  async close(): Promise<void> {
    await this.base.close?.();
  }

  /** Feeds the errors on the bought rows to the detector. Returns the row that raises an alarm, or -1. */
  private findAlarm(scores: Float32Array, bought: Int16Array): number {
    const classes = scores.length / bought.length;
    for (let row = 0; row < bought.length; row++) {
      if (bought[row] === NO_LABEL) continue;
      const error = argmax(scores, row * classes, classes) === bought[row] ? 0 : 1;
      if (this.detector.update(this.state.detector, error) === 'drift') return row;
    }
    return -1;
  }

  /** Replaces the learner by a new one, which learns the end of the batch from the labels already bought. */
  private async restart(batch: PartitionedBatch, bought: Int16Array, alarmRow: number): Promise<Diagnostics> {
    let first = alarmRow;
    for (let labels = 0; first > 0 && labels < LABELS_BEFORE_ALARM; ) if (bought[--first] !== NO_LABEL) labels++;
    const rest = rowsFrom(batch, first);
    await this.base.close?.();
    this.base = await this.createBase(this.schema);
    this.state.detector = this.detector.start();
    await this.base.observe?.(rest);
    return this.base.learn(rest, freeOracle(bought.subarray(first), this.seed, batch.index));
  }
}

/**
 * Watches any learner's errors on the labels that it buys, and replaces it by a new one when a detector raises an
 * alarm (Gama, Medas, Castillo and Rodrigues 2004).
 *
 *     wescatter run sea --learner reset-on-drift --set base=naive-bayes --set detector=ddm
 */
export function resetOnDrift(defaultBase: LearnerDefinition): LearnerDefinition {
  return defineWrapper({
    name: 'reset-on-drift',
    summary: 'Wrapper: starts any learner afresh when a drift detector raises an alarm',
    defaultBase,
    options: { detector: detectorOption },
    tuning: { detector: ['adwin', 'ddm', 'hddm'] },
    async create(createBase, schema, options, seed, snapshot) {
      const detector = detectorNamed(options.detector);
      const saved = snapshot && unpackWithBase<ResetState>(snapshot);
      const state = saved?.state ?? { detector: detector.start(), hasLearned: false };
      return new ResetOnDrift(await createBase(schema, saved?.base), createBase, schema, detector, state, seed);
    },
  });
}
