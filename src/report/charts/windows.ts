import { findMetric, isScore, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import type { RunResult, WindowRecord } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, caseName, runsIn } from '../analysis/layout.js';
import { comparableWindows } from '../analysis/records.js';
import { HEIGHT, type Plot } from '../drawing/plot.js';
import { capitalised, listed } from '../numbers.js';
import { metricCaption } from '../prose/captions.js';
import { metricWords } from '../prose/metric-names.js';
import { MOST_BANDS, rangeOfLines, seriesOf } from './lines.js';
import { estimate, metricScale, runsCaption } from './scores.js';
import { countTimeline, driftCaption, timelinePanels, timeTimeline } from './timeline.js';

/** These are exact in merged windows. */
const MEANS_OVER_ROWS = [METRICS.accuracy, METRICS.kappaM, METRICS.kappaT, METRICS.logLoss, METRICS.brier];

/** The windows, with `rows` changed from the scored rows to all rows until the next window. */
function spansOf(run: RunResult): WindowRecord[] {
  return comparableWindows(run).map((window, at) => ({
    ...window,
    rows: (run.windows[at + 1]?.start ?? run.stream.rows) - window.start,
  }));
}

/** The metric as it is in one window of each run. */
function inWindow(metric: Metric, at: number): Metric {
  return { ...metric, of: (run) => Reflect.get(run.windows[at] ?? {}, metric.field ?? '') ?? null };
}

/** A window's score is drawn at its middle. */
function windowPlot(analysis: Analysis, metric: Metric, where: Case): Plot[] {
  const { layout, scoring, view } = analysis;
  const runs = runsIn([where]).filter((run) => run.windows.length > 0);
  if (!runs.some((run) => comparableWindows(run).some((_, at) => inWindow(metric, at).of(run) !== null))) return [];
  const alarmRuns = new Map(where.entries.map(({ column, runs }): [string, RunResult] => [column, runs[0]]));
  const sizes = listed(distinct(runs.map((run) => whole(run.windows[0].rows))));
  const panels: Plot['panels'] = (typeface) => {
    const firstRow = Math.min(...runs.map((run) => run.windows[0].start));
    const timeline =
      timeTimeline(spansOf(runs[0])) ?? countTimeline('Row', [firstRow, runs[0].stream.rows], (row) => row);
    const series = where.entries.flatMap((entry) => {
      const points = spansOf(entry.runs[0]).map(({ start, rows }, at) => ({
        x: timeline.place(start + rows / 2),
        estimate: estimate(scoring, inWindow(metric, at), entry.runs),
      }));
      return seriesOf(layout, entry.column, points);
    });
    const y = metricScale(metric, rangeOfLines(series));
    return timelinePanels({ timeline, runs: alarmRuns, panels: [{ series, y, height: HEIGHT }] }, typeface);
  };
  const bands =
    where.entries.length > MOST_BANDS
      ? ''
      : `, with ${view.spread === 'sd' ? 'bands of one standard deviation' : '95% confidence bands'}`;
  const seeds = scoring.seeds > 1 ? `Means over n = ${scoring.seeds} seeds${bands}.` : scoring.caption;
  const smoothing =
    analysis.isSmoothed && !MEANS_OVER_ROWS.includes(metric) ? 'Each point is a mean over smaller windows.' : [];
  return [
    {
      subject: `${metric.name} ${caseName(layout, where)}`,
      title: `${capitalised(metricWords(metric))} over windows of ${sizes} rows on ${caseName(layout, where)}`,
      caption: [
        seeds,
        smoothing,
        driftCaption(alarmRuns),
        runsCaption(analysis, runs),
        metricCaption([metric], runs),
      ].flat(),
      panels,
    },
  ];
}

/** The view's metric along each stream. If the report is about a cost, which windows lack, accuracy is drawn. */
export function windowPlots(analysis: Analysis): Plot[] {
  const { layout, scoring, view } = analysis;
  const byDefault = isScore(scoring.metric) ? scoring.metric : METRICS.accuracy;
  return layout.cases.flatMap((where) =>
    windowPlot(analysis, view.y === undefined ? byDefault : findMetric(view.y), where),
  );
}
