/** Builds the full report of a result. */
import { columnName, type Result } from '../core/result.js';
import { distinct, groupBy } from '../core/support/collections.js';
import { type Analysis, analyse, type JoinedResult } from './analysis/analysis.js';
import { isControl } from './analysis/contest.js';
import type { Report, Table } from './model.js';
import { listed } from './numbers.js';
import { keptApart } from './prose/apart.js';
import { dataFacts } from './prose/data.js';
import { costliestVariant, equalVariants } from './prose/variants.js';
import { noticesOf, warningsOf } from './prose/warnings.js';
import { recipeOf } from './recipe/index.js';
import { classesTable } from './tables/classes.js';
import { confusionTables } from './tables/confusion.js';
import { detectionTable, metricsTable, tuningTable } from './tables/metrics.js';
import { overviewTable } from './tables/overview.js';
import { resultsTable } from './tables/results.js';

/** The summary names the most confused classes of this many streams. */
const MOST_CONFUSIONS = 4;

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

/** What a report says of the learners against each other. `answers` open it, and `details` follow its results. */
interface Comparisons {
  summary: string[];
  findings: string[];
  answers: Table[];
  details: Table[];
}

/** A single learner loads none of the statistics. */
async function comparisonsOf(analysis: Analysis): Promise<Comparisons> {
  const { layout, scoring, competitors, baseline, isOrdered } = analysis;
  const overviews = layout.columns.length > 1 && layout.cases.length > 1 ? [overviewTable(analysis)] : [];
  if (distinct([...competitors, baseline]).length < 2 || !isOrdered)
    return { summary: [], findings: [], answers: overviews, details: [] };
  const [{ summaryOf }, { averageRanksTable, ranksTables }, { bestTable, testsTable }, { withVerdicts }] =
    await Promise.all([
      import('./prose/summary.js'),
      import('./tables/ranks.js'),
      import('./tables/tests.js'),
      import('./tables/verdicts.js'),
    ]);
  const { overStreams, overSeeds, leads } = summaryOf(analysis);
  const hasSeeds = scoring.seeds > 1;
  const best =
    hasSeeds && layout.cases.length > 1 ? [{ ...bestTable(analysis), supports: [...overSeeds, ...leads] }] : [];
  return {
    summary: [...overStreams, ...overSeeds],
    findings: leads,
    answers: [
      ...overviews.map((overview) => ({ ...withVerdicts(overview, analysis), supports: hasSeeds ? [] : overSeeds })),
      { ...averageRanksTable(analysis), supports: overStreams },
      ...best,
    ],
    details: [...(hasSeeds ? [{ ...testsTable(analysis), supports: overSeeds }] : []), ...ranksTables(analysis)],
  };
}

/** The same for the values of a swept query or detector. Its tables say which learner they are about. */
async function methodComparisons(method: Analysis): Promise<Comparisons> {
  const comparisons = await comparisonsOf(method);
  const named = (table: Table): Table => ({
    ...table,
    title: `${table.title}: ${method.selection}`,
    subject: `${method.selection} ${table.subject ?? ''}`,
  });
  return { ...comparisons, answers: comparisons.answers.map(named), details: comparisons.details.map(named) };
}

/** The analysis is undefined if every run failed. */
export async function analysedReport(result: JoinedResult): Promise<{ report: Report; analysis?: Analysis }> {
  const title = result.view?.title ?? `wescatter ${result.command}`;
  const failures = failureWarnings(result);
  if (result.runs.length === 0) return { report: { title, facts: [], warnings: failures, tables: [] } };
  const analysis = await analyse(result);
  const { layout } = analysis;
  const comparisons = await Promise.all([comparisonsOf(analysis), ...analysis.methods.map(methodComparisons)]);
  const [ofLearners, ...ofMethods] = comparisons;
  // With one learner beside the controls, the question was which of its queries or detectors is best.
  const studied = layout.runs.filter((run) => !isControl(run, layout, analysis.view));
  const isAboutMethods = ofMethods.length > 0 && groupBy(studied, ({ learner }) => columnName(learner)).length === 1;
  const ablation = [...costliestVariant(analysis), ...equalVariants(layout)];
  const confusions = confusionTables(analysis);
  const tables = [
    ...comparisons.flatMap(({ answers }) => answers),
    { ...resultsTable(analysis), supports: ablation },
    ...comparisons.flatMap(({ details }) => details),
    ...[tuningTable, metricsTable, detectionTable, classesTable].map((table) => table(analysis)),
    ...confusions,
  ];
  const report = {
    title,
    summary: [
      ...(isAboutMethods ? ofMethods : comparisons).flatMap(({ summary }) => summary),
      ...keptApart(analysis),
      ...ablation,
    ],
    findings: [
      ...(isAboutMethods ? ofLearners.summary : []),
      ...comparisons.flatMap(({ findings }) => findings),
      ...confusions.flatMap(({ supports = [] }) => supports).slice(0, MOST_CONFUSIONS),
    ],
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
