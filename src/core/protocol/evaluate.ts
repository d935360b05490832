import type { Revealed } from '../learner.js';
import type { ScoringRules } from '../metrics/metric.js';
import type { OwnQuery } from '../own-parts.js';
import { NO_LABEL, type Schema, sizeOf } from '../schema.js';
import type { ProtocolSettings } from '../settings/protocol.js';
import { andThen, MemoryBatch, type PartitionedBatch, type PartitionedLearner } from '../task.js';
import { type BatchSequence, type BatchSpan, batchesOf, measureBatches } from './batches.js';
import { LearnerSchema, resizeScores } from './growth.js';
import { HostedBatch, type ScoringTerms, type SendOrder } from './hosted.js';
import { earnedBy, newBudget } from './labels/budget.js';
import { type DueRows, isImmediate, LabelDelivery, newDeliveryState } from './labels/delivery.js';
import { BatchOracle, countLabelled } from './labels/oracle.js';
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

export const EVERY_LABEL = { labels: 1, labelsPerBatch: undefined, query: 'random' };

export interface Observer {
  /** Called once for each batch, in order, when all its labels have come or the stream has ended. */
  onSettled?(batch: SettledBatch): void;
  /** Called after each batch, when the evaluation's state and the learner agree and can be saved together. `moment` is a recent `now()`. */
  betweenBatches?(span: BatchSpan, moment: number): Promise<void> | void;
}

/** What is known of a stream besides its rows, and how a run is watched. */
export interface EvaluationOptions {
  /** The class that two-class metrics are about, or -1. Default: the second of two. */
  positive?: number;
  /** For an endless stream without a chosen positive class: that class, from the rows of each of two classes so far. */
  findPositive?: (classCounts: Float64Array) => number;
  drifts?: number[];
  /** False for a learner whose scores are known not to be probabilities. */
  givesProbabilities?: boolean;
  /** Default: all rows. */
  labelledRows?: number;
  /** The schema that the learner was made with, if that is only a part of the source's. */
  schema?: Schema;
  /** In the batches before this row, the learner is offered only the labels of the random draw. */
  drawsUntil?: number;
  /** The warm-up's batches after the first are predicted and scored before they are learned. */
  scoresWarmup?: boolean;
  /** A user's query, which decides what is bought. */
  query?: OwnQuery;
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
  readonly rules: ScoringRules;
  /** Is told each schema that the learner takes. */
  onGrown?: (schema: Schema) => void;
  /** The settings by which labels are sold. */
  private readonly terms: ProtocolSettings;
  private readonly current: ProtocolState;
  private readonly observer: Observer;
  private readonly recorder: Recorder;
  private readonly known: LearnerSchema;
  private readonly delivery: LabelDelivery;
  private readonly sale: LabelSale;
  /** Only where scores are needed after their batch has passed. */
  private readonly unsettled?: UnsettledBatches;
  /** Infinite if the run needs more of single rows than hosts can return. */
  private readonly fewestHostedRows: number;
  private readonly isImmediate: boolean;
  private readonly query?: OwnQuery;
  /** Whether a query reads the scores that rows got on arrival. */
  private readonly hasQuery: boolean;
  private readonly drawsUntil: number;
  private readonly scoresWarmup: boolean;

  constructor(
    private readonly source: LabelledSource,
    readonly learner: PartitionedLearner,
    readonly settings: ProtocolSettings,
    private readonly options: EvaluationOptions = {},
  ) {
    const { positive, drifts, labelledRows = source.rows, schema = source.schema, observer = {} } = options;
    const { isEndless } = source;
    // An endless stream of one class is scored as one of two, as its AUCs will need the rows before the second came.
    const classes = Math.max(source.schema.classes.length, isEndless ? 2 : 1);
    const state = options.resumeFrom ?? {
      nextBatch: 0,
      nextRow: 0,
      learnerSchema: sizeOf(schema),
      labelsBeforeScoring: settings.fromModel === undefined ? 1 : 0,
      delivery: newDeliveryState(),
      unsettled: [],
      budget: newBudget(),
      queryMemory: {},
      history: newHistory(classes),
      detection: newDetection(drifts),
      log: newBatchLog(isEndless ? undefined : measureBatches(source, settings).count),
    };
    const { givesProbabilities } = options;
    this.rules = { ...scoringRules(state.history.classCounts.length, settings, positive), givesProbabilities };
    this.current = state;
    this.terms = source.labelsOnOffer ? { ...settings, ...EVERY_LABEL } : settings;
    this.observer = observer;
    this.drawsUntil = options.drawsUntil ?? 0;
    this.scoresWarmup = options.scoresWarmup ?? false;
    this.recorder = new Recorder(state, source, settings, this.rules, isEndless ? undefined : labelledRows);
    this.known = new LearnerSchema(source, learner, state.learnerSchema, async (wider) => {
      this.sale.grow(wider);
      this.onGrown?.(wider);
      await this.query?.grow?.(wider);
    });
    this.delivery = new LabelDelivery(source, settings, state.delivery, (row) => this.unsettled?.close(row, 1));
    this.sale = new LabelSale(schema, this.terms, state.budget, state.queryMemory);
    this.query = options.query;
    this.hasQuery = Boolean(this.query ?? this.sale.strategy);
    if (observer.onSettled || (this.hasQuery && !isImmediate(settings, source))) {
      this.unsettled = new UnsettledBatches(state.unsettled, source, this.rules, observer.onSettled?.bind(observer));
    }
    this.isImmediate = isImmediate(settings, source);
    const canHost = source.hostsOf && !this.hasQuery && !settings.sameChunk;
    this.fewestHostedRows = canHost ? Math.max(FEWEST_HOSTED_ROWS, classes ** 2) : Number.POSITIVE_INFINITY;
  }

  get learnerSchema(): Schema {
    return this.known.schema;
  }

  /** An untrained learner is not scored until as many labels have been due as its first batch has. */
  get isScoring(): boolean {
    return this.current.labelsBeforeScoring <= 0;
  }

  /** The class that the measurements are about. */
  get positive(): number {
    const { rules, options, current } = this;
    const isOpen = rules.classes === 2 && rules.threshold === undefined;
    return isOpen && options.findPositive ? options.findPositive(current.history.classCounts) : rules.positive;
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
    const { source, learner, settings, recorder, sale, unsettled, current, known } = this;
    for (;;) {
      const next = batches();
      const span = next instanceof Promise ? await next : next;
      if (!span) return;
      const endRow = span.start + span.rows;
      const batch = source.batch(span.index, span.start, span.rows, settings.partitions);
      batch.places = span.start;
      const labels = source.labels(span.start, span.rows);
      const hosted = span.rows >= this.fewestHostedRows ? this.hostArrived(span, batch, labels) : undefined;

      recorder.startClock();
      const predicted = this.isPredicted(span) ? (span.scores ?? this.predict(batch, endRow)) : undefined;
      let scores = predicted instanceof Promise ? await predicted : predicted;
      const { isScoring } = this;
      const labelled = recorder.arrived(span, labels, hosted ? hosted.outcome(scores) : scores, isScoring);
      const onOffer = source.labelsOnOffer?.(span.start, span.rows);
      if (!span.isWarmup) current.budget.arrived += earnedBy(this.terms, onOffer ? countLabelled(onOffer) : labelled);
      unsettled?.add(span, hosted ? hosted.rowScores(scores) : scores, isScoring);
      if (span.index === 0 && !isScoring) current.labelsBeforeScoring = Math.max(1, this.labelsToCome(span, labels));
      // A query reads the scores during `learn`, by when the learner may have reused its array.
      if (this.hasQuery && !unsettled) scores = scores?.slice();

      if (!known.knowsRows(endRow)) await known.takeCategories(endRow);
      if (learner.observe) {
        recorder.startClock();
        const observed = learner.observe(this.readable(batch, endRow));
        recorder.observed(span, (observed instanceof Promise ? await observed : observed) ?? undefined, labels);
      }

      const due = this.delivery.after(span, { batch, labels: onOffer ?? labels });
      if (due) {
        this.countDue(due.labels);
        if (known.lacksClasses) await known.takeClasses(due.labels);
        if (this.hasQuery && unsettled) scores = unsettled.scoresOf(due.places, due.batch.rows);
        const learning = hosted && this.isImmediate ? hosted : this.hostDue(due, span, hosted && batch);
        due.batch.places = due.places;
        due.batch = this.readable(due.batch, endRow);
        const isDrawn = span.start < this.drawsUntil;
        const oracle = this.openSale(due, isDrawn ? undefined : scores);
        const offered = isDrawn || this.query ? await this.resale(due, oracle, isDrawn ? undefined : scores) : oracle;
        recorder.startClock();
        const learned = learner.learn(due.batch, offered);
        const diagnostics = learned instanceof Promise ? await learned : learned;
        recorder.learned(span, due, diagnostics, sale.close(due, oracle), learning?.pseudoCounts);
        unsettled?.close(due.places, due.batch.rows, BatchOracle.revealed(oracle));
        if (settings.sameChunk && !warmupRows(due, settings.warmup)) {
          recorder.rescored(await this.predict(due.batch, 0), due.labels, BatchOracle.revealed(oracle));
        }
      }

      unsettled?.settle();
      current.nextBatch++;
      current.nextRow = endRow;
      const pause = this.observer.betweenBatches?.(span, recorder.moment);
      if (pause) await pause;
    }
  }

  /** Rows before `endRow` as the learner can read them: a category that it lacks is a missing value. */
  readable(batch: PartitionedBatch, endRow: number): PartitionedBatch {
    return this.known.readable(batch, endRow, this.settings.partitions);
  }

  /** The learner's scores for rows before `endRow`, with one for every class that is scored. */
  predict(batch: PartitionedBatch, endRow: number): Float32Array | Promise<Float32Array> {
    const { classes } = this.known.size;
    const scores = this.learner.predict(this.readable(batch, endRow));
    if (classes === this.rules.classes) return scores;
    return andThen(scores, (own) => resizeScores(own, classes, this.rules.classes));
  }

  /** Between two batches of an endless stream: scores and learns rows whose labels came after their batch had passed. */
  async learnLate(late: LateRows): Promise<void> {
    const { features, scores, scoredLabels, labelsOnOffer: labels } = late;
    const { recorder, sale, settings } = this;
    const { nextBatch, nextRow, budget, history, log } = this.current;
    const index = nextBatch - 1;
    recorder.score(index, nextRow, scores, scoredLabels);
    addToHistory(
      history,
      late.labels.filter((_, row) => scoredLabels[row] < 0),
    );
    history.isOutOfOrder = true;
    log.rowsBeforeLabels += late.rowsBeforeLabels;
    if (nextRow >= settings.warmup) budget.arrived += earnedBy(this.terms, countLabelled(labels));
    this.countDue(labels);
    await this.known.takeClasses(labels);
    const rows = Object.assign(new MemoryBatch(index, labels.length, features, 1, late.tokens), {
      places: late.places,
    });
    const batch = this.readable(rows, nextRow);
    const due = { batch, labels, places: nextRow, recordIndex: index };
    const oracle = this.openSale(due, scores);
    const offered = this.query ? await this.resale(due, oracle, scores) : oracle;
    recorder.startClock();
    const diagnostics = await this.learner.learn(due.batch, offered);
    recorder.learned({ start: nextRow, rows: 0 }, due, diagnostics, sale.close(due, oracle));
  }

  /** Between two rows of an endless stream: scores further classes from now on. */
  addClasses(classes: number): void {
    const { rules, recorder, state } = this;
    for (const batch of state.unsettled) batch.scores &&= resizeScores(batch.scores, rules.classes, classes);
    recorder.addClasses(classes);
    rules.classes = classes;
  }

  /** Of scores for all classes, those for the classes that the learner has. */
  learnerScores(scores: Float32Array): Float32Array {
    return resizeScores(scores, this.rules.classes, this.known.size.classes);
  }

  /** Forgets all scores so far, so that only later rows count. */
  restartScoring(): void {
    this.recorder.restartScoring();
  }

  /** What has been measured so far. */
  measurements(): Measurements {
    return measurementsOf(this.state, this.terms, this.rules, this.positive);
  }

  /** Ends the stream: the labels that are still delayed never arrive. */
  finish(): Measurements {
    this.unsettled?.settle(true);
    return this.measurements();
  }

  private isPredicted(span: BatchSpan): boolean {
    return !onlyTrains(span, this.settings) || (this.scoresWarmup && span.index > 0);
  }

  /** How many rows of a batch have a label that will ever be due. */
  private labelsToCome({ start, rows }: BatchSpan, labels: Int16Array): number {
    const times = this.source.labelTimes?.(start, rows);
    return countLabelled(times ? labels.filter((_, row) => Number.isFinite(times[row])) : labels);
  }

  private countDue(labels: Int16Array): void {
    if (!this.isScoring) this.current.labelsBeforeScoring -= countLabelled(labels);
  }

  private openSale(due: DueRows, scores?: Float32Array): BatchOracle {
    return this.sale.open(due, this.sale.strategy && scores && this.learnerScores(scores));
  }

  /** Buys what a user's query chooses by the scores. Without either, and in the warm-up, it buys the random draw. */
  private async buy(due: DueRows, oracle: BatchOracle, scores?: Float32Array): Promise<Revealed> {
    const { query, settings } = this;
    if (!query || !scores || warmupRows(due, settings.warmup)) return oracle.draw();
    const offer = { scores: this.learnerScores(scores), candidates: oracle.available(), allowance: oracle.remaining };
    return oracle.ask((await query.choose(due.batch, offer)).toSorted());
  }

  /** Buys in the learner's place, and gives it an oracle that sells only those labels. */
  private async resale(due: DueRows, oracle: BatchOracle, scores?: Float32Array): Promise<BatchOracle> {
    const { batch } = due;
    const drawn = await this.buy(due, oracle, scores);
    await this.query?.learn?.(batch, drawn);
    const labels = new Int16Array(batch.rows).fill(NO_LABEL);
    drawn.rows.forEach((row, at) => {
      labels[row] = drawn.labels[at];
    });
    const { seed, readsHiddenLabels } = this.settings;
    return new BatchOracle(labels, { allowance: drawn.rows.length, seed, batch: batch.index, readsHiddenLabels });
  }

  /** Whether the hosts of the partitions can do the work on rows from `start` on, once `span` has arrived. */
  private canHost(start: number, span: BatchSpan): boolean {
    const { learner, settings, known } = this;
    if (!learner.scoresOnHosts || start < settings.warmup || span.start < this.drawsUntil) return false;
    return !known.lacksClasses && known.knowsRows(span.start + span.rows);
  }

  private hostArrived(span: BatchSpan, batch: PartitionedBatch, labels: Int16Array): HostedBatch | undefined {
    if (!this.canHost(span.start, span)) return undefined;
    const scoring = this.isPredicted(span) && this.isScoring ? this.recorder.scoringTerms(labels) : undefined;
    return this.host(batch, span.start, this.isImmediate ? labels : undefined, scoring);
  }

  /** `tested` was on the hosts without a draw. A learner must not reuse that pass, so it gets the rows as a new batch. */
  private hostDue(due: DueRows, span: BatchSpan, tested: PartitionedBatch | undefined): HostedBatch | undefined {
    const { index, rows } = due.batch;
    if (rows < this.fewestHostedRows || typeof due.places !== 'number') return undefined;
    if (due.batch === tested) due.batch = this.source.batch(index, due.places, rows, this.settings.partitions);
    return this.canHost(due.places, span) ? this.host(due.batch, due.places, due.labels) : undefined;
  }

  /** Leaves a batch's rows to its hosts. They score it by `scoring`, and draw among `dueLabels`. */
  private host(batch: PartitionedBatch, start: number, dueLabels?: Int16Array, scoring?: ScoringTerms): HostedBatch {
    const { source, settings } = this;
    const send = source.hostsOf?.(start, batch.rows, settings.partitions) as SendOrder;
    const draw = dueLabels && { seed: settings.seed, batch: batch.index, count: this.sale.nextAllowance(dueLabels) };
    const hosted = new HostedBatch(send, draw, scoring, this.unsettled !== undefined);
    Object.assign(batch, { hosts: hosted.hosts });
    return hosted;
  }
}
