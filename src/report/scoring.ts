import { METRICS, type Metric, meanOf, valuesOf } from '../core/metrics/catalogue.js';
import type { RunResult } from '../core/result.js';
import { distinct } from '../core/support/collections.js';
import { timingCaption } from './marks.js';
import type { Cell } from './model.js';
import { figureCell, listed } from './numbers.js';

/** What a report's scores are, and what stands after their ±. */
export interface Scoring {
  metric: Metric;
  /** The most seeds that a score is a mean of. */
  seeds: number;
  spread(metric: Metric, runs: RunResult[]): number | null;
  /** Says what ± means. */
  caption: string[];
}

/** One seed gives no interval. The deviation over batches describes the stream, and no test is built on it. */
export function singleSeedScoring(metric: Metric, runs: RunResult[]): Scoring {
  const seeds = listed(distinct(runs.map(({ protocol }) => String(protocol.seed))));
  return {
    metric,
    seeds: 1,
    spread(shown, [{ summary }]) {
      if (shown === METRICS.accuracy) return summary.accuracyStd;
      return shown === METRICS.holdout ? summary.holdoutAccuracyStd : null;
    },
    caption: [`Seed ${seeds} (n = 1); ± after an accuracy is the standard deviation over batches.`],
  };
}

/** The mean over seeds, with a footnote where some are missing. */
export function scoreCell(scoring: Scoring, runs: RunResult[], metric = scoring.metric): Cell {
  const count = valuesOf(metric, runs).length;
  if (count === 0) return figureCell(null, metric.unit);
  const cell = figureCell(meanOf(metric, runs), metric.unit, scoring.spread(metric, runs));
  return count < scoring.seeds ? { ...cell, notes: [`Over n = ${count} of the ${scoring.seeds} seeds.`] } : cell;
}

/** What a reader must know about the metrics that are shown. */
export function metricCaption(metrics: Metric[], runs: RunResult[]): string[] {
  const folds = listed(distinct(runs.flatMap(({ protocol }) => (protocol.folds > 0 ? String(protocol.folds) : []))));
  const positives = listed(distinct(runs.flatMap(({ stream }) => stream.positiveClass ?? [])));
  const meanings = new Map([
    [
      METRICS.sameChunk,
      'Same-chunk is accuracy on a batch just after learning it, bought rows included: not prequential.',
    ],
    [METRICS.unqueried, 'Unqueried is accuracy on the rows of a batch just learned whose labels were not bought.'],
    [
      METRICS.holdout,
      `Holdout is accuracy on held-out rows, over ${folds} folds (with one seed, ± is their deviation).`,
    ],
    [METRICS.prAuc, `PR-AUC is for two classes${positives && `, with ${positives} as positive`}.`],
  ]);
  const timed = metrics.some(({ unit }) => unit === 'seconds');
  return [...metrics.flatMap((metric) => meanings.get(metric) ?? []), ...(timed ? timingCaption(runs) : [])];
}

export function meanCells(metrics: Metric[], runs: RunResult[]): Cell[] {
  return metrics.map((metric) => figureCell(meanOf(metric, runs), metric.unit));
}

export const BASELINES_CAPTION =
  'Majority is the accuracy of predicting the commonest true class of earlier batches, and no change that of repeating ' +
  "the previous row's true label: both describe the stream and use labels that no learner has.";
