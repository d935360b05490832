/** The tables that compare two or more learners. They need the distributions, which a single run never loads. */
import type { Analysis } from '../analysis/analysis.js';
import { rankingsOf } from '../analysis/ranking.js';
import type { Table } from '../model.js';
import { averageRanksTable, ranksTable } from './ranks.js';
import { bestTable, testsTable } from './tests.js';

/** `answers` open a report, and `details` follow its results. */
export function comparisonTables(analysis: Analysis): { answers: Table[]; details: Table[] } {
  const rankings = rankingsOf(analysis);
  const hasSeeds = analysis.scoring.seeds > 1;
  return {
    answers: [
      averageRanksTable(analysis, rankings),
      ...(hasSeeds && analysis.layout.cases.length > 1 ? [bestTable(analysis)] : []),
    ],
    details: [...(hasSeeds ? [testsTable(analysis)] : []), ...rankings.map((ranking) => ranksTable(analysis, ranking))],
  };
}
