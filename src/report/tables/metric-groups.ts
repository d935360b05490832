/** Which table shows which metric. One that is not named here goes to the table of other metrics. */
import { METRICS, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import type { Column } from '../model.js';
import { metricColumn } from '../prose/metric-names.js';

const { balancedAccuracy, macroF1, gMean, kappa, kappaM, kappaT, rocAuc, prAuc, pseudoLabelAccuracy } = METRICS;
const { accuracy, sameChunk, unqueried, holdout, trainTime, testTime, models, rules } = METRICS;
const { pseudoLabels, realLabels, augmented } = METRICS;

export const OTHER_ACCURACIES: Metric[] = [sameChunk, unqueried, holdout];
export const OTHER_SCORES: Metric[] = [balancedAccuracy, macroF1, gMean, kappa, kappaM, kappaT];
export const OPTIONAL_FIGURES: Metric[] = [rocAuc, prAuc, pseudoLabelAccuracy, rules];
export const COSTS: Metric[] = [METRICS.time, trainTime, testTime, models, pseudoLabels, realLabels, augmented];

/** The metrics whose columns in CSV have fixed positions, in their order there. */
export const FIXED_METRICS: Metric[] = [
  ...[accuracy, ...OTHER_SCORES, rocAuc, prAuc, ...OTHER_ACCURACIES, pseudoLabelAccuracy],
  ...[trainTime, testTime, models, rules, pseudoLabels, realLabels, augmented],
];

/** All others. Their columns in CSV follow `Notes`. */
export const APPENDED_METRICS: Metric[] = Object.values(METRICS).filter((metric) => !FIXED_METRICS.includes(metric));

export function columnOf(metric: Metric, spread?: string): Column {
  return { ...metricColumn(metric, spread), appended: APPENDED_METRICS.includes(metric) };
}

export function measured(metrics: Metric[], runs: RunResult[]): Metric[] {
  return metrics.filter((metric) => meanOf(metric, runs) !== null);
}
