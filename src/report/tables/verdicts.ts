/** What the tests add to the overview: a mark on each score that is significantly worse than the best, and the mean ranks. */
import type { Analysis } from '../analysis/analysis.js';
import { type Ranking, rankingsOf } from '../analysis/ranking.js';
import { type Lead, leadInCase, leadInRanking } from '../analysis/significance.js';
import { type Cell, type Table, WORSE } from '../model.js';
import { numberCell } from '../numbers.js';
import { axisCells, caseColumns } from './keys.js';

function marked(cell: Cell, column: string | undefined, lead: Lead | undefined): Cell {
  return column !== undefined && lead?.worse.includes(column)
    ? { ...cell, text: `${cell.text} ${WORSE}`, isWorse: true }
    : cell;
}

function rankRow({ layout }: Analysis, ranking: Ranking, width: number): Cell[] {
  const lead = leadInRanking(ranking);
  const ranks = layout.columns.map((column) => {
    const rank = ranking.averageRanks[ranking.columns.indexOf(column)];
    return marked({ ...numberCell(rank), strong: lead?.tied.includes(column) }, column, lead);
  });
  const cells = [{ text: 'Mean rank', notes: ranking.leftOut }, ...axisCells(layout, ranking.cases[0]), ...ranks];
  return Array.from({ length: width }, (_, at) => cells[at] ?? { text: '' });
}

export function withVerdicts(overview: Table, analysis: Analysis): Table {
  const { layout, scoring } = analysis;
  const keys = caseColumns(layout).length;
  const scores = overview.rows.map((row, at) => {
    const lead = leadInCase(analysis, layout.cases[at]);
    return row.map((cell, place) => marked(cell, layout.columns[place - keys], lead));
  });
  const ranks = rankingsOf(analysis).map((ranking) => rankRow(analysis, ranking, overview.columns.length));
  const isMarked = (rows: Cell[][]): boolean => rows.some((row) => row.some(({ isWorse }) => isWorse));
  const tests = [
    ...(scoring.seeds > 1 ? ['paired t-tests over seeds'] : []),
    ...(isMarked(ranks) ? ['for a mean rank Wilcoxon tests over streams'] : []),
  ];
  const meaning = `${WORSE}: worse than the best of its row at the 5% level (${tests.join('; ')}, with Holm's correction).`;
  return {
    ...overview,
    rows: [...scores, ...ranks],
    footRows: ranks.length,
    caption: [...overview.caption, ...(isMarked([...scores, ...ranks]) ? [meaning] : [])],
  };
}
