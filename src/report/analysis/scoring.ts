import { METRICS, type Metric, meanOf, valuesOf } from '../../core/metrics/catalogue.js';
import type { RunResult, View } from '../../core/result.js';
import { sampleDeviation } from '../../core/support/arrays.js';
import { distinct } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import type { Cell } from '../model.js';
import { figureCell, listed } from '../numbers.js';
import { comparableWindows } from './records.js';

/** Which metric a report shows, and what the ± after a score means. */
export interface Scoring {
  metric: Metric;
  /** The largest number of seeds that a score is the mean of. */
  seeds: number;
  spread(metric: Metric, runs: RunResult[]): number | null;
  /** Such as "± 95% CI", for a heading. Undefined for a metric that has no ±. */
  spreadName(metric: Metric): string | undefined;
  caption: string[];
}

/** In a batch of fewer rows, accuracy varies mostly by chance, so its deviation is taken over the larger windows. */
const SMALL_BATCH = 100;

function hasSmallBatches(run: RunResult): boolean {
  const [{ batchSize }, windows] = [run.protocol, comparableWindows(run)];
  return batchSize < SMALL_BATCH && windows.length > 1 && windows[0].rows > batchSize;
}

function deviationOverWindows(run: RunResult): number {
  return sampleDeviation(comparableWindows(run).flatMap(({ accuracy }) => accuracy ?? []));
}

/** One seed gives no interval. The deviation along the stream describes the stream, and no test uses it. */
function singleSeedScoring(metric: Metric, runs: RunResult[]): Scoring {
  type Deviation = [over: string, of: (run: RunResult) => number | null];
  const overWindows = runs.some(hasSmallBatches) && runs.every((run) => comparableWindows(run).length > 1);
  const deviations = new Map<Metric, Deviation>([
    [
      METRICS.accuracy,
      overWindows ? ['windows', deviationOverWindows] : ['batches', ({ summary }) => summary.accuracyStd],
    ],
    [METRICS.holdout, ['folds', ({ summary }) => summary.holdoutAccuracyStd]],
  ]);
  const sizes = listed(distinct(runs.map(({ windows }) => whole(windows[0]?.rows ?? 0))));
  return {
    metric,
    seeds: 1,
    spread: (shown, [run]) => deviations.get(shown)?.[1](run) ?? null,
    spreadName: (shown) => deviations.get(shown) && `± SD over ${deviations.get(shown)?.[0]}`,
    caption: [
      `Seed ${listed(distinct(runs.map(({ protocol }) => String(protocol.seed))))} (n = 1).`,
      ...(overWindows ? [`Windows have ${sizes} rows.`] : []),
    ],
  };
}

function deviationScoring(metric: Metric, seeds: number): Scoring {
  return {
    metric,
    seeds,
    spread(shown, runs) {
      const values = valuesOf(shown, runs);
      return values.length > 1 ? sampleDeviation(values) : null;
    },
    spreadName: () => '± SD over seeds',
    caption: [`Means over n = ${seeds} seeds, with their sample standard deviations.`],
  };
}

/** Seeds are the only independent repeats of a run, so they alone give an interval, and load Student's distribution. */
export async function scoringOf(
  metric: Metric,
  runs: RunResult[],
  seeds: number,
  spread: View['spread'],
): Promise<Scoring> {
  if (seeds === 1) return singleSeedScoring(metric, runs);
  if (spread === 'sd') return deviationScoring(metric, seeds);
  const { confidenceHalfWidth } = await import('../../core/statistics/student.js');
  return {
    metric,
    seeds,
    spread: (shown, repeats) => confidenceHalfWidth(valuesOf(shown, repeats)),
    spreadName: () => '± 95% CI',
    caption: [`Means over n = ${seeds} seeds, with 95% confidence intervals (Student's t).`],
  };
}

/** Why a metric that other learners have is n/a for these runs, if that is not plain to see. */
export function reasonsForNone(metric: Metric, runs: RunResult[]): string[] {
  if (metric.unit === 'loss' && runs.some(({ summary }) => summary.calibration === null))
    return ["The learner's scores are not probabilities, so it has no log loss, Brier score or calibration error."];
  if (metric === METRICS.detectionDelay && runs.some(({ summary }) => summary.detection.missed))
    return ['No drift was detected, so there is no delay.'];
  return [];
}

/** The mean over seeds, with a footnote if some seeds are missing. */
export function scoreCell(scoring: Scoring, runs: RunResult[], metric = scoring.metric): Cell {
  const count = valuesOf(metric, runs).length;
  if (count === 0) return { ...figureCell(null, metric.unit), notes: reasonsForNone(metric, runs) };
  const cell = figureCell(meanOf(metric, runs), metric.unit, scoring.spread(metric, runs));
  return count < scoring.seeds ? { ...cell, notes: [`Over n = ${count} of the ${scoring.seeds} seeds.`] } : cell;
}

export function meanCells(metrics: Metric[], runs: RunResult[]): Cell[] {
  return metrics.map((metric) => figureCell(meanOf(metric, runs), metric.unit));
}
