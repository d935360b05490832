/** Warnings about scores that could mislead. Each kind of problem gets one warning. */
import { goodnessOf, METRICS, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../../core/result.js';
import { mean } from '../../core/support/arrays.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, type GridLayout, runsIn, settingWords } from '../analysis/layout.js';
import { reasonsForNone } from '../analysis/scoring.js';
import { streamName } from '../analysis/streams.js';
import { isAboutPositiveClass, positiveFraction, trivialScore } from '../analysis/trivial-scores.js';
import { figureText, listed, unitSign } from '../numbers.js';
import { shellWord } from '../recipe/command.js';
import { metricWords } from './metric-names.js';

/** From this fraction of the rows on, a class is so common that a metric about it says little. */
const NEARLY_ALL = 0.9;

/** Checks one learner's runs in one case. It gives the words that follow the learner's name, in singular and plural. */
type LearnerCheck = (runs: RunResult[], withFigures: boolean) => [one: string, many: string] | undefined;

const notScored: LearnerCheck = (runs) =>
  meanOf(METRICS.accuracy, runs) === null
    ? ['was not scored, as no predicted row has a label', 'were not scored, as no predicted row has a label']
    : undefined;

function hasOneScoredClass({ summary }: RunResult): boolean {
  return summary.support.filter((rows) => rows > 0).length === 1;
}

/** No learner can beat a constant prediction on one class, so that case gets a warning of its group. */
function noBetterThanTrivial(chosen: Metric): LearnerCheck {
  return (runs, withFigures) => {
    const metric = trivialScore(chosen, runs[0]) ? chosen : METRICS.accuracy;
    const [score, trivial] = [meanOf(metric, runs), runs.flatMap((run) => trivialScore(metric, run) ?? [])];
    if (score === null || trivial.length === 0 || runs.every(hasOneScoredClass)) return undefined;
    const level = mean(trivial.map(({ value }) => value));
    if (goodnessOf(metric, score) > goodnessOf(metric, level)) return undefined;
    const [ours, theirs] = [score, level].map((value) => `${figureText(value, metric.unit)}${unitSign(metric.unit)}`);
    const figures = withFigures ? ` (${ours} against ${theirs})` : '';
    const rest = `not beat ${trivial[0].name}${metric === METRICS.accuracy ? '' : ` in ${metricWords(metric)}`}${figures}`;
    return [`does ${rest}`, `do ${rest}`];
  };
}

/** Names the classes that occur among the scored rows, but were never predicted with any seed. */
const neverPredicts: LearnerCheck = (runs) => {
  const missed = runs[0].stream.classes.filter(
    (_, label) =>
      runs.some(({ summary }) => summary.support[label] > 0) &&
      runs.every(({ summary }) => summary.confusion.every((row) => row[label] === 0)),
  );
  const classes = `${missed.length > 1 ? 'classes' : 'class'} ${listed(missed.map((name) => `"${name}"`))}`;
  return missed.length > 0 ? [`never predicts ${classes}`, `never predict ${classes}`] : undefined;
};

/** Such as "sea and rbf (labels 10%)". The settings are left out if the stream is affected at all of them. */
function places(layout: GridLayout, cases: Case[]): string {
  const streams = groupBy(cases, ({ stream }) => stream).map((group) => {
    const all = layout.cases.filter(({ stream }) => stream === group[0].stream).length;
    if (group.length === all) return group[0].stream;
    const settings = group.map(({ values }) => settingWords(layout.axes, values).join(', '));
    return `${group[0].stream} (${group.length > 2 ? `${group.length} of ${all} settings` : settings.join('; ')})`;
  });
  return listed(streams);
}

/** The `majority` control is expected to fail beside other learners, so it is not named then. */
function warningAbout(layout: GridLayout, check: LearnerCheck, mostClauses: number): string[] {
  const isSingle = layout.cases.length === 1;
  const found = layout.cases.flatMap((where) =>
    where.entries
      .filter(({ runs }) => layout.columns.length === 1 || runs[0].learner.name !== 'majority')
      .flatMap(({ column, runs }) => {
        const words = check(runs, isSingle);
        return words ? { column, words, where } : [];
      }),
  );
  const perLearner = groupBy(found, ({ column, words }) => [column, words]).map((group) => ({
    ...group[0],
    place: isSingle
      ? ''
      : ` on ${places(
          layout,
          group.map(({ where }) => where),
        )}`,
  }));
  const clauses = groupBy(perLearner, ({ words, place }) => [words, place]).map(
    (group) =>
      `${listed(group.map(({ column }) => column))} ${group[0].words[group.length > 1 ? 1 : 0]}${group[0].place}`,
  );
  const more = clauses.length > mostClauses ? [`the saved report names ${clauses.length - mostClauses} more`] : [];
  return clauses.length > 0 ? [`${[...clauses.slice(0, mostClauses), ...more].join('; ')}.`] : [];
}

function oneClassWarning({ cases }: GridLayout): string[] {
  const affected = cases.filter((where) => runsIn([where]).every(hasOneScoredClass));
  if (affected.length === 0) return [];
  const isCut = runsIn(affected).some(({ stream }) => stream.request.limit !== undefined);
  return [
    `All scored rows of ${listed(distinct(affected.map(({ stream }) => stream)))} have the same class, so the scores ` +
      `there say nothing.${isCut ? ' --limit takes the first rows before any shuffle: give a larger limit.' : ''}`,
  ];
}

/** The default is the rare class, but a live run or a saved model may have settled on the other before that showed. */
function commonClassWarning({ cases }: GridLayout): string[] {
  return groupBy(cases, ({ stream }) => stream).flatMap(([{ stream, entries }]) => {
    const [run] = entries[0].runs;
    const { classes, positiveClass, request } = run.stream;
    const fraction = positiveFraction(run) ?? 0;
    if ((request.positive ?? request.negative) !== undefined || fraction < NEARLY_ALL || fraction === 1) return [];
    return (
      `On ${stream}, precision, recall, F1 and PR-AUC are about "${positiveClass}", which has ` +
      `${figureText(fraction, 'share')}% of the scored rows. ` +
      `To judge the rare class, use --positive ${shellWord(classes.find((name) => name !== positiveClass) ?? '')}.`
    );
  });
}

function unmeasuredWarning({ runs }: GridLayout, metric: Metric): string[] {
  if (meanOf(metric, runs) !== null) return [];
  const [reason] = reasonsForNone(metric, runs);
  if (reason) return [`No run has a value for ${metric.name}. ${reason}`];
  const needs = new Map([
    [METRICS.detectionF1, 'known drifts, as from --drifts'],
    [METRICS.detectionDelay, 'known drifts, as from --drifts'],
    [METRICS.rocAuc, 'two classes'],
    [METRICS.sameChunk, '--same-chunk'],
    [METRICS.unqueried, '--same-chunk'],
    [METRICS.holdout, '--folds'],
  ]);
  const need = isAboutPositiveClass(metric) ? 'two classes' : needs.get(metric);
  return [`No run has a value for ${metric.name}${need ? `, which needs ${need}` : ''}.`];
}

/** What was noted during the runs, once each. If only some runs have a notice, it names their learners and streams. */
export function noticesOf({ cases, streams }: GridLayout, most = Number.POSITIVE_INFINITY): string[] {
  const noted = cases.flatMap(({ stream, entries }) =>
    entries.flatMap(({ column, runs }) =>
      runs.flatMap(({ notices = [] }) => notices.map((text) => ({ text, stream, column }))),
    ),
  );
  const warnings = groupBy(noted, ({ text }) => text).map((same) => {
    const learners = distinct(same.map(({ column }) => column));
    const places = distinct(same.map(({ stream }) => stream));
    const present = cases.flatMap(({ stream, entries }) => (places.includes(stream) ? entries : []));
    const owners = [
      ...(present.some(({ column }) => !learners.includes(column)) ? [listed(learners)] : []),
      ...(places.length < streams.length ? [listed(places)] : []),
    ];
    return `${owners.length > 0 ? `${owners.join(' on ')}: ` : ''}${same[0].text}`;
  });
  const more = warnings.length - most;
  return more > 1 ? [...warnings.slice(0, most), `The saved report has ${more} more notices.`] : warnings;
}

/** Joined results may hold one run twice with different figures, as from a learner that ignores its seed. */
function conflictWarning({ runs, replaced }: GridLayout): string[] {
  if (replaced.length === 0) return [];
  const figures = ({ summary }: RunResult): string =>
    JSON.stringify([summary.confusion, summary.accuracy, summary.rocAuc]);
  const shown = new Set(runs.map(figures));
  const others = replaced.filter((run) => !shown.has(figures(run)));
  const names = listed(distinct(others.map((run) => `${columnName(run.learner)} on ${streamName(run)}`)));
  return names ? [`The results disagree about ${names} with the same settings and seed. The newest run is shown.`] : [];
}

/** A warning names at most `mostClauses` groups of learners. */
export function warningsOf({ layout, scoring }: Analysis, mostClauses = Number.POSITIVE_INFINITY): string[] {
  const checks = [notScored, noBetterThanTrivial(scoring.metric), neverPredicts];
  return [
    ...noticesOf(layout, mostClauses),
    ...oneClassWarning(layout),
    ...commonClassWarning(layout),
    ...checks.flatMap((check) => warningAbout(layout, check, mostClauses)),
    ...unmeasuredWarning(layout, scoring.metric),
    ...conflictWarning(layout),
  ];
}
