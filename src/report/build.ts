/** Builds the full report of a result. */
import type { Result } from '../core/result.js';
import { distinct, groupBy } from '../core/support/collections.js';
import { type Analysis, analyse, type JoinedResult } from './analysis/analysis.js';
import type { Report, Table } from './model.js';
import { listed } from './numbers.js';
import { keptApart } from './prose/apart.js';
import { dataFacts } from './prose/data.js';
import { equalVariants } from './prose/variants.js';
import { noticesOf, warningsOf } from './prose/warnings.js';
import { recipeOf } from './recipe/index.js';
import { classesTable } from './tables/classes.js';
import { confusionTables } from './tables/confusion.js';
import { detectionTable, metricsTable, tuningTable } from './tables/metrics.js';
import { overviewTable } from './tables/overview.js';
import { resultsTable } from './tables/results.js';

/** Runs that failed with the same message share a warning. */
export function failureWarnings({ failures = [] }: Result): string[] {
  return groupBy(failures, ({ error }) => error.message).map(
    (same) =>
      `Failed: ${listed(
        same.map(({ run }) => run),
        3,
      )}: ${same[0].error.message}`,
  );
}

/** `answers` open a report, and `details` follow its results. A single learner loads none of the statistics. */
async function comparisonsOf(analysis: Analysis): Promise<{ summary: string[]; answers: Table[]; details: Table[] }> {
  if (distinct([...analysis.competitors, analysis.baseline]).length < 2 || !analysis.isOrdered)
    return { summary: [], answers: [], details: [] };
  const [{ summaryOf }, { averageRanksTable, ranksTables }, { bestTable, testsTable }] = await Promise.all([
    import('./prose/summary.js'),
    import('./tables/ranks.js'),
    import('./tables/tests.js'),
  ]);
  const hasSeeds = analysis.scoring.seeds > 1;
  const best = hasSeeds && analysis.layout.cases.length > 1 ? [bestTable(analysis)] : [];
  return {
    summary: summaryOf(analysis),
    answers: [averageRanksTable(analysis), ...best],
    details: [...(hasSeeds ? [testsTable(analysis)] : []), ...ranksTables(analysis)],
  };
}

/** The analysis is undefined if every run failed. */
export async function analysedReport(result: JoinedResult): Promise<{ report: Report; analysis?: Analysis }> {
  const title = result.view?.title ?? `wescatter ${result.command}`;
  const failures = failureWarnings(result);
  if (result.runs.length === 0) return { report: { title, facts: [], warnings: failures, tables: [] } };
  const analysis = await analyse(result);
  const { layout } = analysis;
  const { summary, answers, details } = await comparisonsOf(analysis);
  const tables = [
    ...(layout.columns.length > 1 && layout.cases.length > 1 ? [overviewTable(analysis)] : []),
    ...answers,
    resultsTable(analysis),
    ...details,
    ...[tuningTable, metricsTable, detectionTable, classesTable].map((table) => table(analysis)),
    ...confusionTables(analysis),
  ];
  const report = {
    title,
    summary: [...summary, ...keptApart(analysis), ...equalVariants(layout)],
    facts: dataFacts(layout),
    warnings: [...failures, ...warningsOf(analysis)],
    notices: noticesOf(layout),
    tables: tables.filter(({ rows }) => rows.length > 0),
    recipe: recipeOf(result, analysis),
  };
  return { report, analysis };
}

export async function buildReport(result: JoinedResult): Promise<Report> {
  return (await analysedReport(result)).report;
}
