/** From the protocol's state to the fields of a result. */
import type { Tally } from '../../metrics/decision.js';
import { classTotals } from '../../metrics/kinds/confusion.js';
import { calibrationOf } from '../../metrics/kinds/probabilities.js';
import type { ScoringRules } from '../../metrics/metric.js';
import { defined, figuresOf } from '../../metrics/registry.js';
import type { BatchRecord, RunResult, RunSummary } from '../../result.js';
import type { ProtocolSettings } from '../../settings/protocol.js';
import type { Moments } from '../../statistics/moments.js';
import { sum } from '../../support/arrays.js';
import { labelsOutstanding } from '../labels/budget.js';
import type { ProtocolState } from '../state.js';
import type { LogEntry } from './batch-log.js';
import { detectionRecord } from './detection.js';
import { newScores, type Scores } from './scoreboard.js';
import { mirroredWindows, newWindows, sumsSoFar, windowRecords } from './windows.js';

/** What the protocol measured in one run. */
export type Measurements = Required<Pick<RunResult, 'summary' | 'batches' | 'windows'>> & Pick<RunResult, 'notices'>;

function accuracyOf({ rows, correct }: Tally): number | null {
  return defined(correct / rows);
}

function meanOf({ count, mean }: Moments): number | null {
  return count > 0 ? mean : null;
}

function deviationOf({ count, squares }: Moments): number | null {
  return count > 1 ? Math.sqrt(squares / (count - 1)) : null;
}

function summarise(state: ProtocolState, scores: Scores, settings: ProtocolSettings, rules: ScoringRules): RunSummary {
  const { log, budget } = state;
  const { classes } = rules;
  const sums = sumsSoFar(scores.windows, rules);
  const { support, hits } = classTotals(sums.confusion, classes);
  const total = (field: (entry: LogEntry) => number): number => sum(log.entries.map(field));
  return {
    ...figuresOf(sums, rules),
    accuracyStd: deviationOf(scores.batchAccuracy),
    sameChunkAccuracy: accuracyOf(scores.sameChunk),
    unqueriedAccuracy: accuracyOf(scores.unqueried),
    holdoutAccuracy: null,
    holdoutAccuracyStd: null,
    rowsTested: sum(support),
    rowsBeforeLabels: log.rowsBeforeLabels,
    batches: state.nextBatch,
    batchesTested: log.batchesTested,
    warmupBatches: log.warmupBatches,
    batchesLearned: log.models.count,
    labelsUsed: budget.used,
    warmupLabels: budget.usedInWarmup,
    labelsNeverArrived: labelsOutstanding(budget, settings),
    pseudoLabels: total((entry) => entry.pseudoLabels),
    pseudoLabelsLearned: log.pseudoLabelsLearned,
    pseudoLabelAccuracy: defined(
      total((entry) => entry.pseudoChecked.correct) / total((entry) => entry.pseudoChecked.rows),
    ),
    augmented: total((entry) => entry.augmented),
    models: meanOf(log.models),
    modelsStd: deviationOf(log.models),
    rules: meanOf(log.rules),
    modelBytes: log.modelBytes ?? null,
    detection: detectionRecord(state.detection),
    // A checkpoint of an earlier release lacks these sums.
    ...(sums.probabilities && { calibration: calibrationOf(sums.probabilities) }),
    recall: hits.map((hit, label) => defined(hit / support[label])),
    support,
    confusion: support.map((_, label) => [...sums.confusion.subarray(label * classes, (label + 1) * classes)]),
  };
}

function batchRecord(entry: LogEntry): BatchRecord {
  return {
    batches: entry.batches,
    rows: entry.rows,
    ...(entry.time !== undefined && { time: new Date(entry.time).toISOString() }),
    rowsTested: entry.tested.rows,
    accuracy: accuracyOf(entry.tested),
    labels: entry.labels,
    pseudoLabels: entry.pseudoLabels,
    pseudoLabelAccuracy: accuracyOf(entry.pseudoChecked),
    augmented: entry.augmented,
    models: entry.models,
    rules: entry.rules,
    events: entry.events,
    ...(entry.figures && { figures: entry.figures }),
    timing: { trainSeconds: entry.trainSeconds, testSeconds: entry.testSeconds },
  };
}

/** The figures about `positive`, which in an endless stream of two classes may be the other one than that of the rules. */
export function measurementsOf(
  state: ProtocolState,
  settings: ProtocolSettings,
  scored: ScoringRules,
  positive: number,
): Measurements {
  const { scores: kept = newScores(newWindows(scored, 1)), log, history } = state;
  const scores = positive === scored.positive ? kept : { ...kept, windows: mirroredWindows(kept.windows) };
  const rules = { ...scored, positive };
  const undefinedRates = history.isOutOfOrder && { noChange: null, kappaT: null };
  return {
    summary: { ...summarise(state, scores, settings, rules), ...undefinedRates },
    batches: log.entries.map(batchRecord),
    windows: windowRecords(scores.windows, rules).map((window) => ({ ...window, ...undefinedRates })),
    ...(log.notices.length > 0 && { notices: log.notices }),
  };
}
