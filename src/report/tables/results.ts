import { BASELINE_RATES, METRICS, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { type Case, type Entry, LABELS_AXIS, type Layout, valueText } from '../layout.js';
import { optionsCaption, protocolCaption } from '../marks.js';
import type { Table } from '../model.js';
import { headingOf } from '../numbers.js';
import { besidePaper } from '../paper/beside.js';
import { BASELINES_CAPTION, meanCells, metricCaption, type Scoring, scoreCell } from '../scoring.js';
import { caseCaption, caseCells, caseColumns, learnerCell, titled } from './keys.js';

const { accuracy, sameChunk, unqueried, holdout, trainTime, testTime, models, pseudoLabels, realLabels, augmented } =
  METRICS;
const COSTS: Metric[] = [trainTime, testTime, models, pseudoLabels, realLabels, augmented];

const CAPTION = ['Times, models and pseudo, real and augmented labels are means per batch.', BASELINES_CAPTION];

/** A learner that does not follow an axis shows its own value there, so that its one row is listed once. */
function ownCases({ axes, cases }: Layout): { where: Case; entry: Entry }[] {
  const rows = cases.flatMap((where) =>
    where.entries.map((entry) => ({ where: { ...where, values: axes.map((axis) => axis.of(entry.runs[0])) }, entry })),
  );
  return groupBy(rows, ({ where, entry }) => [where.stream, where.values, entry.column]).map(([first]) => first);
}

/** The form of WeScatterNet's Tables 5 to 7, with the trivial baselines beside each score. */
export function resultsTable(layout: Layout, scoring: Scoring): Table {
  const { runs, axes } = layout;
  const measured = [sameChunk, unqueried, holdout].filter((metric) => meanOf(metric, runs) !== null);
  const scores = distinct([scoring.metric, accuracy, ...measured]);
  const others = [...BASELINE_RATES, ...COSTS.filter((metric) => metric !== scoring.metric)];
  const budgets = !axes.includes(LABELS_AXIS) && distinct(runs.map(LABELS_AXIS.of)).length > 1 ? [LABELS_AXIS] : [];
  const rows = ownCases(layout);
  const paper = besidePaper(rows.map(({ entry }) => entry.runs));
  return {
    name: 'results',
    title: titled('Results', layout),
    columns: [
      ...caseColumns(layout),
      ...['Learner', ...budgets.map(({ heading }) => heading)].map((text) => ({ text, key: true })),
      ...scores.map((metric) => ({ text: headingOf(metric) })),
      ...paper.columns,
      ...others.map((metric) => ({ text: headingOf(metric) })),
    ],
    rows: rows.map(({ where, entry }, at) => [
      ...caseCells(layout, where),
      learnerCell(entry.column, [where]),
      ...budgets.map((axis) => ({ text: valueText(axis, axis.of(entry.runs[0])) })),
      ...scores.map((metric) => scoreCell(scoring, entry.runs, metric)),
      ...paper.rows[at],
      ...meanCells(others, entry.runs),
    ]),
    caption: [
      ...caseCaption(layout),
      ...protocolCaption(runs),
      ...optionsCaption(
        runs,
        axes.map(({ name }) => name),
      ),
      ...scoring.caption,
      ...CAPTION,
      ...metricCaption([...scores, ...others], runs),
      ...paper.caption,
    ],
  };
}
