import { BASELINE_RATES, findMetric, type Metric } from '../core/metrics/catalogue.js';
import type { Measurements } from '../core/protocol/record/summary.js';
import type { Result, RunResult } from '../core/result.js';
import { sum } from '../core/support/arrays.js';
import { whole } from '../core/support/wording.js';
import { buildReport } from '../report/build.js';
import { renderMarkdown } from '../report/formats/markdown.js';
import { counted } from '../report/numbers.js';
import { saveResult } from '../store/results.js';

function percent(share: number | null | undefined): string {
  return share === null || share === undefined ? 'n/a' : `${(100 * share).toFixed(2)}%`;
}

/** Such as "12,000 rows, 11,500 scored: accuracy 81.20% (latest window 83.00%), majority 57.10%, no change 85.30%". */
export function runningMetrics(
  { summary, batches, windows }: Pick<RunResult, keyof Measurements>,
  metricName?: string,
): string {
  const chosen = findMetric(metricName);
  const metric = chosen.unit === 'share' ? chosen : findMetric();
  const figure = ({ heading, of }: Metric): string =>
    `${heading.toLowerCase()} ${percent(of({ summary } as RunResult))}`;
  const window = windows?.at(-2);
  const latest =
    window && metric.field && metric.field in window
      ? ` (latest window ${percent(Reflect.get(window, metric.field))})`
      : '';
  const rows = `${counted(sum(batches.map((batch) => batch.rows)), 'row')}, ${whole(summary.rowsTested)} scored`;
  return `${rows}: ${figure(metric)}${latest}, ${BASELINE_RATES.map(figure).join(', ')}`;
}

/** Standard output holds the predictions, so all of this goes to standard error. */
export async function publishLive(measured: Result, { out, metric }: { out: string; metric?: string }): Promise<void> {
  const result = metric ? { ...measured, view: { metric } } : measured;
  const [run] = result.runs;
  const { skippedLines = 0, labelsUnmatched = 0, rowsGivenUp = 0, rowsWaiting = 0 } = run.live ?? {};
  const counts = {
    'Lines skipped': skippedLines,
    'Labels for no waiting row': labelsUnmatched,
    'Rows given up before their label came': rowsGivenUp,
    'Rows still without a label': rowsWaiting,
  };
  const lines = [
    runningMetrics(run, metric),
    ...Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${name}: ${whole(count)}` : [])),
    ...(run.notices ?? []).map((notice) => `Note: ${notice}`),
    `Saved ${saveResult(result, out, { md: renderMarkdown(await buildReport(result)) }).join(' and ')}`,
  ];
  process.stderr.write(`${lines.join('\n')}\n`);
}
