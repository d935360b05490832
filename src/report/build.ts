import { findMetric } from '../core/metrics/catalogue.js';
import type { Result, RunResult, View } from '../core/result.js';
import { groupBy } from '../core/support/collections.js';
import { whole } from '../core/support/wording.js';
import { type Layout, layOut } from './layout.js';
import type { Report, Table } from './model.js';
import { counted, listed } from './numbers.js';
import { type Scoring, singleSeedScoring } from './scoring.js';
import { classesTable } from './tables/classes.js';
import { metricsTable } from './tables/metrics.js';
import { resultsTable } from './tables/results.js';
import { warningsOf } from './warnings.js';

/** A result's runs, arranged and ready to be scored. */
export interface Analysis {
  layout: Layout;
  scoring: Scoring;
  view: View;
}

/** The distributions are loaded only where there are seeds to need them. */
export async function analyse({ runs, view = {} }: Result): Promise<Analysis> {
  const layout = layOut(runs);
  const metric = findMetric(view.metric);
  const seeds = layout.cases
    .flatMap(({ entries }) => entries)
    .reduce((most, entry) => Math.max(most, entry.runs.length), 1);
  if (seeds === 1) return { layout, view, scoring: singleSeedScoring(metric, runs) };
  const { seedScoring } = await import('./seed-scoring.js');
  return { layout, view, scoring: seedScoring(metric, seeds) };
}

function whatWasRead(name: string, { stream }: RunResult): string {
  const { rows, labelledRows, features, classes, target, header, shuffled } = stream;
  const parts = [
    `${counted(rows, 'row')}${labelledRows < rows ? ` (${whole(labelledRows)} labelled)` : ''}`,
    counted(features, 'feature'),
    `${counted(classes.length, 'class', 'classes')} (${listed(classes)})`,
    ...(stream.kind === 'generator' ? ['generated'] : [`label: ${target}`]),
    ...(header === null ? [] : [header ? 'with a header' : 'no header']),
    ...(shuffled ? ['shuffled'] : []),
  ];
  return `${name}: ${parts.join(', ')}.`;
}

async function tablesOf(analysis: Analysis): Promise<Table[]> {
  const { layout, scoring } = analysis;
  const comparisons =
    layout.columns.length > 1 ? (await import('./tables/comparisons.js')).comparisonTables(analysis) : [];
  return [resultsTable(layout, scoring), ...comparisons, metricsTable(layout, scoring), classesTable(layout, scoring)];
}

export async function buildReport(result: Result): Promise<Report> {
  const title = result.view?.title ?? `wescatter ${result.command}`;
  const failures = (result.failures ?? []).map(({ run, error }) => `Failed: ${run}: ${error.message}`);
  if (result.runs.length === 0) return { title, facts: [], warnings: failures, tables: [] };
  const analysis = await analyse(result);
  const { layout, scoring } = analysis;
  const firstCases = groupBy(layout.cases, ({ stream }) => stream).map(([first]) => first);
  return {
    title,
    facts: firstCases.map(({ stream, entries }) => whatWasRead(stream, entries[0].runs[0])),
    warnings: [...failures, ...warningsOf(layout, scoring.metric)],
    tables: await tablesOf(analysis),
  };
}
