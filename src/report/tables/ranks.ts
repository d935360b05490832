/** Ranks and tests over streams. */
import { distinct } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Ranking, rankedRuns, rankingsOf } from '../analysis/ranking.js';
import { testsOverStreams } from '../analysis/significance.js';
import type { Table } from '../model.js';
import { numberCell, pText } from '../numbers.js';
import { metricCaption, protocolCaption, rankingCaption } from '../prose/captions.js';
import { namedMarks, streamMarks } from '../prose/marks.js';
import { metricWords } from '../prose/metric-names.js';
import { axisCells, axisColumns, LEARNER_COLUMN, learnerCell } from './keys.js';

/** If the baseline could not be ranked, the tests are against the first learner that could. */
function ranksTable(analysis: Analysis, ranking: Ranking): Table {
  const { columns, cases, setting } = ranking;
  const baseline = columns.includes(analysis.baseline) ? analysis.baseline : columns[0];
  const runs = rankedRuns(ranking);
  return {
    name: 'ranks',
    subject: setting,
    title: `Average ranks${setting && ` at ${setting}`}`,
    columns: [
      LEARNER_COLUMN,
      { text: 'Average rank', csv: 'Rank' },
      { text: 'Wilcoxon W', csv: 'W' },
      ...['p', 'Holm p'].map((text) => ({ text })),
    ],
    rows: testsOverStreams(ranking, baseline).map((test, at) => [
      learnerCell(analysis, test.column, cases),
      numberCell(ranking.averageRanks[at]),
      numberCell(test.statistic, String),
      numberCell(test.p, pText),
      numberCell(test.holmP, pText),
    ]),
    caption: [
      ...rankingCaption(ranking, analysis.scoring.metric),
      `Two-sided Wilcoxon signed-rank tests against ${baseline}, with Holm's correction over the learners.`,
      ...protocolCaption({ runs }),
      ...namedMarks(runs, [streamMarks]),
      ...metricCaption([analysis.scoring.metric], runs),
    ],
  };
}

export function ranksTables(analysis: Analysis): Table[] {
  return rankingsOf(analysis).map((ranking) => ranksTable(analysis, ranking));
}

/** All rankings in one table: a row for each setting. */
export function averageRanksTable(analysis: Analysis): Table {
  const rankings = rankingsOf(analysis);
  const { layout, competitors, scoring } = analysis;
  const leftOut = rankings.map(({ leftOut }) => leftOut);
  const everywhere = distinct(leftOut.flat()).filter((note) => leftOut.every((notes) => notes.includes(note)));
  return {
    name: 'average-ranks',
    title: `Average rank by ${metricWords(scoring.metric)} (1 is best)`,
    columns: [
      ...axisColumns(layout),
      ...competitors.map((column) => learnerCell(analysis, column, layout.cases)),
      ...['Streams', 'Friedman p', 'Nemenyi CD'].map((text) => ({ text })),
    ],
    rows: rankings.map(({ cases, columns, averageRanks, friedman, criticalDifference }, row) => [
      ...axisCells(layout, cases[0]),
      ...competitors.map((column) => {
        const rank = averageRanks[columns.indexOf(column)];
        return { ...numberCell(rank), strong: rank === Math.min(...averageRanks) };
      }),
      { ...numberCell(cases.length, String), notes: leftOut[row].filter((note) => !everywhere.includes(note)) },
      numberCell(friedman?.p, pText),
      numberCell(criticalDifference),
    ]),
    caption: [
      'Ranks that are further apart than the critical difference (CD) differ at the 5% level.',
      ...everywhere,
      ...protocolCaption(layout),
      ...namedMarks(layout.runs, [streamMarks]),
    ],
  };
}
