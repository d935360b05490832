import { sameName } from '../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../core/result.js';
import type { OptionValue } from '../core/settings/options.js';
import { combinations, distinct, groupBy } from '../core/support/collections.js';
import { whole } from '../core/support/wording.js';
import { budgetText } from './numbers.js';

/** A setting in which runs can differ. */
export interface Axis {
  name: string;
  heading: string;
  /** Undefined for a run to which it does not apply. */
  of(run: RunResult): OptionValue | undefined;
  text(value: OptionValue): string;
  /** It counts as swept if it varies among runs that agree in this. Default: the learner. */
  within?(run: RunResult): unknown;
}

/** One learner's runs in one case: a run per seed. */
export interface Entry {
  column: string;
  runs: RunResult[];
}

/** A stream at one value of every swept axis: where learners meet on equal terms. */
export interface Case {
  stream: string;
  values: (OptionValue | undefined)[];
  entries: Entry[];
}

/** The grid that a list of runs forms, whether one command made them or several. */
export interface Layout {
  runs: RunResult[];
  streams: string[];
  columns: string[];
  axes: Axis[];
  cases: Case[];
}

/** Not the fingerprint, which changes with the seed of a shuffle or a generator. */
function streamKey({ stream: { name, rows, classes, target, shuffled, features, request } }: RunResult): unknown {
  return [name, rows, features, classes, target, shuffled, request.source, request.ignore, request.nominal];
}

export const LABELS_AXIS: Axis = {
  name: 'labels',
  heading: 'Labels',
  of: ({ protocol }) => protocol.labels,
  text: (share) => budgetText(Number(share)),
};

const PROTOCOL_AXES: Axis[] = [
  {
    name: 'batch-size',
    heading: 'Batch',
    of: ({ protocol }) => protocol.setting ?? protocol.batchSize,
    text: (size) => (typeof size === 'number' ? whole(size) : String(size)),
    within: streamKey,
  },
  LABELS_AXIS,
  { name: 'delay', heading: 'Delay', of: ({ protocol }) => protocol.delay, text: String },
  {
    name: 'query',
    heading: 'Query',
    of: ({ protocol: { query } }) => (query === 'own' ? undefined : query),
    text: String,
  },
  { name: 'folds', heading: 'Folds', of: ({ protocol }) => protocol.folds, text: String },
  {
    name: 'partitions',
    heading: 'Partitions',
    of: ({ protocol }) => protocol.partitions,
    text: String,
    within: (run) => [columnName(run.learner), streamKey(run), run.protocol.batchSize],
  },
  { name: 'script', heading: 'Script', of: ({ learner }) => learner.hash?.slice(0, 8), text: String },
];

function sweptAxes(runs: RunResult[]): Axis[] {
  const optionAxes = distinct(runs.flatMap(({ learner }) => Object.keys(learner.options))).map(
    (name): Axis => ({
      name,
      heading: name,
      of: ({ learner: { options } }) => (Object.hasOwn(options, name) ? options[name] : undefined),
      text: String,
    }),
  );
  return [...PROTOCOL_AXES, ...optionAxes].filter((axis) =>
    groupBy(runs, (run) => axis.within?.(run) ?? columnName(run.learner)).some(
      (group) => distinct(group.map(axis.of)).length > 1,
    ),
  );
}

/** Where a run lies on an axis; undefined if it stands at every value. */
function placeOn(axis: Axis, run: RunResult): OptionValue | undefined {
  return run.pinned?.includes(axis.name) ? undefined : axis.of(run);
}

/** A run that is given twice counts once. */
function entriesOf(runs: RunResult[], columns: string[]): Entry[] {
  return groupBy(runs, (run) => columnName(run.learner))
    .map((own) => ({
      column: columnName(own[0].learner),
      runs: groupBy(own, (run) => run.protocol.seed).map((repeats) => repeats[repeats.length - 1]),
    }))
    .sort((a, b) => columns.indexOf(a.column) - columns.indexOf(b.column));
}

function casesOf(stream: string, runs: RunResult[], axes: Axis[], columns: string[]): Case[] {
  const choices = axes.map((axis) => {
    const values = distinct(runs.map((run) => placeOn(axis, run))).filter((value) => value !== undefined);
    return values.length > 0 ? values : [undefined];
  });
  const placed = runs.flatMap((run) =>
    combinations(
      axes.map((axis, at) => {
        const place = placeOn(axis, run);
        return place === undefined ? choices[at] : [place];
      }),
    ).map((values) => ({ values, run })),
  );
  return groupBy(placed, ({ values }) => values).map((group) => {
    const members = group.map(({ run }) => run);
    return { stream, values: group[0].values, entries: entriesOf(members, columns) };
  });
}

/** Streams of one name are told apart by their source, or else by a number. */
function streamNames(firstRuns: RunResult[]): string[] {
  const names = firstRuns.map(({ stream }) => {
    const namesakes = firstRuns.filter((other) => other.stream.name === stream.name);
    return namesakes.every((other) => other.stream.request.source === stream.request.source)
      ? stream.name
      : stream.request.source;
  });
  return names.map((name, at) => (names.indexOf(name) === at ? name : `${name} (${at + 1})`));
}

export function layOut(runs: RunResult[]): Layout {
  const byStream = groupBy(runs, streamKey);
  const streams = streamNames(byStream.map(([first]) => first));
  const columns = distinct(runs.map(({ learner }) => columnName(learner)));
  const axes = sweptAxes(runs);
  const cases = byStream.flatMap((own, at) => casesOf(streams[at], own, axes, columns));
  return { runs, streams, columns, axes, cases };
}

export function findAxis({ axes }: Layout, name: string): Axis | undefined {
  return axes.find((axis) => sameName(axis.name, name));
}

export function runsIn(cases: readonly Case[]): RunResult[] {
  return distinct(cases.flatMap(({ entries }) => entries.flatMap(({ runs }) => runs)));
}

export function runsOf({ entries }: Case, column: string): RunResult[] {
  return entries.find((entry) => entry.column === column)?.runs ?? [];
}

export function valueText(axis: Axis, value: OptionValue | undefined): string {
  return value === undefined ? '-' : axis.text(value);
}

/** Such as ["labels 25%", "beta 0.1"]. */
export function settingWords(axes: readonly Axis[], values: Case['values']): string[] {
  return axes.flatMap((axis, at) => (values[at] === undefined ? [] : `${axis.name} ${valueText(axis, values[at])}`));
}

export function caseName({ axes }: Layout, { stream, values }: Case): string {
  return [stream, ...settingWords(axes, values)].join(', ');
}
