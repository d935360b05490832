import type { Diagnostics, PseudoLabelling } from '../../learner.js';
import { tallyPredictions } from '../../metrics/decision.js';
import type { ScoringRules } from '../../metrics/metric.js';
import type { ProtocolSettings } from '../../settings/protocol.js';
import { concatenate, sum } from '../../support/arrays.js';
import { now } from '../../support/clock.js';
import type { BatchSpan } from '../batches.js';
import type { PseudoCounts, ScoredSlice, ScoringTerms } from '../hosted.js';
import type { DueRows } from '../labels/delivery.js';
import type { LabelledSource } from '../source.js';
import type { ProtocolState } from '../state.js';
import { addEvents, entryOf, logLearning, logPseudoLabels } from './batch-log.js';
import { addAlarm, newDetection } from './detection.js';
import { addToHistory, newScores, Scoreboard, type Scores } from './scoreboard.js';
import { newEndlessWindows, newWindows, type Windows, widenWindows, windowSizeFor } from './windows.js';

/** Without a window size, an endless stream starts with windows of this many rows, and keeps 100 to 200 of them. */
const ENDLESS_WINDOW = { rows: 100, most: 200 };

/** Writes what happens in a run into its state: scores, times, labels and what the learner reports. */
export class Recorder {
  /** The latest reading of the clock. */
  moment = now();
  private scoreboard?: Scoreboard;

  /** `labelledRows` is undefined for an endless stream. */
  constructor(
    private readonly state: ProtocolState,
    private readonly source: LabelledSource,
    private readonly settings: ProtocolSettings,
    private readonly rules: ScoringRules,
    private readonly labelledRows: number | undefined,
  ) {}

  startClock(): void {
    this.moment = now();
  }

  /**
   * Records a batch that has arrived, with its scores unless it only trains. The time since `startClock` is test time.
   * Returns how many of its rows have a label.
   */
  arrived(
    span: BatchSpan,
    labels: Int16Array,
    scores: Float32Array | ScoredSlice[] | undefined,
    isScored: boolean,
  ): number {
    const { log, history } = this.state;
    const entry = entryOf(log, span.index);
    entry.batches++;
    entry.rows += span.rows;
    entry.time ??= span.time;
    if (scores) {
      entry.testSeconds += this.lap() + (span.testSeconds ?? 0);
      log.batchesTested++;
    }
    const labelled =
      scores && isScored ? this.score(span.index, span.start, scores, labels) : addToHistory(history, labels);
    if (scores && !isScored) log.rowsBeforeLabels += labelled;
    if (span.isWarmup) log.warmupBatches++;
    return labelled;
  }

  /** Scores consecutive rows from row `start` on, in the record of batch `index`. Returns how many have a label. */
  score(index: number, start: number, scores: Float32Array | ScoredSlice[], labels: Int16Array): number {
    const { state } = this;
    const board = this.board();
    const { rows, correct } = Array.isArray(scores)
      ? board.addSlices(start, scores, labels)
      : board.add(start, scores, labels);
    const { tested } = entryOf(state.log, index);
    tested.rows += rows;
    tested.correct += correct;
    return rows;
  }

  /** What hosts need in order to score the next batch. */
  scoringTerms(labels: Int16Array): ScoringTerms {
    return this.board().terms(labels);
  }

  /** The time since `startClock` is training time. */
  observed(span: BatchSpan, report: PseudoLabelling | undefined, labels: Int16Array): void {
    const entry = entryOf(this.state.log, span.index);
    entry.trainSeconds += this.lap();
    if (!report) return;
    logPseudoLabels(this.state.log, entry, report, labels);
    addEvents(entry, report.events);
    this.noteAlarm(span, report);
  }

  /**
   * The time since `startClock` is training time. `hosted`
   * counts the pseudo-labels that stayed on the hosts.
   */
  learned(
    span: Pick<BatchSpan, 'start' | 'rows'>,
    due: DueRows,
    diagnostics: Diagnostics,
    labelsCharged: number,
    hosted?: PseudoCounts,
  ): void {
    const { log } = this.state;
    const entry = entryOf(log, due.recordIndex);
    entry.trainSeconds += this.lap();
    entry.labels += labelsCharged;
    logLearning(log, entry, diagnostics);
    logPseudoLabels(log, entry, diagnostics, hosted ?? due.labels);
    this.noteAlarm(span, diagnostics);
  }

  /** Scores rows that were predicted again just after they were learned. */
  rescored(scores: Float32Array, labels: Int16Array, revealed: Uint8Array): void {
    const { sameChunk, unqueried } = this.scores();
    tallyPredictions(sameChunk, scores, labels, this.rules);
    tallyPredictions(unqueried, scores, labels, this.rules, revealed);
  }

  /** Brings the state up to date. */
  flush(): void {
    this.scoreboard?.flush();
  }

  /** Makes room for further classes. Call it after `flush`, and before the rules change. */
  addClasses(classes: number): void {
    const { history, scores } = this.state;
    history.classCounts = concatenate([history.classCounts, new Float64Array(classes - this.rules.classes)]);
    if (scores) widenWindows(scores.windows, this.rules.classes, classes);
    this.scoreboard = undefined;
  }

  /** Forgets all scores and alarms so far, so that only later rows count. */
  restartScoring(): void {
    const { state } = this;
    state.scores = undefined;
    state.log.rowsBeforeLabels = 0;
    state.detection = newDetection(state.detection.drifts, state.nextRow);
    for (const entry of state.log.entries) entry.tested = { rows: 0, correct: 0 };
    this.scoreboard = undefined;
  }

  /** An alarm is dated to the last row of the batch that has just arrived. */
  private noteAlarm(
    { start, rows }: Pick<BatchSpan, 'start' | 'rows'>,
    { events, movedColumns }: PseudoLabelling,
  ): void {
    if (!events?.drifts) return;
    const { source, settings, state } = this;
    const limit = { maxDelay: settings.maxDelay, rows: source.isEndless ? Number.POSITIVE_INFINITY : source.rows };
    addAlarm(state.detection, start + rows - 1, limit, movedColumns);
  }

  private board(): Scoreboard {
    this.scoreboard ??= new Scoreboard(
      this.rules,
      this.state.history,
      this.scores(),
      (row) => this.source.times?.(Math.min(row, this.source.rows - 1), 1)[0],
      this.settings.fromModel !== undefined,
    );
    return this.scoreboard;
  }

  private scores(): Scores {
    this.state.scores ??= newScores(this.firstWindows());
    return this.state.scores;
  }

  private firstWindows(): Windows {
    const { rules, labelledRows, settings } = this;
    const { window } = settings;
    if (labelledRows === undefined) {
      return window
        ? newEndlessWindows(rules, window)
        : newEndlessWindows(rules, ENDLESS_WINDOW.rows, ENDLESS_WINDOW.most);
    }
    return newWindows(rules, windowSizeFor(window ?? labelledRows, labelledRows - sum(this.state.history.classCounts)));
  }

  /** The seconds since the clock was last read. */
  private lap(): number {
    const started = this.moment;
    this.moment = now();
    return (this.moment - started) / 1000;
  }
}
