import type { Learner } from '../../learner.js';
import { NO_LABEL } from '../../schema.js';
import type { ProtocolSettings } from '../../settings/protocol.js';
import { concatenate } from '../../support/arrays.js';
import { now } from '../../support/clock.js';
import { andThen, MemoryBatch, type PartitionedBatch } from '../../task.js';
import { type BatchSpan, batchAt, periodStart } from '../batches.js';
import { type Evaluation, onlyTrains } from '../evaluate.js';
import type { ProtocolState } from '../state.js';
import type { AwaitedLabels } from './awaited.js';
import type { ArrivingRows, LiveSource } from './source.js';

/** Consecutive rows with their scores, which are valid until the call returns. */
export interface PredictedRows extends Pick<ArrivingRows, 'ids' | 'times'> {
  start: number;
  rows: number;
  scores: Float32Array;
}

export interface LiveParts {
  source: LiveSource;
  evaluation: Evaluation;
  learner: Learner<PartitionedBatch>;
  settings: ProtocolSettings;
  /** Present if rows have ids. */
  awaited?: AwaitedLabels;
  onPredicted(rows: PredictedRows): void;
}

/**
 * Turns rows that arrive in pieces of any size into the protocol's sequence of batches. Each piece is predicted at once,
 * and a batch goes to the protocol when it is full. How the rows were cut into pieces changes no figure.
 */
export class LiveFeed {
  private readonly state: ProtocolState;
  private predictedRows = 0;
  /** Of the open batch. */
  private scores: Float32Array[] = [];
  private testSeconds = 0;
  /** The rows that were added last, and the stream row of their row 0. */
  private latest?: { rows: ArrivingRows; origin: number };
  private hasEnded = false;

  constructor(private readonly parts: LiveParts) {
    this.state = parts.evaluation.state;
  }

  /** Takes rows `from` to `to` of `rows`: predicts them, and learns every batch that they fill. */
  add(rows: ArrivingRows, from: number, to: number): Promise<void> {
    const { source, evaluation } = this.parts;
    this.latest = { rows, origin: source.rows - from };
    source.append(rows, from, to, Math.min(this.state.delivery.releasedRows, Math.max(0, source.rows - 1)));
    return evaluation.run(() => this.nextBatch());
  }

  /** Takes the label of an earlier row. False if no row with that id waits for one. */
  deliver(id: string, label: number): boolean {
    const { nextRow } = this.state;
    const row = this.parts.awaited?.deliver(id, label, nextRow);
    if (row !== undefined && row >= nextRow) this.parts.source.setLabel(row, label);
    return row !== undefined;
  }

  /** Learns the last batch, full or not, and the labels that came after it. */
  async end(): Promise<void> {
    this.hasEnded = true;
    await this.parts.evaluation.run(() => this.nextBatch());
    await this.learnLateLabels();
  }

  private learnLateLabels(): Promise<void> | undefined {
    const late = this.parts.awaited?.takeLate();
    return late && this.parts.evaluation.learnLate(late);
  }

  /** The next batch, if it is full. Labels that came by id are learned just before a batch's first row is predicted. */
  private nextBatch(): BatchSpan | undefined | Promise<BatchSpan | undefined> {
    const { nextRow } = this.state;
    if (nextRow === this.parts.source.rows) return undefined;
    const span = this.openBatch();
    const predict = (): void | Promise<void> => this.predictNewRows(span);
    return andThen(andThen(this.predictedRows === nextRow ? this.learnLateLabels() : undefined, predict), () => {
      if (!this.isFull(span)) return undefined;
      span.scores = this.scores.length > 0 ? concatenate(this.scores) : undefined;
      span.testSeconds = this.testSeconds;
      [this.scores, this.testSeconds] = [[], 0];
      return span;
    });
  }

  /** As far as its rows have arrived. A period that is still going is not searched for its end. */
  private openBatch(): BatchSpan {
    const { source, settings } = this.parts;
    const { nextBatch, nextRow } = this.state;
    const { batchSeconds, warmup } = settings;
    const periodOf = (row: number): number => periodStart(source.times?.(row, 1)[0] as number, batchSeconds as number);
    const isWarmup = nextRow < warmup;
    const mayEnd = !batchSeconds || this.hasEnded || (isWarmup && source.rows >= warmup);
    if (mayEnd || periodOf(nextRow) < periodOf(source.rows - 1)) return batchAt(source, settings, nextBatch, nextRow);
    return { index: nextBatch, start: nextRow, rows: source.rows - nextRow, isWarmup };
  }

  /** Where time decides which labels are due, that takes the next batch's first row. */
  private isFull({ start, rows }: BatchSpan): boolean {
    const { source, settings } = this.parts;
    if (this.hasEnded || start + rows < source.rows) return true;
    if (settings.batchSeconds || settings.delaySeconds || source.labelTimes) return false;
    return rows === settings.batchSize || start + rows === settings.warmup;
  }

  private predictNewRows(span: BatchSpan): void | Promise<void> {
    const { source, learner, settings } = this.parts;
    const start = this.predictedRows;
    const rows = span.start + span.rows - start;
    if (rows === 0) return;
    this.predictedRows += rows;
    const whole = source.batch(span.index, start, rows);
    if (onlyTrains(span, settings)) return this.keepUnlabelled(start, whole);
    const offset = start - span.start;
    const piece = offset === 0 ? whole : Object.assign(new MemoryBatch(span.index, rows, whole.features()), { offset });
    const started = now();
    return andThen(learner.predict(piece), (scores) => {
      this.testSeconds += (now() - started) / 1000;
      const { rows: added, origin } = this.latest as NonNullable<LiveFeed['latest']>;
      const [from, to] = [start - origin, start - origin + rows];
      this.parts.onPredicted({
        start,
        rows,
        scores,
        ids: added.ids?.slice(from, to),
        times: added.times?.subarray(from, to),
      });
      this.scores.push(scores.slice());
      this.keepUnlabelled(start, piece, scores);
    });
  }

  private keepUnlabelled(start: number, piece: MemoryBatch, scores?: Float32Array): void {
    const { awaited } = this.parts;
    const { rows, origin } = this.latest as NonNullable<LiveFeed['latest']>;
    if (!awaited || !rows.ids) return;
    for (let at = 0; at < piece.rows; at++) {
      const place = start - origin + at;
      if (rows.labels[place] === NO_LABEL) awaited.add(rows.ids[place], start + at, at, piece.features(), scores);
    }
  }
}
