import type { Diagnostics, Learner } from '../learner.js';
import type { Schema } from '../schema.js';
import { now } from '../support/clock.js';
import { Random } from '../support/random.js';
import type { PartitionedBatch } from '../task.js';
import { type BatchLog, entryOf, logLearning, newBatchLog } from './batch-log.js';
import { BatchOracle, countLabelled, labelsAllowed, type OracleTerms } from './oracle.js';
import { QUERY_STRATEGIES, type QueryMemory } from './queries/index.js';
import { advanceBaselines, newScoreboard, type Scoreboard, scoreBatch, tallyPredictions } from './scoreboard.js';
import type { ProtocolSettings } from './settings.js';

/** A stream as the protocol reads it. Only the protocol ever holds one, so only it can reach a label. */
export interface LabelledSource {
  rows: number;
  schema: Schema;
  labels(start: number, rows: number): Int16Array;
  batch(index: number, start: number, rows: number, partitions: number): PartitionedBatch;
  /** For a batch of a size whose tasks run elsewhere: resolves once this thread has nothing to do but wait for them. */
  whenIdle?(rows: number): Promise<void> | undefined;
}

/** A batch that has arrived. The first has no scores. */
interface Arrival {
  index: number;
  scores?: Float32Array;
}

/** A batch that the protocol is working on. */
interface OpenBatch extends Arrival {
  batch: PartitionedBatch;
  labels: Int16Array;
  oracle: BatchOracle | undefined;
}

/** All that the protocol remembers between two batches. Plain data, so a checkpoint can hold it. */
export interface ProtocolState {
  nextBatch: number;
  /** Batches whose labels are still on their way. */
  waiting: Arrival[];
  labelledRowsDelivered: number;
  labelsUsed: number;
  queryMemory: QueryMemory;
  scoreboard: Scoreboard;
  log: BatchLog;
}

/** A batch that the protocol has finished with. */
export interface SettledBatch extends Arrival {
  start: number;
  labels: Int16Array;
  /** 1 for each row whose label was bought. Left out when the batch's labels never arrived. */
  revealed?: Uint8Array;
}

export interface Observer {
  /** Called once per batch, in order. */
  onSettled?(batch: SettledBatch): void;
  /** Called after each step, when the state and the learner agree and can be saved together. `moment` is a recent `now()`. */
  betweenBatches?(state: ProtocolState, rowsDone: number, moment: number): Promise<void> | void;
}

/** The one evaluation loop: each batch is predicted and scored, and learned `delay` batches later. */
export class Evaluation {
  readonly state: ProtocolState;
  private readonly batches: number;

  constructor(
    private readonly source: LabelledSource,
    private readonly learner: Learner<PartitionedBatch>,
    private readonly settings: ProtocolSettings,
    private readonly observer: Observer = {},
    resumeFrom?: ProtocolState,
  ) {
    this.batches = Math.ceil(source.rows / settings.batchSize);
    this.state = resumeFrom ?? {
      nextBatch: 0,
      waiting: [],
      labelledRowsDelivered: 0,
      labelsUsed: 0,
      queryMemory: {},
      scoreboard: newScoreboard(source.schema.classes.length),
      log: newBatchLog(this.batches),
    };
  }

  /** Runs to the end of the stream. Returns how many labels the budget allowed for batches that were never delivered. */
  async run(): Promise<number> {
    const { state, settings, learner, source } = this;
    while (state.nextBatch < this.batches) {
      const index = state.nextBatch;
      const arrived = this.open({ index });
      const { batch } = arrived;
      // The protocol's own work is done while the workers are busy, if there are any.
      const readied = settings.delay === 0 && source.whenIdle?.(batch.rows)?.then(() => this.drawAhead(arrived));
      let started = now();
      const scores = index > 0 ? learner.predict(batch) : undefined;
      arrived.scores = scores instanceof Promise ? await scores : scores;
      let ended = now();
      entryOf(state.log, index).testSeconds += (ended - started) / 1000;
      if (readied) await readied;
      const scored = source.whenIdle?.(batch.rows)?.then(() => this.score(arrived));
      // Its failure is thrown below, once the learner has come to rest.
      if (scored) scored.catch(() => {});
      else this.score(arrived);
      const due = settings.delay === 0 ? arrived : this.postpone(arrived);
      if (due) {
        const oracle = due.oracle ?? this.oracleFor(due);
        started = now();
        const learned = learner.learn(due.batch, oracle);
        const diagnostics = learned instanceof Promise ? await learned : learned;
        ended = now();
        entryOf(state.log, due.index).trainSeconds += (ended - started) / 1000;
        this.settle(due, oracle, diagnostics);
        if (settings.sameChunk) await this.scoreInHindsight(due, BatchOracle.revealed(oracle));
      }
      if (scored) await scored;
      state.nextBatch++;
      const pause = this.observer.betweenBatches?.(state, index * settings.batchSize + batch.rows, ended);
      if (pause) await pause;
    }
    return this.abandonWaiting();
  }

  private open({ index, scores }: Arrival): OpenBatch {
    const { batchSize, partitions } = this.settings;
    const batch = this.source.batch(index, index * batchSize, this.rowsAt(index), partitions);
    return { index, scores, batch, labels: this.labelsAt(index), oracle: undefined };
  }

  private drawAhead(arrived: OpenBatch): void {
    arrived.oracle = this.oracleFor(arrived);
    BatchOracle.drawAhead(arrived.oracle);
  }

  private score({ index, scores, labels }: OpenBatch): void {
    const { log, scoreboard } = this.state;
    const entry = entryOf(log, index);
    entry.batches++;
    entry.rows += labels.length;
    if (scores) {
      const { rows, correct } = scoreBatch(scoreboard, scores, labels);
      entry.tested.rows += rows;
      entry.tested.correct += correct;
    }
    advanceBaselines(scoreboard, labels, index > 0);
  }

  /** Puts a batch in line for its labels, and returns the one whose labels arrive now. */
  private postpone({ index, scores }: Arrival): OpenBatch | undefined {
    const { waiting } = this.state;
    const needsScores = this.observer.onSettled || this.settings.query in QUERY_STRATEGIES;
    waiting.push({ index, scores: needsScores ? scores?.slice() : undefined });
    const due = waiting.length > this.settings.delay ? waiting.shift() : undefined;
    return due && this.open(due);
  }

  /** Adds a batch's labelled rows to the budget. Call it once for each batch, in order. */
  private oracleFor(arrival: OpenBatch): BatchOracle {
    const { labels } = arrival;
    const { state, settings } = this;
    const labelled = countLabelled(labels);
    state.labelledRowsDelivered += labelled;
    const credit = labelsAllowed(settings.labels, state.labelledRowsDelivered) - state.labelsUsed;
    return new BatchOracle(labels, {
      allowance: Math.min(labelled, credit),
      seed: settings.seed,
      batch: arrival.index,
      order: this.queryOrder(arrival, credit),
      readsHiddenLabels: settings.readsHiddenLabels,
    });
  }

  /** Books what the learner bought and reported. */
  private settle({ index, batch, scores, labels }: OpenBatch, oracle: BatchOracle, diagnostics: Diagnostics): void {
    const { state } = this;
    const spent = BatchOracle.close(oracle);
    state.labelsUsed += spent;
    entryOf(state.log, index).labels += spent;
    const context = { schema: this.source.schema, batch, memory: state.queryMemory };
    QUERY_STRATEGIES[this.settings.query]?.remember?.(context, BatchOracle.purchases(oracle));
    logLearning(state.log, index, diagnostics, labels);
    const start = index * this.settings.batchSize;
    this.observer.onSettled?.({ index, scores, start, labels, revealed: BatchOracle.revealed(oracle) });
  }

  private async scoreInHindsight({ batch, labels }: OpenBatch, revealed: Uint8Array): Promise<void> {
    const scores = await this.learner.predict(batch);
    tallyPredictions(this.state.scoreboard.sameChunk, scores, labels);
    tallyPredictions(this.state.scoreboard.unqueried, scores, labels, revealed);
  }

  /** Undefined, which means random, for the first batch too: it has no scores to go by. */
  private queryOrder(arrival: OpenBatch, credit: number): OracleTerms['order'] {
    const { query, labels: budget, seed } = this.settings;
    const strategy = QUERY_STRATEGIES[query];
    if (!strategy || arrival.index === 0) return undefined;
    const { queryMemory: memory, scoreboard } = this.state;
    const { classes } = scoreboard;
    const random = new Random(seed, 'query', arrival.index);
    return (candidates, allowance) =>
      strategy({
        schema: this.source.schema,
        batch: arrival.batch,
        scores: arrival.scores as Float32Array,
        classes,
        candidates,
        allowance,
        credit,
        budget,
        random,
        memory,
      });
  }

  private abandonWaiting(): number {
    const { labels: budget, batchSize } = this.settings;
    const delivered = this.state.labelledRowsDelivered;
    let undelivered = 0;
    for (const arrival of this.state.waiting) {
      const labels = this.labelsAt(arrival.index);
      undelivered += countLabelled(labels);
      this.observer.onSettled?.({ ...arrival, start: arrival.index * batchSize, labels });
    }
    return labelsAllowed(budget, delivered + undelivered) - labelsAllowed(budget, delivered);
  }

  private rowsAt(index: number): number {
    return Math.min(this.settings.batchSize, this.source.rows - index * this.settings.batchSize);
  }

  private labelsAt(index: number): Int16Array {
    return this.source.labels(index * this.settings.batchSize, this.rowsAt(index));
  }
}
