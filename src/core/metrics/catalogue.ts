/** Every figure of a run that `--metric` can name: those of the metrics, and those that the protocol counts itself. */
import type { RunResult, RunSummary } from '../result.js';
import { mean } from '../support/arrays.js';
import { unknownName } from '../support/errors.js';
import type { FigureName } from './metric.js';
import { FIGURES, type FigureField } from './registry.js';

/** A figure of a run that tables, tests and charts can be about. */
export interface Metric extends FigureName {
  /** Its key in a run's summary, where it has one. */
  field?: keyof RunSummary;
  of(run: RunResult): number | null;
}

type NumberField = {
  [K in keyof RunSummary]-?: RunSummary[K] extends number | null | undefined ? K : never;
}[keyof RunSummary];

function summarised(name: string, heading: string, field: NumberField, unit: Metric['unit'] = 'share'): Metric {
  return { name, heading, unit, field, of: ({ summary }) => summary[field] ?? null };
}

function ofRun(name: string, heading: string, unit: Metric['unit'], of: Metric['of']): Metric {
  return { name, heading, unit, of };
}

function perBatch(
  [name, heading, unit]: [string, string, Metric['unit']],
  total: (run: RunResult) => number | null | undefined,
  batches: (run: RunResult) => number = ({ summary }) => summary.batchesLearned,
): Metric {
  const of = (run: RunResult): number | null => {
    const sum = total(run) ?? null;
    return sum !== null && batches(run) > 0 ? sum / batches(run) : null;
  };
  return { name, heading, unit, of };
}

const SCORES = Object.fromEntries(
  Object.entries(FIGURES).map(([field, figure]) => [
    field,
    { ...summarised(figure.name, figure.heading, field as FigureField), ...figure },
  ]),
) as Record<FigureField, Metric>;

const { majority, noChange, ...ofLearner } = SCORES;

export const METRICS = {
  ...ofLearner,
  sameChunk: summarised('same-chunk-accuracy', 'Same-chunk', 'sameChunkAccuracy'),
  unqueried: summarised('unqueried-accuracy', 'Unqueried', 'unqueriedAccuracy'),
  holdout: summarised('holdout-accuracy', 'Holdout', 'holdoutAccuracy'),
  pseudoLabelAccuracy: summarised('pseudo-label-accuracy', 'Pseudo-label accuracy', 'pseudoLabelAccuracy'),
  trainTime: perBatch(['train-time', 'Train', 'seconds'], ({ timing }) => timing.trainSeconds),
  testTime: perBatch(
    ['test-time', 'Test', 'seconds'],
    ({ timing }) => timing.testSeconds,
    ({ summary }) => summary.batchesTested,
  ),
  models: summarised('models', 'Models', 'models', 'count'),
  rules: summarised('rules', 'Rules', 'rules', 'count'),
  pseudoLabels: perBatch(['pseudo-labels', 'Pseudo', 'count'], ({ summary }) => summary.pseudoLabels),
  realLabels: perBatch(
    ['real-labels', 'Real', 'count'],
    ({ summary }) => summary.labelsUsed,
    ({ summary }) => summary.batchesLearned - summary.warmupBatches,
  ),
  augmented: perBatch(['augmented-labels', 'Augmented', 'count'], ({ summary }) => summary.augmented),
  pseudoLabelsLearned: perBatch(
    ['pseudo-labels-learned', 'Pseudo learned', 'count'],
    ({ summary }) => summary.pseudoLabelsLearned,
  ),
  detectionF1: ofRun('detection-f1', 'Detection F1', 'share', ({ summary }) => summary.detection.f1),
  detectionDelay: ofRun('detection-delay', 'Detection delay', 'count', ({ summary }) => summary.detection.delay),
  time: ofRun('time', 'Run time', 'seconds', ({ timing }) => timing.seconds),
  modelSize: summarised('model-size', 'Model size', 'modelBytes', 'bytes'),
  peakMemory: ofRun('peak-memory', 'Peak memory', 'bytes', ({ timing }) => timing.peakBytes),
};

/** The two rates that describe the stream, not a learner. */
export const BASELINE_RATES = [majority, noChange];

/** Whether it judges a learner's predictions, as opposed to its costs or its alarms. */
export function isScore({ unit, field }: Metric): boolean {
  return field !== undefined && (unit === 'share' || unit === 'loss');
}

export function isAboutDetection(metric: Metric): boolean {
  return metric === METRICS.detectionF1 || metric === METRICS.detectionDelay;
}

/** The value, negated unless it is a share, so that larger always means better. Means that differ only by rounding become equal. */
export function goodnessOf({ unit }: Metric, value: number): number {
  return Number((unit === 'share' ? value : -value).toPrecision(12));
}

/** Makes `macro-f1`, `macroF1` and `Macro_F1` one name. */
export function sameName(one: string, other: string): boolean {
  const [first, second] = [one, other].map((text) => text.toLowerCase().replace(/[-_ ]/g, ''));
  return first === second;
}

export function findMetric(name = 'accuracy'): Metric {
  const metrics: Metric[] = Object.values(METRICS);
  const found = metrics.find((metric) =>
    [metric.name, metric.heading, metric.field ?? metric.name].some((form) => sameName(form, name)),
  );
  if (found) return found;
  const names = metrics.map((metric) => metric.name);
  throw unknownName('metric', name, names);
}

/** The metric's values in these runs, without the undefined ones. */
export function valuesOf(metric: Metric, runs: readonly RunResult[]): number[] {
  return runs.map(metric.of).filter((value) => value !== null);
}

export function meanOf(metric: Metric, runs: readonly RunResult[]): number | null {
  const values = valuesOf(metric, runs);
  return values.length > 0 ? mean(values) : null;
}
