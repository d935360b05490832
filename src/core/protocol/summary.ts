import type { BatchRecord, RunSummary } from '../result.js';
import { mean, sum } from '../support/arrays.js';
import type { LogEntry } from './batch-log.js';
import type { ProtocolState } from './evaluate.js';
import { areasUnderCurves } from './ranking.js';
import type { Spread, Tally } from './scoreboard.js';

/** An undefined figure is null in a result, never NaN. */
export function defined(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

function share({ rows, correct }: Tally): number | null {
  return defined(correct / rows);
}

function spreadMean({ count, mean }: Spread): number | null {
  return count > 0 ? mean : null;
}

function spreadDeviation({ count, squares }: Spread): number | null {
  return count > 1 ? Math.sqrt(squares / (count - 1)) : null;
}

/** The figures that follow from a confusion matrix. Classes that no scored row has are left out of the recalls. */
function confusionFigures(confusion: number[][]) {
  const support = confusion.map(sum);
  const predicted = confusion.map((_, label) => sum(confusion.map((row) => row[label])));
  const hits = confusion.map((row, label) => row[label]);
  const rows = sum(support);
  const recall = hits.map((hit, label) => defined(hit / support[label]));
  const recalls = recall.filter((value) => value !== null);
  const f1 = hits.map((hit, label) => (2 * hit) / (support[label] + predicted[label])).filter(Number.isFinite);
  return {
    rows,
    accuracy: sum(hits) / rows,
    chance: sum(support.map((count, label) => count * predicted[label])) / (rows * rows),
    balancedAccuracy: defined(mean(recalls)),
    macroF1: defined(mean(f1)),
    gMean: defined(Math.exp(mean(recalls.map(Math.log)))),
    recall,
    support,
  };
}

/** `positive` is the class that PR-AUC is about. */
export function summarise(state: ProtocolState, labelsNeverArrived: number, positive = 1): RunSummary {
  const { scoreboard: board, log } = state;
  const { classes } = board;
  const confusion = Array.from({ length: classes }, (_, label) => [
    ...board.confusion.subarray(label * classes, (label + 1) * classes),
  ]);
  const { rows, accuracy, chance, recall, support, ...balanced } = confusionFigures(confusion);
  const kappaOver = (baseline: number): number | null => defined((accuracy - baseline) / (1 - baseline));
  const total = (field: (entry: LogEntry) => number): number => sum(log.entries.map(field));
  const areas = board.ranking && areasUnderCurves(board.ranking, positive);
  return {
    accuracy: defined(accuracy),
    accuracyStd: spreadDeviation(board.batchAccuracy),
    ...balanced,
    kappa: kappaOver(chance),
    kappaM: kappaOver(board.majorityCorrect / rows),
    kappaT: kappaOver(board.noChangeCorrect / rows),
    rocAuc: areas ? defined(areas.rocAuc) : null,
    prAuc: areas ? defined(areas.prAuc) : null,
    sameChunkAccuracy: share(board.sameChunk),
    unqueriedAccuracy: share(board.unqueried),
    holdoutAccuracy: null,
    holdoutAccuracyStd: null,
    majority: defined(board.majorityCorrect / rows),
    noChange: defined(board.noChangeCorrect / rows),
    rowsTested: rows,
    batches: state.nextBatch,
    labelsUsed: state.labelsUsed,
    labelsNeverArrived,
    pseudoLabels: total((entry) => entry.pseudoLabels),
    pseudoLabelAccuracy: defined(
      total((entry) => entry.pseudoChecked.correct) / total((entry) => entry.pseudoChecked.rows),
    ),
    augmented: total((entry) => entry.augmented),
    models: spreadMean(log.models),
    modelsStd: spreadDeviation(log.models),
    rules: spreadMean(log.rules),
    recall,
    support,
    confusion,
  };
}

export function batchRecords({ log }: ProtocolState): BatchRecord[] {
  return log.entries.map((entry) => ({
    batches: entry.batches,
    rows: entry.rows,
    rowsTested: entry.tested.rows,
    accuracy: share(entry.tested),
    labels: entry.labels,
    pseudoLabels: entry.pseudoLabels,
    pseudoLabelAccuracy: share(entry.pseudoChecked),
    augmented: entry.augmented,
    models: entry.models,
    rules: entry.rules,
    events: entry.events,
    timing: { trainSeconds: entry.trainSeconds, testSeconds: entry.testSeconds },
  }));
}
