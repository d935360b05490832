/** Tests over seeds. */
import type { Metric } from '../../core/metrics/catalogue.js';
import { confidenceHalfWidth } from '../../core/statistics/student.js';
import { mean } from '../../core/support/arrays.js';
import { whole } from '../../core/support/wording.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, runsOf } from '../analysis/layout.js';
import { type Comparison, leadInCase, testsOverSeeds } from '../analysis/significance.js';
import type { Cell, Table } from '../model.js';
import { differenceCell, listed, numberCell, pText } from '../numbers.js';
import { metricCaption, protocolCaption } from '../prose/captions.js';
import { learnerMarks, marksIn } from '../prose/marks.js';
import { metricHeading } from '../prose/metric-names.js';
import { caseCaption, caseCells, caseColumns, LEARNER_COLUMN, learnerCell, titleWithStream } from './keys.js';

const NO_TEST = 'No test: the two learners share fewer than two seeds, or the difference is the same for every seed.';
const INTERVAL = '± 95% CI';

function meanDifference(differences: number[], { unit }: Metric): Cell {
  return differenceCell(differences.length > 0 ? mean(differences) : null, unit, confidenceHalfWidth(differences));
}

function notesOf({ p }: Comparison): string[] {
  return p === null ? [NO_TEST] : [];
}

export function testsTable(analysis: Analysis): Table {
  const { layout, scoring, baseline } = analysis;
  const baselineRuns = layout.cases.flatMap((where) => runsOf(where, baseline));
  return {
    name: 'tests',
    title: titleWithStream(`${metricHeading(scoring.metric)} against ${baseline}`, layout),
    columns: [
      ...caseColumns(layout),
      LEARNER_COLUMN,
      { text: 'Difference', detail: INTERVAL },
      { text: 'Seeds', csv: 'n' },
      ...['t', 'p', 'Holm p'].map((text) => ({ text })),
    ],
    rows: layout.cases.flatMap((where) =>
      testsOverSeeds(analysis, where, baseline).map((test) => [
        ...caseCells(layout, where),
        learnerCell(analysis, test.column, [where]),
        meanDifference(test.differences, scoring.metric),
        numberCell(test.differences.length, whole),
        { ...numberCell(test.statistic), notes: notesOf(test) },
        numberCell(test.p, pText),
        numberCell(test.holmP, pText),
      ]),
    ),
    caption: [
      ...caseCaption(layout),
      `Two-sided paired t-tests over n = ${scoring.seeds} seeds, of each learner minus ${baseline}.`,
      "Holm's correction is over the learners of one stream and setting.",
      ...protocolCaption(layout),
      ...marksIn(baselineRuns, learnerMarks).map((mark) => `${baseline}: ${mark}`),
      ...metricCaption([scoring.metric], layout.runs),
    ],
  };
}

function tieCells(analysis: Analysis, where: Case, tied: string[]): Cell[] {
  const notes = tied.flatMap((column) => learnerCell(analysis, column, [where]).notes ?? []);
  const best = { text: `${listed(tied, Number.POSITIVE_INFINITY)} (tied)`, notes };
  return [best, { text: '-' }, numberCell(0), numberCell(), numberCell(), { text: 'no' }];
}

/** For each case, whether the best learner's lead over the runner-up is significant. */
export function bestTable(analysis: Analysis): Table {
  const { layout, scoring } = analysis;
  return {
    name: 'best',
    title: titleWithStream(`${metricHeading(scoring.metric)}: the best learner against the runner-up`, layout),
    columns: [
      ...caseColumns(layout),
      ...['Best', 'Runner-up'].map((text) => ({ text })),
      { text: 'Difference', detail: INTERVAL },
      ...['p', 'Holm p', 'Significant'].map((text) => ({ text })),
    ],
    rows: layout.cases.flatMap((where) => {
      const lead = leadInCase(analysis, where);
      if (!lead) return [];
      const { best, runnerUp, tied, test, isSignificant, survivesHolm } = lead;
      if (tied.length > 1) return [[...caseCells(layout, where), ...tieCells(analysis, where, tied)]];
      const differences = test.differences.map((difference) => -difference);
      return [
        [
          ...caseCells(layout, where),
          ...[best, runnerUp].map((column) => learnerCell(analysis, column, [where])),
          meanDifference(differences, scoring.metric),
          { ...numberCell(test.p, pText), notes: notesOf(test) },
          numberCell(test.holmP, pText),
          { text: survivesHolm ? 'yes' : isSignificant ? 'only before Holm' : 'no' },
        ],
      ];
    }),
    caption: [
      ...caseCaption(layout),
      `Two-sided paired t-tests over n = ${scoring.seeds} seeds, at the 5% level.`,
      "Holm's correction is over the best learner's tests against all others of its row.",
      ...protocolCaption(layout),
    ],
  };
}
