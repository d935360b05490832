import { METRICS, meanOf } from '../../core/metrics/catalogue.js';
import type { Layout } from '../layout.js';
import { protocolCaption } from '../marks.js';
import type { Table } from '../model.js';
import { headingOf } from '../numbers.js';
import { metricCaption, type Scoring, scoreCell } from '../scoring.js';
import { caseCaption, caseCells, caseColumns, learnerCell, titled } from './keys.js';

/** The metrics that the results table has no room for. */
export function metricsTable(layout: Layout, scoring: Scoring): Table {
  const { balancedAccuracy, macroF1, gMean, kappa, kappaM, kappaT, rocAuc, prAuc, pseudoLabelAccuracy, rules } =
    METRICS;
  const optional = [rocAuc, prAuc, pseudoLabelAccuracy, rules].filter((metric) => meanOf(metric, layout.runs) !== null);
  const metrics = [balancedAccuracy, macroF1, gMean, kappa, kappaM, kappaT, ...optional];
  return {
    name: 'metrics',
    title: titled('Other metrics', layout),
    columns: [
      ...caseColumns(layout),
      { text: 'Learner', key: true },
      ...metrics.map((metric) => ({ text: headingOf(metric) })),
    ],
    rows: layout.cases.flatMap((where) =>
      where.entries.map(({ column, runs }) => [
        ...caseCells(layout, where),
        learnerCell(column, [where]),
        ...metrics.map((metric) => scoreCell(scoring, runs, metric)),
      ]),
    ),
    caption: [
      ...caseCaption(layout),
      ...protocolCaption(layout.runs),
      ...(scoring.seeds > 1 ? scoring.caption : []),
      ...metricCaption(metrics, layout.runs),
    ],
  };
}
