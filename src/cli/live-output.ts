import { BASELINE_RATES, findMetric, isScore, type Metric } from '../core/metrics/catalogue.js';
import type { Measurements } from '../core/protocol/record/summary.js';
import type { Result, RunResult } from '../core/result.js';
import { sum } from '../core/support/arrays.js';
import { UserError } from '../core/support/errors.js';
import { printable } from '../core/support/terminal.js';
import { whole } from '../core/support/wording.js';
import { buildReport } from '../report/build.js';
import { renderMarkdown } from '../report/formats/markdown.js';
import { counted, figureText, unitSign } from '../report/numbers.js';
import type { LiveCounts } from '../run/live/session.js';
import { saveResult } from '../store/results.js';
import { reportError } from './errors.js';

const MOST_SKIPPED_SHARE = 0.01;

function shown(value: number | null, { unit }: Metric): string {
  return value === null ? 'n/a' : `${figureText(value, unit)}${unitSign(unit)}`;
}

/** Such as "12,000 rows, 11,500 scored: accuracy 81.20% (latest window 83.00%), majority 57.10%, no change 85.30%; 0 lines skipped". */
export function runningMetrics(
  { summary, batches, windows }: Pick<RunResult, keyof Measurements>,
  { skippedLines, labelsUnmatched }: LiveCounts,
  metricName?: string,
): string {
  const chosen = findMetric(metricName);
  const metric = isScore(chosen) ? chosen : findMetric();
  const figure = (one: Metric): string =>
    `${one.heading.toLowerCase()} ${shown(one.of({ summary } as RunResult), one)}`;
  const window = windows?.at(-2);
  const latest =
    window && metric.field && metric.field in window
      ? ` (latest window ${shown(Reflect.get(window, metric.field), metric)})`
      : '';
  const rows = `${counted(sum(batches.map((batch) => batch.rows)), 'row')}, ${whole(summary.rowsTested)} scored`;
  const unmatched = labelsUnmatched > 0 ? `, ${counted(labelsUnmatched, 'label')} for no waiting row` : '';
  const skipped = `${counted(skippedLines, 'line')} skipped${unmatched}`;
  return `${rows}: ${figure(metric)}${latest}, ${BASELINE_RATES.map(figure).join(', ')}; ${skipped}`;
}

function checkSkipped({ stream }: RunResult, { skippedLines, labelsDelivered, labelsUnmatched }: LiveCounts): number {
  const lines = stream.rows + skippedLines + labelsDelivered + labelsUnmatched;
  if (skippedLines <= MOST_SKIPPED_SHARE * lines) return 0;
  const message = `${whole(skippedLines)} of ${counted(lines, 'line')} were skipped, which is over 1%. All else is saved.`;
  return reportError(new UserError(message, 'correct the lines that are named above, or the flags that read them'));
}

/** Standard output holds the predictions, so all of this goes to standard error. Returns the exit code. */
export async function publishLive(
  measured: Result,
  { out, metric }: { out: string; metric?: string },
  told: Set<string>,
): Promise<number> {
  const result = metric ? { ...measured, view: { metric } } : measured;
  const [run] = result.runs;
  const live = run.live as LiveCounts;
  const counts = {
    'Lines that came a second time': live.rowsRepeated,
    'Labels asked for': live.rowsAsked,
    'Rows given up before their label came': live.rowsGivenUp,
    'Rows still without a label': live.rowsWaiting,
  };
  const lines = [
    runningMetrics(run, live, metric),
    ...Object.entries(counts).flatMap(([name, count]) => (count ? `${name}: ${whole(count)}` : [])),
    ...(run.notices ?? []).filter((notice) => !told.has(notice)).map((notice) => `Note: ${notice}`),
    `Saved ${saveResult(result, out, { md: renderMarkdown(await buildReport(result)) }).join(' and ')}`,
  ];
  process.stderr.write(`${lines.map(printable).join('\n')}\n`);
  return checkSkipped(run, live);
}
