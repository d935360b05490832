import { BASELINE_RATES, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { CONDITIONS } from '../analysis/axes.js';
import { distinctEntries, findAxis, valueText } from '../analysis/layout.js';
import { meanCells, scoreCell } from '../analysis/scoring.js';
import type { Table } from '../model.js';
import { paperColumns } from '../paper/columns.js';
import { BASELINES_CAPTION, learnersCaption, metricCaption, protocolCaption } from '../prose/captions.js';
import { caseCaption, caseCells, caseColumns, LEARNER_COLUMN, learnerCell, titleWithStream } from './keys.js';
import { COSTS, columnOf, measured, OTHER_ACCURACIES } from './metric-groups.js';

/** The chosen metric and the accuracies. With `--positive` or `--threshold`, also precision, recall and F1. */
function mainScores({ layout: { runs }, scoring }: Analysis): Metric[] {
  const isAboutClass = runs.some(
    ({ stream, protocol }) => (stream.request.positive ?? protocol.threshold) !== undefined,
  );
  const ofClass = isAboutClass ? [METRICS.precision, METRICS.positiveRecall, METRICS.f1] : [];
  return distinct([scoring.metric, METRICS.accuracy, ...measured([...OTHER_ACCURACIES, ...ofClass], runs)]);
}

function costsOf(runs: RunResult[]): Metric[] {
  const hasLearned = runs.some((run) => run.summary.pseudoLabels > 0 && METRICS.pseudoLabelsLearned.of(run) !== null);
  return COSTS.flatMap((cost) =>
    cost === METRICS.pseudoLabels && hasLearned ? [cost, METRICS.pseudoLabelsLearned] : cost,
  );
}

/** The form of WeScatterNet's Tables 5 to 7, with the trivial baselines beside each score. */
export function resultsTable(analysis: Analysis): Table {
  const { layout, scoring } = analysis;
  const { runs } = layout;
  const scores = mainScores(analysis);
  const others = [...BASELINE_RATES, ...costsOf(runs).filter((metric) => metric !== scoring.metric)];
  // Learners may have different budgets although none is swept.
  const budgets = CONDITIONS.filter(
    (axis) => axis.name === 'labels' && !findAxis(layout, axis.name) && distinct(runs.map(axis.of)).length > 1,
  );
  const rows = distinctEntries(layout);
  const paper = paperColumns(rows.map(({ entry }) => entry.runs));
  return {
    name: 'results',
    title: titleWithStream('Results', layout),
    columns: [
      ...caseColumns(layout),
      LEARNER_COLUMN,
      ...budgets.map(({ heading }) => ({ text: heading, key: true })),
      ...scores.map((metric) => columnOf(metric, scoring.spreadName(metric))),
      ...paper.columns,
      ...others.map((metric) => columnOf(metric)),
    ],
    rows: rows.map(({ where, entry }, at) => [
      ...caseCells(layout, where),
      learnerCell(analysis, entry.column, [where]),
      ...budgets.map((axis) => ({ text: valueText(axis, axis.of(entry.runs[0])) })),
      ...scores.map((metric) => scoreCell(scoring, entry.runs, metric)),
      ...paper.rows[at],
      ...meanCells(others, entry.runs),
    ]),
    caption: [
      ...caseCaption(layout),
      ...scoring.caption,
      ...protocolCaption(layout),
      ...learnersCaption(layout),
      BASELINES_CAPTION,
      ...metricCaption([...scores, ...others], runs),
      ...paper.caption,
    ],
  };
}
