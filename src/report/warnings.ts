import { BASELINE_RATES, METRICS, type Metric, meanOf } from '../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../core/result.js';
import { sum } from '../core/support/arrays.js';
import { distinct, groupBy } from '../core/support/collections.js';
import { caseName, type Layout, runsIn } from './layout.js';
import { figureText, listed } from './numbers.js';

const NEEDS = new Map([
  [METRICS.rocAuc, 'two classes'],
  [METRICS.prAuc, 'two classes'],
  [METRICS.sameChunk, '--same-chunk'],
  [METRICS.unqueried, '--same-chunk'],
  [METRICS.holdout, '--folds'],
]);

/** Classes that scored rows have and that no seed ever predicted. */
function neverPredicted(runs: RunResult[]): string[] {
  return runs[0].stream.classes.filter(
    (_, label) =>
      runs.some(({ summary }) => summary.support[label] > 0) &&
      runs.every(({ summary }) => sum(summary.confusion.map((row) => row[label])) === 0),
  );
}

function weaknesses(runs: RunResult[], withFigures: boolean): string[] {
  const accuracy = meanOf(METRICS.accuracy, runs);
  const majority = meanOf(BASELINE_RATES[0], runs);
  if (accuracy === null || majority === null) return ['was not scored, as no row after the first batch has a label'];
  const figures = withFigures ? ` (${figureText(accuracy, 'share')}% against ${figureText(majority, 'share')}%)` : '';
  const missed = neverPredicted(runs).map((name) => `"${name}"`);
  return [
    ...(accuracy <= majority ? [`does not beat the majority rate${figures}`] : []),
    ...(missed.length > 0 ? [`never predicts ${missed.length > 1 ? 'classes' : 'class'} ${listed(missed)}`] : []),
  ];
}

/** Joined results may hold one run twice with other figures: the data, the release or an alias's learner has changed. */
function conflicts({ runs, cases }: Layout): string[] {
  const shown = new Set(runsIn(cases).map(({ summary }) => JSON.stringify(summary)));
  const replaced = runs.filter(({ summary }) => !shown.has(JSON.stringify(summary)));
  return distinct(replaced.map(({ learner, stream }) => `${columnName(learner)} on ${stream.name}`)).map(
    (run) => `The results disagree about ${run} with the same settings and seed. The last one given is shown.`,
  );
}

/** Says plainly where a score means less than it seems to. Beside other learners, the majority control is expected to. */
export function warningsOf(layout: Layout, metric: Metric): string[] {
  const single = layout.cases.length === 1;
  const found = layout.cases.flatMap((where) =>
    where.entries
      .filter(({ runs }) => layout.columns.length === 1 || runs[0].learner.name !== 'majority')
      .flatMap(({ column, runs }) => weaknesses(runs, single).map((text) => ({ text: `${column} ${text}`, where }))),
  );
  const warnings = groupBy(found, ({ text, where }) => [text, where.stream]).map((group) => {
    const [{ text, where }] = group;
    if (single) return `${text}.`;
    const everywhere = group.length === layout.cases.filter(({ stream }) => stream === where.stream).length;
    return `${text} on ${everywhere ? where.stream : group.map((one) => caseName(layout, one.where)).join('; ')}.`;
  });
  const need = NEEDS.get(metric);
  const unmeasured = `No run has a value for ${metric.name}${need ? `, which needs ${need}` : ''}.`;
  return [...warnings, ...(meanOf(metric, layout.runs) === null ? [unmeasured] : []), ...conflicts(layout)];
}
