/** The sentences under a table or a chart. */
import { findMetric, isAboutDetection, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../../core/result.js';
import { type NamedSetting, SETTINGS, settingValue } from '../../core/settings/protocol.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import { type Axis, placeOn, settingText } from '../analysis/axes.js';
import type { GridLayout } from '../analysis/layout.js';
import { changedOptions, optionsText, programName } from '../analysis/learner-options.js';
import type { Ranking } from '../analysis/ranking.js';
import type { Scoring } from '../analysis/scoring.js';
import { streamName } from '../analysis/streams.js';
import { isAboutPositiveClass } from '../analysis/trivial-scores.js';
import { budgetText, capitalised, counted, listed, pEquals } from '../numbers.js';
import { metricWords } from './metric-names.js';

export const BASELINES_CAPTION =
  'Majority predicts the most frequent class so far, and No change repeats the previous label. Both see all labels.';

type Words = (run: RunResult) => string;

/** Such as "25%", or "25%, but 100% for c" where streams or learners differ. */
export function valuesText(runs: readonly RunResult[], value: Words): string {
  const groupings: Words[] = [streamName, ({ learner }) => columnName(learner)];
  const [groups] = groupings
    .map((nameOf) => {
      const lists = groupBy(runs, nameOf).map((same) => ({ name: nameOf(same[0]), values: distinct(same.map(value)) }));
      return groupBy(lists, ({ values }) => values);
    })
    .sort((a, b) => b.length - a.length);
  const all = (values: string[]): string => listed(values, Number.POSITIVE_INFINITY);
  const [usual, ...others] = groups.toSorted((a, b) => b.length - a.length);
  const named = (group: typeof usual): string => `${all(group[0].values)} for ${all(group.map(({ name }) => name))}`;
  if (others.length === 0) return all(usual[0].values);
  return usual.length > others[0].length
    ? `${all(usual[0].values)}, but ${others.map(named).join('; ')}`
    : groups.map(named).join('; ');
}

const UNIT_NAMES: Record<string, string> = { rows: 'row', s: 'second', m: 'minute', h: 'hour', d: 'day', w: 'week' };

/** Such as "2,000 rows" for "2000rows", "3 days" for "3d", or "50 per batch". Undefined for a value without a unit. */
function withUnitInWords(value: unknown): string | undefined {
  const [, amount, unit] = /^(\d+)(rows|[smhdw]|\/batch)$/.exec(String(value)) ?? [];
  if (unit === undefined) return undefined;
  return unit === '/batch' ? `${whole(Number(amount))} per batch` : counted(Number(amount), UNIT_NAMES[unit]);
}

function countOrNone(value: unknown, one: string, many?: string): string | undefined {
  if (typeof value !== 'number') return undefined;
  return value === 0 ? 'none' : counted(value, one, many);
}

/** For the settings whose heading or value is not clear in a sentence. */
const WORDINGS: Partial<Record<NamedSetting['key'], { heading?: string; value?(value: unknown): string | undefined }>> =
  {
    batchSize: { heading: 'Batch size' },
    warmup: { value: (rows) => countOrNone(rows, 'row') },
    window: { value: (rows) => countOrNone(rows, 'row') },
    query: { value: (name) => (name === 'own' ? "the learner's own" : undefined) },
    delay: { heading: 'Label delay', value: (batches) => countOrNone(batches, 'batch', 'batches') },
  };

/** Such as "Batch size: 1,000". */
export function settingPhrase(setting: NamedSetting, runs: readonly RunResult[]): string {
  const wording = WORDINGS[setting.key];
  const text: Words = ({ protocol }) => {
    const value = settingValue(setting, protocol);
    return wording?.value?.(value) ?? withUnitInWords(value) ?? settingText(setting, value);
  };
  return `${wording?.heading ?? setting.heading}: ${valuesText(runs, text)}`;
}

function lateLabelsCaption(runs: readonly RunResult[]): string[] {
  const counts = distinct(runs.map(({ summary }) => summary.labelsNeverArrived));
  const isOneCount = counts.length === 1 && runs.every((run) => streamName(run) === streamName(runs[0]));
  const timed = distinct(runs.flatMap(({ stream }) => stream.request.labelTime ?? []));
  return [
    ...(timed.length > 0 ? [`Labels arrive at the time in column ${listed(timed)}.`] : []),
    ...(runs.some(({ live }) => live?.labelsDelivered) ? ['Labels came on later lines of the input.'] : []),
    ...(isOneCount && counts[0] > 0 ? [`${counted(counts[0], 'label')} never arrived before the stream ended.`] : []),
  ];
}

/** It names each learner that was not tuned, as that puts it at a disadvantage. The `majority` control needs no tuning. */
function tuningCaption(runs: readonly RunResult[]): string[] {
  const parts = distinct(runs.flatMap(({ protocol: { tune } }) => (tune ? budgetText(tune) : [])));
  if (parts.length === 0) return [];
  const part = `the first ${listed(parts)} of the rows`;
  const hadChoice = ({ learner }: RunResult): boolean => (learner.tuned?.candidates.length ?? 0) > 1;
  const metrics = distinct(runs.filter(hadChoice).map(({ learner }) => metricWords(findMetric(learner.tuned?.metric))));
  if (metrics.length === 0)
    return [`Scores leave out ${part}, which is the tuning part. No learner had options to tune.`];
  const labels = valuesText(runs.filter(hadChoice), ({ protocol }) =>
    protocol.tuneLabels === 'all' ? 'all labels of that part' : 'the labels bought there',
  );
  const untuned = distinct(
    runs
      .filter((run) => run.protocol.tune && !hadChoice(run) && run.learner.name !== 'majority')
      .map(({ learner }) => columnName(learner)),
  );
  return [
    `Options were tuned on ${part}, by ${listed(metrics)} on ${labels}; only the rest is scored.`,
    ...(untuned.length > 0 ? [`${listed(untuned)} ${untuned.length > 1 ? 'were' : 'was'} not tuned.`] : []),
  ];
}

/** A learner that takes no tokens sees such columns only through a few hashed ones, which can cost it accuracy. */
function hashedCaption(runs: readonly RunResult[]): string[] {
  const found = runs.flatMap((run) => (run.hashed ? { ...run.hashed, run } : []));
  const hasStreams = distinct(runs.map(streamName)).length > 1;
  return groupBy(found, ({ columns, width, run }) => [columns, width, streamName(run)]).map((same) => {
    const [{ columns, width, run }] = same;
    const learners = listed(distinct(same.map((one) => columnName(one.run.learner))));
    const subject = `${listed(columns, 4)}${hasStreams ? ` of ${streamName(run)}` : ''}`;
    return `For ${learners}, ${subject} ${columns.length > 1 ? 'are' : 'is'} hashed into ${counted(width, 'column')}.`;
  });
}

function usualCaption(axes: Axis[]): string[] {
  const words = axes.flatMap(({ name, usual, text }) => (usual === undefined ? [] : `${name} ${text(usual)}`));
  return words.length > 0 ? [`The usual setting is ${words.join(', ')}. A row names only what differs from it.`] : [];
}

/**
 * The settings that a reader needs in order to judge a score: those that have no fixed default or differ from it.
 * A setting that has its own column in the table (`axes`) is left out. The report's last section lists all settings.
 */
export function protocolCaption({ runs, axes = [] }: { runs: readonly RunResult[]; axes?: Axis[] }): string[] {
  const isShown = (setting: NamedSetting): boolean =>
    ['learner', 'stream'].includes(setting.axis ?? 'learner') &&
    !['tune', 'tuneLabels', 'maxDelay'].includes(setting.key) &&
    !axes.some((axis) => axis.name === setting.name && isAllInColumn(axis, runs)) &&
    runs.some(({ protocol }) => settingValue(setting, protocol) !== setting.default);
  return [
    ...SETTINGS.filter(isShown).map((setting) => `${settingPhrase(setting, runs)}.`),
    ...usualCaption(axes),
    ...(runs.some(
      ({ stream, protocol }) => stream.labelledRows < stream.rows && protocol.labels < 1 && !protocol.labelsPerBatch,
    )
      ? ['The budget is a share of the rows that have a label.']
      : []),
    ...hashedCaption(runs),
    ...lateLabelsCaption(runs),
    ...tuningCaption(runs),
  ];
}

/** False if a learner keeps its own value, or if the column says "large" or "small" in place of a number of rows. */
function isAllInColumn(axis: Axis, runs: readonly RunResult[]): boolean {
  return runs.every(
    (run) => !run.pinned?.includes(axis.name) && ![undefined, run.protocol.setting].includes(axis.of(run) as never),
  );
}

/** Says which learner each alias means, and lists the changed options that were neither swept nor tuned. */
export function learnersCaption({ runs, axes }: GridLayout): string[] {
  const learners = groupBy(runs, ({ learner }) => columnName(learner)).map(([run]) => {
    const { learner } = run;
    const isSwept = (key: string): boolean =>
      axes.some((axis) => axis.name === key && placeOn(axis, run) !== undefined);
    const isTuned = (key: string): boolean => Object.hasOwn(learner.tuned?.options ?? {}, key);
    const options = optionsText(
      changedOptions(learner)
        .filter(([key]) => !isSwept(key) && !isTuned(key))
        .map(([key, value]) => [key, programName(String(value))]),
    );
    // An alias such as "arf+adwin" says what it stands for.
    const hasAlias = !!learner.alias && learner.alias.split('+')[0] !== programName(learner.name);
    return { column: columnName(learner), name: programName(learner.name), hasAlias, options };
  });
  const aliases = learners
    .filter(({ hasAlias }) => hasAlias)
    .map(({ column, name, options }) => `${column} is ${name}${options && ` with ${options}`}.`);
  const changed = groupBy(
    learners.filter(({ hasAlias, options }) => options && !hasAlias),
    ({ options }) => options,
  ).map((same) => {
    const names = listed(
      same.map(({ column }) => column),
      Number.POSITIVE_INFINITY,
    );
    return `${names} ${same.length > 1 ? 'have' : 'has'} ${same[0].options}.`;
  });
  return [...aliases, ...changed];
}

export function seedsCaption({ seeds }: Scoring): string[] {
  return seeds > 1 ? [`Means over n = ${seeds} seeds.`] : [];
}

export function timingCaption(runs: readonly RunResult[]): string[] {
  if (!runs.some(({ timing }) => timing.contended)) return [];
  return ['Times are contended, as several runs shared the machine.'];
}

function positiveCaption(metrics: Metric[], runs: RunResult[]): string[] {
  const names = metrics.filter(isAboutPositiveClass).map(metricWords);
  const binary = runs.filter(({ stream }) => stream.positiveClass !== null);
  if (names.length === 0 || binary.length === 0) return [];
  const classes = valuesText(binary, ({ stream }) => `"${stream.positiveClass}"`);
  return [`${capitalised(listed(names))} ${names.length > 1 ? 'are' : 'is'} about class ${classes}.`];
}

function pseudoLabelCaption(runs: RunResult[]): string | undefined {
  const labelling = runs.filter(({ summary }) => summary.pseudoLabels > 0);
  if (labelling.length === 0) return undefined;
  const given = 'Pseudo-labels counts the rows that a learner labelled itself';
  const [all, learned] = (['pseudoLabels', 'pseudoLabelsLearned'] as const).map((field) =>
    labelling.reduce((total, { summary }) => total + (summary[field] ?? Number.NaN), 0),
  );
  if (Number.isNaN(learned)) return `${given}; it may have trained on fewer.`;
  if (runs.length > 1) return `${given}; "trained" counts those that it also trained on.`;
  return `${given}; it trained on ${learned === all ? 'all' : whole(learned)} of the ${whole(all)}.`;
}

/** An older result has no F1, and set no limit on an alarm's delay. */
export function detectionCaption(runs: readonly RunResult[]): string[] {
  const judged = runs.filter(({ stream }) => stream.drifts);
  if (judged.length === 0) return [];
  const limit = valuesText(judged, ({ protocol, summary }) => {
    const rows = protocol.maxDelay;
    if (rows !== undefined) return `within ${counted(rows, 'row')}`;
    return summary.detection.f1 === null
      ? 'before the next drift'
      : 'within a quarter of the way to the next drift or the end';
  });
  return [
    `A drift is detected by its first alarm, if that comes ${limit}. All other alarms are false, and the delay is a mean over the detected drifts.`,
  ];
}

function calibrationCaption(runs: readonly RunResult[]): string {
  const subject = valuesText(runs, ({ stream: { positiveClass } }) =>
    positiveClass === null ? 'the predicted class' : `class "${positiveClass}"`,
  );
  return `Calibration is measured over ten equal bins of the probability of ${subject}.`;
}

/** What a reader must know about the metrics that are shown. */
export function metricCaption(metrics: Metric[], runs: RunResult[]): string[] {
  const meanings = new Map<Metric, string | undefined>([
    [
      METRICS.sameChunk,
      'Same-chunk accuracy scores a batch just after learning it, including its labelled rows, so it is not prequential.',
    ],
    [
      METRICS.unqueried,
      'Unqueried accuracy scores a batch just after learning it, but only the rows whose labels were not bought.',
    ],
    [METRICS.holdout, 'Holdout accuracy scores rows that were held out of training.'],
    [METRICS.calibrationError, runs.some(({ summary }) => summary.calibration) ? calibrationCaption(runs) : undefined],
    [METRICS.time, 'Run time is for all batches, without reading the source.'],
    [METRICS.pseudoLabels, pseudoLabelCaption(runs)],
    [
      METRICS.peakMemory,
      "Peak memory includes the process of a user's learner. A run of a grid also inherits the peak of earlier runs.",
    ],
  ]);
  return [
    ...metrics.flatMap((metric) => meanings.get(metric) ?? []),
    ...positiveCaption(metrics, runs),
    ...(metrics.some(isAboutDetection) ? detectionCaption(runs) : []),
    ...(metrics.some(({ unit }) => unit === 'seconds') ? timingCaption(runs) : []),
  ];
}

export function rankingCaption(
  { cases, columns, friedman, criticalDifference, leftOut }: Ranking,
  metric: Metric,
): string[] {
  const test =
    friedman && `chi-square ${friedman.statistic.toFixed(2)}, df ${columns.length - 1}, ${pEquals(friedman.p)}`;
  return [
    `Ranks by ${metricWords(metric)} over n = ${cases.length} streams; 1 is best.`,
    ...leftOut,
    ...(test ? [`Friedman test: ${test}.`] : []),
    `Nemenyi critical difference at the 5% level: ${criticalDifference.toFixed(2)}.`,
  ];
}
