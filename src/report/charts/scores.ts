/** A metric on a chart: its estimates, its axis and its caption. */
import { scale } from 'vega';
import { type Metric, meanOf } from '../../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import type { Scoring } from '../analysis/scoring.js';
import type { Scale } from '../drawing/plot.js';
import { figureText, inTableUnits, listed } from '../numbers.js';
import { protocolCaption } from '../prose/captions.js';
import { namedMarks } from '../prose/marks.js';
import { metricHeading } from '../prose/metric-names.js';

/** A mean over seeds and the ends of its interval, in table units. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
  /** Such as "85.20 ± 0.31". */
  text: string;
}

/** The values that a metric can take, in table units. Kappa-M and kappa-T have no lower limit. */
function limitsOf({ name, unit }: Metric): [number, number] {
  if (unit !== 'share') return [0, Number.POSITIVE_INFINITY];
  return [name === 'kappa' ? -100 : name.startsWith('kappa') ? Number.NEGATIVE_INFINITY : 0, 100];
}

function clamp(value: number, metric: Metric): number {
  const [least, most] = limitsOf(metric);
  return Math.max(least, Math.min(most, value));
}

/** The interval stops at the metric's limits. Undefined if no run has a score. */
export function estimate({ seeds, spread }: Scoring, metric: Metric, runs: RunResult[]): Estimate | undefined {
  const score = meanOf(metric, runs);
  if (score === null) return undefined;
  const halfWidth = seeds > 1 ? spread(metric, runs) : null;
  const [mean, low, high] = [0, -1, 1].map((side) =>
    clamp(inTableUnits(score + side * (halfWidth ?? 0), metric.unit), metric),
  );
  const figures = [score, ...(halfWidth === null ? [] : [halfWidth])];
  return { mean, low, high, text: figures.map((figure) => figureText(figure, metric.unit)).join(' ± ') };
}

/** A scale that covers the values, ends at round numbers, and stays within what the metric can be. */
export function metricScale(metric: Metric, values: number[], title = metricHeading(metric)): Scale {
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const margin = least === most ? Math.abs(most) / 100 || 1 : 0;
  const rounded: number[] = scale('linear')()
    .domain([least - margin, most + margin])
    .nice(5)
    .domain();
  return { domain: rounded.map((end) => clamp(end, metric)), axis: { title, grid: true, tickCount: 5 } };
}

/** What every chart must say about the runs that it shows. */
export function runsCaption({ competitors }: Analysis, runs: RunResult[]): string[] {
  const references = distinct(runs.map(({ learner }) => columnName(learner))).filter(
    (column) => !competitors.includes(column),
  );
  return [
    ...protocolCaption({ runs }),
    ...namedMarks(runs),
    ...(references.length > 0 ? [`Shown for reference only: ${listed(references)}.`] : []),
  ];
}
