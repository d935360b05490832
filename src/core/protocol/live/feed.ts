import { NO_LABEL } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import { now } from '../../support/clock.js';
import { andThen, MemoryBatch } from '../../task.js';
import { sliceTokens } from '../../tokens.js';
import { type BatchSpan, batchAt, periodStart } from '../batches.js';
import { type Evaluation, onlyTrains } from '../evaluate.js';
import { resizeScores } from '../growth.js';
import type { LabelAsker } from '../labels/asker.js';
import type { ProtocolState } from '../state.js';
import { ARRIVAL, type AwaitedLabels } from './awaited.js';
import type { ArrivingRows, LiveSource } from './source.js';

/** Consecutive rows with their scores, which are valid until the call returns. */
export interface PredictedRows extends Pick<ArrivingRows, 'ids' | 'times'> {
  start: number;
  rows: number;
  scores: Float32Array;
  /** With `--ask`: 1 for each row whose label is wanted. */
  asked?: Uint8Array;
}

/** A row that has waited this long for its label gets this one. */
export interface LabelDeadline {
  milliseconds: number;
  label: number;
}

export interface FeedParts {
  source: LiveSource;
  evaluation: Evaluation;
  /** Present if rows have ids. */
  awaited?: AwaitedLabels;
  asker?: LabelAsker;
  deadline?: LabelDeadline;
  onPredicted(rows: PredictedRows): void;
}

/**
 * Turns rows that arrive in pieces of any size into the protocol's sequence of batches. Each piece is predicted at once,
 * and a batch goes to the protocol when it is full. How the rows were cut into pieces changes no figure.
 */
export class LiveFeed {
  private readonly state: ProtocolState;
  /** The rows before this one have been announced. After a resume, those of the open batch are predicted once more. */
  private announcedRows: number;
  private predictedRows: number;
  /** Of the open batch. */
  private scores: Float32Array[] = [];
  private testSeconds = 0;
  /** The rows that were added last, and the stream row of their row 0. */
  private latest?: { rows: ArrivingRows; origin: number };
  private hasEnded = false;

  constructor(private readonly parts: FeedParts) {
    this.state = parts.evaluation.state;
    this.announcedRows = parts.source.rows;
    this.predictedRows = this.state.nextRow;
  }

  /** Whether the end of the stream would leave the learner as it is. */
  get isDrained(): boolean {
    const { source, awaited } = this.parts;
    return this.state.nextRow === source.rows && !awaited?.state.late.length && !this.parts.deadline;
  }

  /** Takes rows `from` to `to` of `rows`: predicts them, and learns every batch that they fill. */
  add(rows: ArrivingRows, from: number, to: number): Promise<void> {
    const { source, evaluation } = this.parts;
    this.latest = { rows, origin: source.rows - from };
    source.append(rows, from, to, Math.min(this.state.delivery.releasedRows, Math.max(0, source.rows - 1)));
    return evaluation.run(() => this.nextBatch());
  }

  /** From here on, so many classes are scored. Call it just before the line that first has the last of them. */
  addClasses(classes: number): void {
    const { evaluation, awaited } = this.parts;
    if (classes <= evaluation.rules.classes) return;
    this.scores = this.scores.map((piece) => resizeScores(piece, evaluation.rules.classes, classes));
    awaited?.addClasses(classes);
    evaluation.addClasses(classes);
  }

  /** Takes the label of an earlier row. False if no row with that id waits for one. */
  deliver(id: string, label: number): boolean {
    this.passDeadlines(this.parts.source.rows - 1);
    this.addClasses(label + 1);
    return this.giveLabel(id, label);
  }

  /** Learns the last batch, full or not, and the labels that came after it. */
  async end(): Promise<void> {
    this.hasEnded = true;
    await this.parts.evaluation.run(() => this.nextBatch());
    await this.learnLateLabels(this.parts.source.rows - 1);
  }

  private giveLabel(id: string, label: number): boolean {
    const { nextRow } = this.state;
    const row = this.parts.awaited?.deliver(id, label, nextRow);
    if (row !== undefined && row >= nextRow) this.parts.source.setLabel(row, label);
    return row !== undefined;
  }

  /** Labels the rows whose deadline had passed when `row` arrived. */
  private passDeadlines(row: number): void {
    const { deadline, awaited, source } = this.parts;
    if (!deadline || !awaited?.count || !source.times) return;
    const overdue = source.times(row, 1)[0] - deadline.milliseconds;
    for (let id = awaited.oldestBy(overdue); id !== undefined; id = awaited.oldestBy(overdue)) {
      this.giveLabel(id, deadline.label);
    }
  }

  private learnLateLabels(row: number): Promise<void> | undefined {
    this.passDeadlines(row);
    const late = this.parts.awaited?.takeLate();
    return late && this.parts.evaluation.learnLate(late);
  }

  /** The next batch, if it is full. Labels that came by id are learned just before a batch's first row is predicted. */
  private nextBatch(): BatchSpan | undefined | Promise<BatchSpan | undefined> {
    const { nextRow } = this.state;
    if (nextRow === this.parts.source.rows) return undefined;
    const span = this.openBatch();
    const predict = (): void | Promise<void> => this.predictNewRows(span);
    return andThen(andThen(this.announcedRows === nextRow ? this.learnLateLabels(nextRow) : undefined, predict), () => {
      if (!this.isFull(span)) return undefined;
      span.scores = this.scores.length > 0 ? concatenate(this.scores) : undefined;
      span.testSeconds = this.testSeconds;
      this.scores = [];
      this.testSeconds = 0;
      return span;
    });
  }

  /** As far as its rows have arrived. A period that is still going is not searched for its end. */
  private openBatch(): BatchSpan {
    const { source } = this.parts;
    const { settings } = this.parts.evaluation;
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
    const { source } = this.parts;
    const { settings } = this.parts.evaluation;
    if (this.hasEnded || start + rows < source.rows) return true;
    if (settings.batchSeconds || settings.delaySeconds || source.labelTimes) return false;
    return rows === settings.batchSize || start + rows === settings.warmup;
  }

  private predictNewRows(span: BatchSpan): void | Promise<void> {
    const { source, evaluation } = this.parts;
    const start = this.predictedRows;
    const rows = span.start + span.rows - start;
    if (rows === 0) return;
    this.predictedRows += rows;
    const whole = source.batch(span.index, start, rows);
    if (onlyTrains(span, evaluation.settings)) return this.announce(start, whole);
    const offset = start - span.start;
    const piece = offset === 0 ? whole : new MemoryBatch(span.index, rows, whole.features(), 1, whole.tokens?.());
    Object.assign(piece, { offset, places: start });
    const started = now();
    return andThen(evaluation.predict(piece, start + rows), (scores) => {
      this.testSeconds += (now() - started) / 1000;
      this.scores.push(scores.slice());
      this.announce(start, piece, scores);
    });
  }

  /** Passes on the predictions of a piece's new rows, and lets those without a label wait for one. */
  private announce(pieceStart: number, piece: MemoryBatch, pieceScores?: Float32Array): void {
    const { source, evaluation, awaited, onPredicted } = this.parts;
    const start = this.announcedRows;
    const rows = pieceStart + piece.rows - start;
    if (rows === 0) return;
    this.announcedRows += rows;
    const { rows: added, origin } = this.latest as NonNullable<LiveFeed['latest']>;
    const first = start - origin;
    const features = piece.features().subarray((start - pieceStart) * source.schema.features.length);
    const scores = pieceScores?.subarray((start - pieceStart) * evaluation.rules.classes);
    const ids = added.ids?.slice(first, first + rows);
    const asked = scores && this.ask(start, new MemoryBatch(piece.index, rows, features), scores);
    if (scores) onPredicted({ start, rows, scores, ids, times: added.ownTimes?.subarray(first, first + rows), asked });
    if (!awaited || !ids) return;
    const outcome = scores ? ARRIVAL.predicted | (evaluation.isScoring ? ARRIVAL.scored : 0) : 0;
    const values = { features, tokens: added.tokens && sliceTokens(added.tokens, first, first + rows), scores };
    for (let at = 0; at < rows; at++) {
      if (added.labels[first + at] !== NO_LABEL) continue;
      const arrival = asked?.[at] === 0 ? outcome : outcome | ARRIVAL.asked;
      awaited.add({ id: ids[at], row: start + at, time: added.times?.[first + at] ?? 0, arrival }, at, values);
    }
  }

  /** Decides which of the rows to ask for. The query sees them as the learner did. */
  private ask(start: number, rows: MemoryBatch, scores: Float32Array): Uint8Array | undefined {
    const { asker, evaluation, source } = this.parts;
    if (!asker) return undefined;
    const asked = asker.ask(evaluation.readable(rows, start + rows.rows).features(), evaluation.learnerScores(scores));
    asked.forEach((mark, at) => {
      source.setAsked(start + at, mark);
    });
    return asked;
  }
}
