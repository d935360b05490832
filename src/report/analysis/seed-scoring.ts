import { type Metric, valuesOf } from '../../core/metrics/catalogue.js';
import { confidenceHalfWidth } from '../../core/statistics/student.js';
import type { Scoring } from './scoring.js';

/** Seeds are the only independent repeats of a run, so they alone give an interval. */
export function seedScoring(metric: Metric, seeds: number): Scoring {
  return {
    metric,
    seeds,
    spread: (shown, runs) => confidenceHalfWidth(valuesOf(shown, runs)),
    spreadName: () => '± 95% CI',
    caption: [`Means over n = ${seeds} seeds, with 95% confidence intervals (Student's t).`],
  };
}
