import { compareLabels } from '../../../kernels/scoring/index.js';
import type { Diagnostics, PseudoLabelling } from '../../learner.js';
import type { Tally } from '../../metrics/decision.js';
import { MOST_RECORDS } from '../../result/constants.js';
import { addToMoments, type Moments, newMoments } from '../../statistics/moments.js';
import { piecesOf } from '../../support/collections.js';
import type { PseudoCounts } from '../hosted.js';

/** A learner that keeps making new notices has the rest dropped. */
const MOST_NOTICES = 20;

/** Totals over one batch, or over a few neighbours. */
export interface LogEntry {
  batches: number;
  rows: number;
  time?: number;
  tested: Tally;
  labels: number;
  pseudoLabels: number;
  /** The pseudo-labels of rows whose true label is known. */
  pseudoChecked: Tally;
  augmented: number;
  /** After the entry's last learned batch. */
  models: number | null;
  rules: number | null;
  figures?: Record<string, number>;
  events: Record<string, number>;
  trainSeconds: number;
  testSeconds: number;
}

/** What happened in each batch. Plain data. */
export interface BatchLog {
  batchesPerEntry: number;
  entries: LogEntry[];
  /** One value for each call of `learn`. */
  models: Moments;
  rules: Moments;
  batchesTested: number;
  warmupBatches: number;
  /** Labelled rows that were predicted and not scored, as no labels were due yet. */
  rowsBeforeLabels: number;
  /** Null after resuming from a checkpoint that did not count them. */
  pseudoLabelsLearned: number | null;
  modelBytes?: number;
  notices: string[];
}

/** Without the number of batches, entries start with one batch each, and merge in pairs when there would be too many. */
export function newBatchLog(batches = 1): BatchLog {
  return {
    batchesPerEntry: Math.ceil(batches / MOST_RECORDS),
    entries: [],
    models: newMoments(),
    rules: newMoments(),
    batchesTested: 0,
    warmupBatches: 0,
    rowsBeforeLabels: 0,
    pseudoLabelsLearned: 0,
    notices: [],
  };
}

export function addEvents(entry: LogEntry, events: Record<string, number> | undefined): void {
  for (const name in events) if (events[name]) entry.events[name] = (entry.events[name] ?? 0) + events[name];
}

function joinPair([first, second]: LogEntry[]): LogEntry {
  for (const field of [
    'batches',
    'rows',
    'labels',
    'pseudoLabels',
    'augmented',
    'trainSeconds',
    'testSeconds',
  ] as const) {
    first[field] += second[field];
  }
  for (const field of ['tested', 'pseudoChecked'] as const) {
    first[field].rows += second[field].rows;
    first[field].correct += second[field].correct;
  }
  addEvents(first, second.events);
  const figures = first.figures || second.figures ? { ...first.figures, ...second.figures } : undefined;
  return { ...first, models: second.models ?? first.models, rules: second.rules ?? first.rules, figures };
}

export function entryOf(log: BatchLog, batch: number): LogEntry {
  if (batch >= MOST_RECORDS * log.batchesPerEntry) {
    log.entries = piecesOf(log.entries, 2).map(joinPair);
    log.batchesPerEntry *= 2;
  }
  const at = Math.floor(batch / log.batchesPerEntry);
  log.entries[at] ??= {
    batches: 0,
    rows: 0,
    time: undefined,
    tested: { rows: 0, correct: 0 },
    labels: 0,
    pseudoLabels: 0,
    pseudoChecked: { rows: 0, correct: 0 },
    augmented: 0,
    models: null,
    rules: null,
    figures: undefined,
    events: {},
    trainSeconds: 0,
    testSeconds: 0,
  };
  return log.entries[at];
}

/** Checks pseudo-labels against the true labels, which the learner has not seen, unless hosts have done so. */
export function logPseudoLabels(
  log: BatchLog,
  entry: LogEntry,
  report: PseudoLabelling,
  truth: Int16Array | PseudoCounts,
): void {
  const counts = truth instanceof Int16Array ? report.pseudoLabels && compareLabels(report.pseudoLabels, truth) : truth;
  if (log.pseudoLabelsLearned !== null) log.pseudoLabelsLearned += report.pseudoLabelsLearned ?? counts?.given ?? 0;
  if (!counts) return;
  entry.pseudoLabels += counts.given;
  entry.pseudoChecked.rows += counts.checked;
  entry.pseudoChecked.correct += counts.correct;
}

export function logLearning(log: BatchLog, entry: LogEntry, diagnostics: Diagnostics): void {
  const { models = 1, rules, augmented = 0, events, figures, modelBytes, notices } = diagnostics;
  entry.models = models;
  addToMoments(log.models, models);
  if (rules !== undefined) {
    entry.rules = rules;
    addToMoments(log.rules, rules);
  }
  entry.augmented += augmented;
  addEvents(entry, events);
  if (figures) entry.figures = { ...entry.figures, ...figures };
  if (modelBytes !== undefined) log.modelBytes = modelBytes;
  if (notices) log.notices = [...new Set([...log.notices, ...notices])].slice(0, MOST_NOTICES);
}
