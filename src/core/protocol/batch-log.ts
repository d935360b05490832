import { compareLabels } from '../../kernels/scoring/index.js';
import type { Diagnostics } from '../learner.js';
import { addToSpread, newSpread, type Spread, type Tally } from './scoreboard.js';

/** A longer run merges neighbouring batches into one entry. */
const MOST_ENTRIES = 2000;

/** Totals over one batch, or over a few neighbours. */
export interface LogEntry {
  batches: number;
  rows: number;
  tested: Tally;
  labels: number;
  pseudoLabels: number;
  /** The pseudo-labels of rows whose true label is known. */
  pseudoChecked: Tally;
  augmented: number;
  /** After the entry's last learned batch. */
  models: number | null;
  rules: number | null;
  events: Record<string, number>;
  trainSeconds: number;
  testSeconds: number;
}

/** What happened in each batch. Plain data. */
export interface BatchLog {
  batchesPerEntry: number;
  entries: LogEntry[];
  models: Spread;
  rules: Spread;
}

export function newBatchLog(batches: number): BatchLog {
  return { batchesPerEntry: Math.ceil(batches / MOST_ENTRIES), entries: [], models: newSpread(), rules: newSpread() };
}

export function entryOf(log: BatchLog, batch: number): LogEntry {
  const at = Math.floor(batch / log.batchesPerEntry);
  log.entries[at] ??= {
    batches: 0,
    rows: 0,
    tested: { rows: 0, correct: 0 },
    labels: 0,
    pseudoLabels: 0,
    pseudoChecked: { rows: 0, correct: 0 },
    augmented: 0,
    models: null,
    rules: null,
    events: {},
    trainSeconds: 0,
    testSeconds: 0,
  };
  return log.entries[at];
}

function scorePseudoLabels(entry: LogEntry, pseudoLabels: Int16Array, labels: Int16Array): void {
  const { given, checked, correct } = compareLabels(pseudoLabels, labels);
  entry.pseudoLabels += given;
  entry.pseudoChecked.rows += checked;
  entry.pseudoChecked.correct += correct;
}

export function logLearning(log: BatchLog, batch: number, diagnostics: Diagnostics, labels: Int16Array): void {
  const entry = entryOf(log, batch);
  const { models = 1, rules, augmented = 0, pseudoLabels, events } = diagnostics;
  entry.models = models;
  addToSpread(log.models, models);
  if (rules !== undefined) {
    entry.rules = rules;
    addToSpread(log.rules, rules);
  }
  entry.augmented += augmented;
  if (pseudoLabels) scorePseudoLabels(entry, pseudoLabels, labels);
  for (const name in events) if (events[name]) entry.events[name] = (entry.events[name] ?? 0) + events[name];
}
