import type { RunResult, RunSummary } from '../result.js';
import { mean } from '../support/arrays.js';
import { unknownName } from '../support/errors.js';

/** A figure of a run that tables, tests and charts can be about. */
export interface Metric {
  /** As typed after `--metric`. */
  name: string;
  heading: string;
  /** A share is a fraction in a result and a percentage in a table. Of the other two, less is better. */
  unit: 'share' | 'seconds' | 'count';
  /** Its key in a run's summary, where it has one. */
  field?: keyof RunSummary;
  of(run: RunResult): number | null;
}

type FigureField = { [K in keyof RunSummary]: RunSummary[K] extends number | null ? K : never }[keyof RunSummary];

function summarised(name: string, heading: string, field: FigureField, unit: Metric['unit'] = 'share'): Metric {
  return { name, heading, unit, field, of: ({ summary }) => summary[field] };
}

/** The last `delay` batches are never learned. */
function perLearnedBatch(
  name: string,
  heading: string,
  unit: Metric['unit'],
  total: (run: RunResult) => number,
): Metric {
  const of = (run: RunResult): number | null => {
    const learned = run.summary.batches - run.protocol.delay;
    return learned > 0 ? total(run) / learned : null;
  };
  return { name, heading, unit, of };
}

export const METRICS = {
  accuracy: summarised('accuracy', 'Accuracy', 'accuracy'),
  balancedAccuracy: summarised('balanced-accuracy', 'Balanced accuracy', 'balancedAccuracy'),
  macroF1: summarised('macro-f1', 'Macro-F1', 'macroF1'),
  gMean: summarised('g-mean', 'G-mean', 'gMean'),
  kappa: summarised('kappa', 'Kappa', 'kappa'),
  kappaM: summarised('kappa-m', 'Kappa-M', 'kappaM'),
  kappaT: summarised('kappa-t', 'Kappa-T', 'kappaT'),
  rocAuc: summarised('roc-auc', 'ROC-AUC', 'rocAuc'),
  prAuc: summarised('pr-auc', 'PR-AUC', 'prAuc'),
  sameChunk: summarised('same-chunk-accuracy', 'Same-chunk', 'sameChunkAccuracy'),
  unqueried: summarised('unqueried-accuracy', 'Unqueried', 'unqueriedAccuracy'),
  holdout: summarised('holdout-accuracy', 'Holdout', 'holdoutAccuracy'),
  pseudoLabelAccuracy: summarised('pseudo-label-accuracy', 'Pseudo-label accuracy', 'pseudoLabelAccuracy'),
  trainTime: perLearnedBatch('train-time', 'Train', 'seconds', ({ timing }) => timing.trainSeconds),
  testTime: {
    name: 'test-time',
    heading: 'Test',
    unit: 'seconds',
    of: ({ timing, summary }) => (summary.batches > 1 ? timing.testSeconds / (summary.batches - 1) : null),
  } satisfies Metric,
  models: summarised('models', 'Models', 'models', 'count'),
  rules: summarised('rules', 'Rules', 'rules', 'count'),
  pseudoLabels: perLearnedBatch('pseudo-labels', 'Pseudo', 'count', ({ summary }) => summary.pseudoLabels),
  realLabels: perLearnedBatch('real-labels', 'Real', 'count', ({ summary }) => summary.labelsUsed),
  augmented: perLearnedBatch('augmented-labels', 'Augmented', 'count', ({ summary }) => summary.augmented),
};

/** The two rates that describe the stream, not a learner. */
export const BASELINE_RATES = [
  summarised('majority', 'Majority', 'majority'),
  summarised('no-change', 'No change', 'noChange'),
];

/** Makes `macro-f1`, `macroF1` and `Macro_F1` one name. */
export function sameName(one: string, other: string): boolean {
  const [first, second] = [one, other].map((text) => text.toLowerCase().replace(/[-_ ]/g, ''));
  return first === second;
}

export function findMetric(name = 'accuracy'): Metric {
  const metrics: Metric[] = Object.values(METRICS);
  const found = metrics.find((metric) => sameName(metric.name, name) || sameName(metric.heading, name));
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
