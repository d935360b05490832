import { BASELINE_RATES, goodnessOf, meanOf } from '../../core/metrics/catalogue.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, runsIn, runsOf } from '../analysis/layout.js';
import { meanCells, scoreCell } from '../analysis/scoring.js';
import { isAccuracy } from '../analysis/trivial-scores.js';
import type { Cell, Table } from '../model.js';
import { BASELINES_CAPTION, learnersCaption, metricCaption, protocolCaption } from '../prose/captions.js';
import { metricColumn, metricHeading } from '../prose/metric-names.js';
import { caseCaption, caseCells, caseColumns, learnerCell, titleWithStream } from './keys.js';

function scoreCells({ layout, scoring, competitors }: Analysis, where: Case): Cell[] {
  const { metric } = scoring;
  const goodness = layout.columns.map((column) => {
    const score = competitors.includes(column) ? meanOf(metric, runsOf(where, column)) : null;
    return score === null ? Number.NaN : goodnessOf(metric, score);
  });
  const rivals = goodness.filter(Number.isFinite);
  const best = rivals.length > 1 ? Math.max(...rivals) : undefined;
  return layout.columns.map((column, at) => ({
    ...scoreCell(scoring, runsOf(where, column)),
    strong: goodness[at] === best,
  }));
}

/** A row for each case and a column for each learner, with the best score in bold. */
export function overviewTable(analysis: Analysis): Table {
  const { layout, scoring } = analysis;
  const rates = isAccuracy(scoring.metric) ? BASELINE_RATES : [];
  return {
    name: 'overview',
    title: titleWithStream(
      [metricHeading(scoring.metric), scoring.spreadName(scoring.metric) ?? []].flat().join(' '),
      layout,
    ),
    columns: [
      ...caseColumns(layout),
      ...layout.columns.map((column) => learnerCell(analysis, column, layout.cases)),
      ...rates.map((rate) => ({ ...metricColumn(rate), detail: 'rate', csv: `${rate.heading} rate` })),
    ],
    rows: layout.cases.map((where) => [
      ...caseCells(layout, where),
      ...scoreCells(analysis, where),
      ...meanCells(rates, runsIn([where])),
    ]),
    caption: [
      ...caseCaption(layout),
      ...scoring.caption,
      ...protocolCaption(layout),
      ...learnersCaption(layout),
      ...(rates.length > 0 ? [BASELINES_CAPTION] : []),
      ...metricCaption([scoring.metric], layout.runs),
    ],
  };
}
