import { BASELINE_RATES, METRICS, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import { findColumn, type RunResult } from '../../core/result.js';
import { holm } from '../../core/statistics/holm.js';
import { wilcoxon } from '../../core/statistics/ranks.js';
import { confidenceHalfWidth, pairedTTest } from '../../core/statistics/student.js';
import { mean } from '../../core/support/arrays.js';
import { whole } from '../../core/support/wording.js';
import type { Analysis } from '../build.js';
import { type Case, type Layout, runsIn, runsOf } from '../layout.js';
import { learnerMarks, marksIn, namedMarks, optionsCaption, protocolCaption, streamMarks } from '../marks.js';
import type { Cell, Table } from '../model.js';
import { differenceCell, headingOf, numberCell, pText } from '../numbers.js';
import { merit, type Ranking, rankingsOf } from '../ranking.js';
import { BASELINES_CAPTION, meanCells, metricCaption, type Scoring, scoreCell } from '../scoring.js';
import { caseCaption, caseCells, caseColumns, learnerCell, titled } from './keys.js';

const NO_VARIATION = 'No test: there are under two pairs, or the difference is the same for every seed.';

/** The metrics that the trivial rates can be compared with. */
const ACCURACIES: Metric[] = [METRICS.accuracy, METRICS.sameChunk, METRICS.unqueried, METRICS.holdout];

function overviewRow(layout: Layout, scoring: Scoring, where: Case): Cell[] {
  const { metric } = scoring;
  const merits = layout.columns.map((column) => {
    const score = meanOf(metric, runsOf(where, column));
    return score === null ? Number.NaN : merit(metric, score);
  });
  const best = Math.max(...merits.filter(Number.isFinite));
  return [
    ...caseCells(layout, where),
    ...layout.columns.map((column, at) => ({
      ...scoreCell(scoring, runsOf(where, column)),
      strong: merits[at] === best,
    })),
  ];
}

/** Cases down, learners across. */
function overviewTable(layout: Layout, scoring: Scoring): Table {
  const rates = ACCURACIES.includes(scoring.metric) ? BASELINE_RATES : [];
  return {
    name: 'overview',
    title: titled(headingOf(scoring.metric), layout),
    columns: [
      ...caseColumns(layout),
      ...layout.columns.map((column) => learnerCell(column, layout.cases)),
      ...rates.map(({ heading }) => ({ text: `${heading} rate` })),
    ],
    rows: layout.cases.map((where) => [...overviewRow(layout, scoring, where), ...meanCells(rates, runsIn([where]))]),
    caption: [
      ...caseCaption(layout),
      ...protocolCaption(layout.runs),
      ...optionsCaption(
        layout.runs,
        layout.axes.map(({ name }) => name),
      ),
      ...scoring.caption,
      ...(rates.length > 0 ? [BASELINES_CAPTION] : []),
      ...metricCaption([scoring.metric], layout.runs),
    ],
  };
}

/** Two runs make a pair when they had the same seed and saw the same rows. */
function pairedDifferences(metric: Metric, runs: RunResult[], baseline: RunResult[]): number[] {
  return runs.flatMap((run) => {
    const partner = baseline.find(
      ({ protocol, stream }) => protocol.seed === run.protocol.seed && stream.fingerprint === run.stream.fingerprint,
    );
    const [own, other] = [metric.of(run), partner ? metric.of(partner) : null];
    return own === null || other === null ? [] : own - other;
  });
}

function testRows(layout: Layout, metric: Metric, baseline: string, where: Case): Cell[][] {
  const others = where.entries.filter(({ column }) => column !== baseline);
  const differences = others.map(({ runs }) => pairedDifferences(metric, runs, runsOf(where, baseline)));
  const tests = differences.map(pairedTTest);
  const adjusted = holm(tests.map((test) => test?.p ?? null));
  return others.map(({ column }, at) => [
    ...caseCells(layout, where),
    learnerCell(column, [where]),
    differenceCell(
      differences[at].length > 0 ? mean(differences[at]) : null,
      metric.unit,
      confidenceHalfWidth(differences[at]),
    ),
    numberCell(differences[at].length, whole),
    { ...numberCell(tests[at]?.t), notes: tests[at] ? [] : [NO_VARIATION] },
    numberCell(tests[at]?.p, pText),
    numberCell(adjusted[at], pText),
  ]);
}

function testsTable(layout: Layout, { metric, seeds }: Scoring, baseline: string): Table {
  const baselineRuns = layout.cases.flatMap((where) => runsOf(where, baseline));
  return {
    name: 'tests',
    title: titled(`${headingOf(metric)} against ${baseline}`, layout),
    columns: [
      ...caseColumns(layout),
      { text: 'Learner', key: true },
      ...['Difference', 'n', 't', 'p', 'Holm p'].map((text) => ({ text })),
    ],
    rows: layout.cases.flatMap((where) => testRows(layout, metric, baseline, where)),
    caption: [
      ...caseCaption(layout),
      ...protocolCaption(layout.runs),
      `Two-sided paired t-tests over n = ${seeds} seeds, of each learner minus ${baseline}; ± is half the 95% confidence interval.`,
      "Holm's correction is over the learners of one stream and setting.",
      ...marksIn(baselineRuns, learnerMarks).map((mark) => `${baseline}: ${mark}`),
      ...metricCaption([metric], layout.runs),
    ],
  };
}

function ranksTable(ranking: Ranking, metric: Metric, baseline: string): Table {
  const { columns, scores, cases, setting } = ranking;
  const base = columns.indexOf(baseline);
  const tests = columns.map((_, at) => (base < 0 ? null : wilcoxon(scores.map((row) => row[at] - row[base]))));
  const adjusted = holm(tests.map((test) => test?.p ?? null));
  const runs = runsIn(cases);
  return {
    name: 'ranks',
    title: `Average ranks${setting && ` at ${setting}`}`,
    columns: [{ text: 'Learner', key: true }, ...['Rank', 'W', 'p', 'Holm p'].map((text) => ({ text }))],
    rows: columns.map((column, at) => [
      learnerCell(column, cases),
      numberCell(ranking.averageRanks[at]),
      numberCell(tests[at]?.statistic, String),
      numberCell(tests[at]?.p, pText),
      numberCell(adjusted[at], pText),
    ]),
    caption: [
      ...ranking.caption,
      `W and p: two-sided Wilcoxon signed-rank test over the streams against ${baseline}, with Holm's correction over the learners.`,
      ...protocolCaption(runs),
      ...namedMarks(runs, [streamMarks]),
      ...metricCaption([metric], runs),
    ],
  };
}

/** The tables that set two or more learners against each other. */
export function comparisonTables({ layout, scoring, view }: Analysis): Table[] {
  const learners = layout.runs.map(({ learner }) => learner);
  const baseline =
    view.baseline === undefined ? layout.columns[0] : (findColumn(learners, view.baseline) ?? view.baseline);
  return [
    ...(layout.cases.length > 1 ? [overviewTable(layout, scoring)] : []),
    ...(scoring.seeds > 1 ? [testsTable(layout, scoring, baseline)] : []),
    ...rankingsOf(layout, scoring.metric).map((ranking) => ranksTable(ranking, scoring.metric, baseline)),
  ];
}
