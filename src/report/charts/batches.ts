/** Charts of a run's batches. They show one seed. */
import { METRICS, type Metric } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, caseName } from '../analysis/layout.js';
import { placedBatches } from '../analysis/records.js';
import { HEIGHT, type Plot } from '../drawing/plot.js';
import { figureText, inTableUnits, listed } from '../numbers.js';
import { extremes, seriesOf } from './lines.js';
import { type Estimate, metricScale, runsCaption } from './scores.js';
import {
  countTimeline,
  driftCaption,
  interpolation,
  type TimelineChart,
  timelinePanels,
  timeTimeline,
} from './timeline.js';

type Figure = 'accuracy' | 'models' | 'rules';

function exactly(value: number | null, { unit }: Metric): Estimate | undefined {
  if (value === null) return undefined;
  const mean = inTableUnits(value, unit);
  return { mean, low: mean, high: mean, text: figureText(value, unit) };
}

/** A batch is drawn at the start of its period if it has one, and else at its number. */
function batchChart({ layout }: Analysis, runs: TimelineChart['runs'], figures: Figure[]): TimelineChart {
  const batches = placedBatches([...runs.values()][0]);
  const ends = batches.map(({ start, rows, number }): [number, number] => [start + rows, number]);
  const byTime = timeTimeline(batches);
  const timeline = byTime ?? countTimeline('Batch', [1, Math.max(2, ends[ends.length - 1][1])], interpolation(ends));
  const panels = figures.flatMap((figure) => {
    const metric = METRICS[figure];
    const series = [...runs].flatMap(([column, run]) => {
      const points = placedBatches(run).map((batch) => ({
        x: byTime ? byTime.place(batch.start) : batch.number,
        estimate: exactly(batch[figure], metric),
      }));
      return seriesOf(layout, column, points);
    });
    if (series.length === 0) return [];
    if (figure === 'accuracy') return { series, y: metricScale(metric, extremes(series)), height: HEIGHT };
    const y = metricScale(metric, [0, ...extremes(series)]);
    const axis = { ...y.axis, tickMinStep: 1, tickCount: 4, format: ',~f' };
    return { series, y: { ...y, axis }, height: HEIGHT / 2, interpolate: 'step-after' };
  });
  return { timeline, runs, panels };
}

function batchPlots(
  analysis: Analysis,
  title: string,
  figures: Figure[],
  isShown: (run: RunResult) => boolean,
): Plot[] {
  const plotOf = (where: Case): Plot[] => {
    const entries = where.entries.filter(({ runs }) => isShown(runs[0]));
    if (entries.length === 0) return [];
    const runs = entries.map((entry) => entry.runs[0]);
    const byColumn = new Map(entries.map(({ column }, at) => [column, runs[at]]));
    const isMerged = runs.some(({ batches }) => batches.some((batch) => batch.batches > 1));
    const caption = [
      `Seed ${listed(distinct(runs.map(({ protocol }) => String(protocol.seed))))}.`,
      ...(isMerged ? ['Each point stands for several neighbouring batches.'] : []),
      ...driftCaption(byColumn),
      ...runsCaption(analysis, runs),
    ];
    const name = caseName(analysis.layout, where);
    const panels: Plot['panels'] = (typeface) => timelinePanels(batchChart(analysis, byColumn, figures), typeface);
    return [{ subject: `per batch ${name}`, title: `${title} on ${name}`, caption, panels }];
  };
  return analysis.layout.cases.flatMap(plotOf);
}

export function accuracyPlots(analysis: Analysis): Plot[] {
  return batchPlots(analysis, 'Accuracy per batch', ['accuracy'], ({ summary }) => summary.accuracy !== null);
}

/** A learner that is one model without rules has no structure to show. */
export function structurePlots(analysis: Analysis): Plot[] {
  const hasStructure = ({ summary }: RunResult): boolean => summary.rules !== null || (summary.models ?? 1) !== 1;
  return batchPlots(analysis, 'Ensemble size and rules', ['models', 'rules'], hasStructure);
}
