/** Tables with a row for each learner in each case, of the figures that the results table has no room for. */
import { METRICS, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import { MOST_RECORDS } from '../../core/result/constants.js';
import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';
import { groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { optionsText } from '../analysis/learner-options.js';
import { meanCells, reasonsForNone, scoreCell } from '../analysis/scoring.js';
import type { Cell, Column, Table } from '../model.js';
import { counted, listed } from '../numbers.js';
import { detectionCaption, metricCaption, protocolCaption, seedsCaption } from '../prose/captions.js';
import { caseCaption, caseCells, caseColumns, LEARNER_COLUMN, learnerCell, titleWithStream } from './keys.js';
import { APPENDED_METRICS, columnOf, OPTIONAL_FIGURES, OTHER_SCORES } from './metric-groups.js';

interface Contents extends Pick<Table, 'name' | 'title' | 'caption'> {
  columns: Column[];
  /** The rows for one learner's runs in one case. */
  rows(runs: RunResult[]): Cell[][];
}

function learnerTable(analysis: Analysis, { name, title, columns, rows, caption }: Contents): Table {
  const { layout } = analysis;
  return {
    name,
    title: titleWithStream(title, layout),
    columns: [...caseColumns(layout), LEARNER_COLUMN, ...columns],
    rows: layout.cases.flatMap((where) =>
      where.entries.flatMap(({ column, runs }) =>
        rows(runs).map((cells) => [...caseCells(layout, where), learnerCell(analysis, column, [where]), ...cells]),
      ),
    ),
    caption: [...caseCaption(layout), ...caption, ...protocolCaption(layout)],
  };
}

function otherMetrics(runs: RunResult[]): Metric[] {
  const elsewhere = [METRICS.pseudoLabelsLearned, METRICS.time, METRICS.detectionF1, METRICS.detectionDelay];
  const optional = [...OPTIONAL_FIGURES, ...APPENDED_METRICS.filter((metric) => !elsewhere.includes(metric))];
  const isShown = (metric: Metric): boolean => meanOf(metric, runs) !== null || reasonsForNone(metric, runs).length > 0;
  return [...OTHER_SCORES, ...optional.filter(isShown)];
}

export function metricsTable(analysis: Analysis): Table {
  const { layout, scoring } = analysis;
  const metrics = otherMetrics(layout.runs);
  return learnerTable(analysis, {
    name: 'metrics',
    title: 'Other metrics',
    columns: metrics.map((metric) => columnOf(metric, scoring.spreadName(metric))),
    rows: (runs) => [metrics.map((metric) => scoreCell(scoring, runs, metric))],
    caption: [...(scoring.seeds > 1 ? scoring.caption : []), ...metricCaption(metrics, layout.runs)],
  });
}

function count(heading: string, of: (run: RunResult) => number | null | undefined): Metric {
  return { name: heading, heading, unit: 'count', of: (run) => of(run) ?? null };
}

/** A result lists only the first alarms of a run. If that list is full, they are counted from the batches. */
function alarmCount({ summary: { detection }, batches }: RunResult): number {
  const listed = detection.alarms.length;
  return listed === MOST_RECORDS ? sum(batches.map(({ events }) => events.drifts ?? 0)) : listed;
}

export const DETECTION_FIGURES: Metric[] = [
  count('True drifts', ({ stream }) => stream.drifts?.length),
  count('Alarms', alarmCount),
  count('Missed drifts', ({ summary }) => summary.detection.missed),
  count('False alarms', ({ summary }) => summary.detection.falseAlarms),
  count('Detection delay (rows)', ({ summary }) => summary.detection.delay),
];

/** The columns that alarms named, the most often named first. */
function movedColumns(runs: RunResult[]): Cell {
  const named = groupBy(
    runs.flatMap(({ summary }) => summary.detection.columns?.flat() ?? []),
    (name) => name,
  );
  return {
    text:
      listed(
        named.sort((a, b) => b.length - a.length).map(([name]) => name),
        4,
      ) || '-',
  };
}

/** Empty unless a stream's drifts are known or a learner raised an alarm. */
export function detectionTable(analysis: Analysis): Table {
  const figures = [...DETECTION_FIGURES, METRICS.detectionF1];
  const namesColumns = analysis.layout.runs.some(({ summary }) => summary.detection.columns);
  const isRelevant = ({ stream, summary: { detection } }: RunResult): boolean =>
    detection.alarms.length + (stream.drifts?.length ?? 0) > 0;
  return learnerTable(analysis, {
    name: 'detection',
    title: 'Drift detection',
    columns: [
      ...figures.map((figure) => columnOf(figure)),
      ...(namesColumns ? [{ text: 'Columns that moved', appended: true }] : []),
    ],
    rows: (runs) =>
      runs.some(isRelevant) ? [[...meanCells(figures, runs), ...(namesColumns ? [movedColumns(runs)] : [])]] : [],
    caption: [...detectionCaption(analysis.layout.runs), ...seedsCaption(analysis.scoring)],
  });
}

/** Empty unless a learner was tuned. */
export function tuningTable(analysis: Analysis): Table {
  return learnerTable(analysis, {
    name: 'tuning',
    title: 'Options chosen by tuning',
    columns: [{ text: 'Options' }, { text: 'Chosen by' }, { text: 'Candidates' }],
    rows: (runs) =>
      groupBy(
        runs.flatMap(({ learner }) => learner.tuned ?? []).filter(({ candidates }) => candidates.length > 1),
        ({ options }) => options,
      ).map((same) => [
        { text: optionsText(Object.entries(same[0].options)) },
        { text: counted(same.length, 'seed'), value: same.length },
        { text: String(same[0].candidates.length), value: same[0].candidates.length },
      ]),
    caption: [],
  });
}
