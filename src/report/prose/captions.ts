/** The sentences under a table or a chart. */
import { METRICS, type Metric } from '../../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../../core/result.js';
import { type NamedSetting, SETTINGS, settingValue } from '../../core/settings/protocol.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import { type Axis, settingText } from '../analysis/axes.js';
import { type Layout, streamName } from '../analysis/layout.js';
import { changedOptions, optionsText } from '../analysis/learner-options.js';
import type { Ranking } from '../analysis/ranking.js';
import type { Scoring } from '../analysis/scoring.js';
import { isAboutPositiveClass } from '../analysis/trivial-scores.js';
import { budgetText, capitalised, counted, listed, pEquals } from '../numbers.js';
import { metricWords } from './metric-names.js';

export const BASELINES_CAPTION =
  'Majority predicts the commonest class so far and No change the previous label, both from all true labels.';

type Words = (run: RunResult) => string;

/** Such as "25%", or "25%, but 100% for c" where streams or learners differ. */
export function valuesText(runs: readonly RunResult[], value: Words): string {
  const owners: Words[] = [streamName, ({ learner }) => columnName(learner)];
  const [groups] = owners
    .map((owner) => {
      const lists = groupBy(runs, owner).map((own) => ({ name: owner(own[0]), values: distinct(own.map(value)) }));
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

/** Where a caption needs more than a setting's heading and value. */
const WORDINGS: Partial<Record<NamedSetting['key'], { heading?: string; value?(value: unknown): string | undefined }>> =
  {
    batchSize: { heading: 'Batch size' },
    warmup: { value: (rows) => (rows ? counted(Number(rows), 'row') : 'none') },
    query: { value: (name) => (name === 'own' ? "the learner's own" : undefined) },
    delay: {
      heading: 'Label delay',
      value(delay) {
        if (typeof delay === 'number') return delay ? counted(delay, 'batch', 'batches') : 'none';
        return String(delay).endsWith('rows') ? counted(Number.parseInt(String(delay), 10), 'row') : undefined;
      },
    },
  };

/** Such as "Batch size: 1,000". */
export function settingPhrase(setting: NamedSetting, runs: readonly RunResult[]): string {
  const wording = WORDINGS[setting.key];
  const text: Words = ({ protocol }) => {
    const value = settingValue(setting, protocol);
    return wording?.value?.(value) ?? settingText(setting, value);
  };
  return `${wording?.heading ?? setting.heading}: ${valuesText(runs, text)}`;
}

function lateLabelsCaption(runs: readonly RunResult[]): string[] {
  const counts = distinct(runs.map(({ summary }) => summary.labelsNeverArrived));
  const isOneCount = counts.length === 1 && runs.every((run) => streamName(run) === streamName(runs[0]));
  const timed = distinct(runs.flatMap(({ stream }) => stream.request.labelTime ?? []));
  return [
    ...(timed.length > 0 ? [`Labels arrive at the time in column ${listed(timed)}.`] : []),
    ...(isOneCount && counts[0] > 0 ? [`${counted(counts[0], 'label')} never arrived.`] : []),
  ];
}

function tuningCaption(runs: readonly RunResult[]): string[] {
  const parts = distinct(runs.flatMap(({ protocol: { tune } }) => (tune ? budgetText(tune) : [])));
  if (parts.length === 0) return [];
  const metrics = listed(distinct(runs.flatMap(({ learner }) => learner.tuned?.metric ?? [])));
  const part = `the first ${listed(parts)} of the rows`;
  return [
    metrics
      ? `Options were tuned on ${part}, by ${metrics} on that part's true labels; only the rest is scored.`
      : `Scores leave out ${part}, which is the tuning part.`,
  ];
}

/**
 * The settings that a reader needs in order to judge a score: those that have no fixed default or differ from it.
 * One that has a column among `axes` is left out, and the report's last section lists all.
 */
export function protocolCaption({ runs, axes = [] }: { runs: readonly RunResult[]; axes?: Axis[] }): string[] {
  const isShown = (setting: NamedSetting): boolean =>
    ['learner', 'stream'].includes(setting.axis ?? 'learner') &&
    setting.key !== 'tune' &&
    !axes.some((axis) => axis.name === setting.name && isAllInColumn(axis, runs)) &&
    runs.some(({ protocol }) => settingValue(setting, protocol) !== setting.default);
  return [
    ...SETTINGS.filter(isShown).map((setting) => `${settingPhrase(setting, runs)}.`),
    ...lateLabelsCaption(runs),
    ...tuningCaption(runs),
  ];
}

/** A column hides the value of a learner that does not follow it, and the rows behind "large" and "small". */
function isAllInColumn(axis: Axis, runs: readonly RunResult[]): boolean {
  return runs.every(
    (run) => !run.pinned?.includes(axis.name) && ![undefined, run.protocol.setting].includes(axis.of(run) as never),
  );
}

/** What stands behind each alias, and the changed options that were neither swept nor tuned. A paper needs no absolute path. */
export function learnersCaption({ runs, axes }: Layout): string[] {
  return groupBy(runs, ({ learner }) => columnName(learner)).flatMap(([{ learner, pinned = [] }]) => {
    const isSwept = (key: string): boolean => !pinned.includes(key) && axes.some(({ name }) => name === key);
    const isTuned = (key: string): boolean => Object.hasOwn(learner.tuned?.options ?? {}, key);
    const options = optionsText(changedOptions(learner).filter(([key]) => !isSwept(key) && !isTuned(key)));
    if (learner.alias !== undefined)
      return `${columnName(learner)} is ${learner.name.replace(/^(\/|[a-z]:\\).*[\\/]/i, '')}${options && ` with ${options}`}.`;
    return options ? `${columnName(learner)} has ${options}.` : [];
  });
}

export function seedsCaption({ seeds }: Scoring): string[] {
  return seeds > 1 ? [`Means over n = ${seeds} seeds.`] : [];
}

export function timingCaption(runs: readonly RunResult[]): string[] {
  if (!runs.some(({ timing }) => timing.contended)) return [];
  return ['Times are contended: the runs shared the machine (--timed runs one at a time).'];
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
  const given = 'Pseudo-labels counts the rows that a learner gave a label';
  const [all, learned] = (['pseudoLabels', 'pseudoLabelsLearned'] as const).map((field) =>
    labelling.reduce((total, { summary }) => total + (summary[field] ?? Number.NaN), 0),
  );
  if (Number.isNaN(learned)) return `${given}; it may have trained on fewer.`;
  if (runs.length > 1) return `${given}, and "trained" those that it also trained on.`;
  return `${given}; it trained on ${learned === all ? 'all' : whole(learned)} of the ${whole(all)}.`;
}

/** What a reader must know about the metrics that are shown. */
export function metricCaption(metrics: Metric[], runs: RunResult[]): string[] {
  const meanings = new Map<Metric, string | undefined>([
    [
      METRICS.sameChunk,
      'Same-chunk accuracy is on a batch just after learning it, bought rows included: not prequential.',
    ],
    [METRICS.unqueried, 'Unqueried accuracy is on the rows of a batch just learned whose labels were not bought.'],
    [METRICS.holdout, 'Holdout accuracy is on rows held out of training.'],
    [METRICS.pseudoLabels, pseudoLabelCaption(runs)],
    [METRICS.peakMemory, "Peak memory is the whole process's, which the runs of a grid share."],
  ]);
  return [
    ...metrics.flatMap((metric) => meanings.get(metric) ?? []),
    ...positiveCaption(metrics, runs),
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
