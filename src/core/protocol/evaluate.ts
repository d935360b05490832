import type { ScoringRules } from '../metrics/metric.js';
import type { ProtocolSettings } from '../settings/protocol.js';
import { MemoryBatch, type PartitionedBatch, type PartitionedLearner } from '../task.js';
import { type BatchSequence, type BatchSpan, batchesOf, measureBatches } from './batches.js';
import { HostedBatch } from './hosted/batch-hosts.js';
import { earnedBy, newBudget } from './labels/budget.js';
import { isImmediate, LabelDelivery, newDeliveryState } from './labels/delivery.js';
import { BatchOracle } from './labels/oracle.js';
import { LabelSale, warmupRows } from './labels/sale.js';
import { type SettledBatch, UnsettledBatches } from './labels/unsettled.js';
import type { LateRows } from './live/awaited.js';
import { newBatchLog } from './record/batch-log.js';
import { newDetection } from './record/detection.js';
import { Recorder } from './record/recorder.js';
import { addToHistory, newHistory } from './record/scoreboard.js';
import { type Measurements, measurementsOf } from './record/summary.js';
import type { LabelledSource } from './source.js';
import type { ProtocolState } from './state.js';

/** A smaller batch, or one with fewer rows than its confusion matrix has cells, is not worth a set of sums of its own. */
const FEWEST_HOSTED_ROWS = 1000;

export interface Observer {
  /** Called once for each batch, in order, when all its labels have come or the stream has ended. */
  onSettled?(batch: SettledBatch): void;
  /** Called after each batch, when the evaluation's state and the learner agree and can be saved together. `moment` is a recent `now()`. */
  betweenBatches?(span: BatchSpan, moment: number, evaluation: Evaluation): Promise<void> | void;
}

/** What is known of a stream besides its rows, and how a run is watched. */
export interface EvaluationOptions {
  /** The class that two-class metrics are about, or -1. Default: the second of two. */
  positive?: number;
  drifts?: number[];
  /** Default: all rows. */
  labelledRows?: number;
  /** The stream's length is not known. */
  isEndless?: boolean;
  observer?: Observer;
  resumeFrom?: ProtocolState;
}

export function scoringRules(classes: number, { threshold }: ProtocolSettings, positive?: number): ScoringRules {
  return { classes, positive: positive ?? (classes === 2 ? 1 : -1), threshold };
}

/** Without a warm-up, an untrained learner's first batch only trains. */
export function onlyTrains(
  { index, isWarmup }: Pick<BatchSpan, 'index' | 'isWarmup'>,
  settings: ProtocolSettings,
): boolean {
  return isWarmup || (index === 0 && settings.fromModel === undefined);
}

/** The one evaluation loop, prequential: predict a batch, score it, deliver the labels that are due, and learn them. */
export class Evaluation {
  private readonly current: ProtocolState;
  private readonly observer: Observer;
  private readonly recorder: Recorder;
  private readonly delivery: LabelDelivery;
  private readonly sale: LabelSale;
  /** Only where scores are needed after their batch has passed. */
  private readonly unsettled?: UnsettledBatches;
  /** Infinite if the run needs the scores or bought labels of single rows, or learns rows after their batch. */
  private readonly fewestHostedRows: number;

  constructor(
    private readonly source: LabelledSource,
    private readonly learner: PartitionedLearner,
    private readonly settings: ProtocolSettings,
    { positive, drifts, labelledRows = source.rows, isEndless, observer = {}, resumeFrom }: EvaluationOptions = {},
  ) {
    const { schema } = source;
    const state = resumeFrom ?? {
      nextBatch: 0,
      nextRow: 0,
      delivery: newDeliveryState(),
      unsettled: [],
      budget: newBudget(),
      queryMemory: {},
      history: newHistory(schema.classes.length),
      detection: newDetection(drifts),
      log: newBatchLog(isEndless ? undefined : measureBatches(source, settings).count),
    };
    const rules = scoringRules(schema.classes.length, settings, positive);
    this.current = state;
    this.observer = observer;
    this.recorder = new Recorder(state, source, settings, rules, isEndless ? undefined : labelledRows);
    this.delivery = new LabelDelivery(source, settings, state.delivery, (row) => this.unsettled?.close(row, 1));
    this.sale = new LabelSale(schema, settings, state.budget, state.queryMemory);
    if (observer.onSettled || (this.sale.strategy && !isImmediate(settings, source))) {
      this.unsettled = new UnsettledBatches(state.unsettled, source, observer.onSettled?.bind(observer));
    }
    const needsRows = this.unsettled || this.sale.strategy || settings.sameChunk || isEndless;
    const canHost = !needsRows && isImmediate(settings, source);
    this.fewestHostedRows = canHost ? Math.max(FEWEST_HOSTED_ROWS, rules.classes ** 2) : Number.POSITIVE_INFINITY;
  }

  /** For a checkpoint. It is the live state, not a copy. */
  get state(): ProtocolState {
    this.recorder.flush();
    this.unsettled?.dropSettled();
    return this.current;
  }

  /**
   * Takes the batches to their end; by default, the rest of the source. It awaits only what really is a promise, since
   * an `await` costs more than the work on a batch of one row.
   */
  async run(batches: BatchSequence = batchesOf(this.source, this.settings, this.current)): Promise<void> {
    const { source, learner, settings, recorder, sale, unsettled, current } = this;
    for (;;) {
      const next = batches();
      const span = next instanceof Promise ? await next : next;
      if (!span) return;
      const batch = source.batch(span.index, span.start, span.rows, settings.partitions);
      const labels = source.labels(span.start, span.rows);
      const hosted = span.rows >= this.fewestHostedRows ? this.host(span, batch, labels) : undefined;

      recorder.startClock();
      const predicted = onlyTrains(span, settings) ? undefined : (span.scores ?? learner.predict(batch));
      let scores = predicted instanceof Promise ? await predicted : predicted;
      recorder.arrived(span, labels, hosted ? hosted.outcome(scores) : scores);
      unsettled?.add(span, scores);
      // A query reads the scores during `learn`, by when the learner may have reused its array.
      if (sale.strategy && !unsettled) scores = scores?.slice();

      if (learner.observe) {
        recorder.startClock();
        const observed = learner.observe(batch);
        recorder.observed(span, (observed instanceof Promise ? await observed : observed) ?? undefined, labels);
      }

      const due = this.delivery.after(span, { batch, labels });
      if (due) {
        const oracle = sale.open(
          due,
          sale.strategy && unsettled ? unsettled.scoresOf(due.places, due.batch.rows) : scores,
        );
        recorder.startClock();
        const learned = learner.learn(due.batch, oracle);
        const diagnostics = learned instanceof Promise ? await learned : learned;
        recorder.learned(span, due, diagnostics, sale.close(due, oracle), hosted?.pseudoCounts);
        unsettled?.close(due.places, due.batch.rows, BatchOracle.revealed(oracle));
        if (settings.sameChunk && !warmupRows(due, settings.warmup)) {
          recorder.rescored(await learner.predict(due.batch), due.labels, BatchOracle.revealed(oracle));
        }
      }

      unsettled?.settle();
      current.nextBatch++;
      current.nextRow += span.rows;
      const pause = this.observer.betweenBatches?.(span, recorder.moment, this);
      if (pause) await pause;
    }
  }

  /** Between two batches of an endless stream: scores and learns rows whose labels came after their batch had passed. */
  async learnLate({ features, labels, scores, scoredLabels }: LateRows): Promise<void> {
    const { recorder, sale, settings } = this;
    const { nextBatch, nextRow, budget, history } = this.current;
    const index = nextBatch - 1;
    recorder.score(index, nextRow, scores, scoredLabels);
    addToHistory(
      history,
      labels.filter((_, row) => scoredLabels[row] < 0),
    );
    if (nextRow >= settings.warmup) budget.arrived += earnedBy(settings, labels.length);
    const due = { batch: new MemoryBatch(index, labels.length, features), labels, places: nextRow, recordIndex: index };
    const oracle = sale.open(due, scores);
    recorder.startClock();
    const diagnostics = await this.learner.learn(due.batch, oracle);
    recorder.learned({ start: nextRow, rows: 0 }, due, diagnostics, sale.close(due, oracle));
  }

  /** Forgets all scores so far, so that only later rows count. */
  restartScoring(): void {
    this.recorder.restartScoring();
  }

  /** What has been measured so far. */
  measurements(): Measurements {
    return measurementsOf(this.state, this.settings, this.recorder.rules);
  }

  /** Ends the stream: the labels that are still delayed never arrive. */
  finish(): Measurements {
    this.unsettled?.settle(true);
    return this.measurements();
  }

  /** Leaves the work on a batch's rows to the hosts of its partitions, if the source and the learner allow it. */
  private host(span: BatchSpan, batch: PartitionedBatch, labels: Int16Array): HostedBatch | undefined {
    const { source, learner, settings } = this;
    if (!source.hostsOf || !learner.scoresOnHosts || span.isWarmup) return undefined;
    const hosted = new HostedBatch(
      source.hostsOf(span.start, span.rows, settings.partitions),
      { seed: settings.seed, batch: span.index, count: this.sale.nextAllowance(labels) },
      onlyTrains(span, settings) ? undefined : this.recorder.scoringTerms(labels),
    );
    Object.assign(batch, { hosts: hosted.hosts });
    return hosted;
  }
}
