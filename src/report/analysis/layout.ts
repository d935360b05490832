import { sameName } from '../../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { combinations, distinct, groupBy } from '../../core/support/collections.js';
import { type Axis, placeOn, streamKey, sweptAxes } from './axes.js';

/** One learner's runs in one case: a run per seed. */
export interface Entry {
  column: string;
  runs: RunResult[];
}

/** A stream at one value of every swept axis: the conditions under which learners are compared. */
export interface Case {
  stream: string;
  values: (OptionValue | undefined)[];
  entries: Entry[];
}

/** The grid that a list of runs forms, whether one command made them or several. */
export interface GridLayout {
  runs: RunResult[];
  streams: string[];
  columns: string[];
  axes: Axis[];
  cases: Case[];
}

/** A run that is given twice counts once. */
function entriesOf(runs: RunResult[], columns: string[]): Entry[] {
  return groupBy(runs, (run) => columnName(run.learner))
    .map((group) => ({
      column: columnName(group[0].learner),
      runs: groupBy(group, (run) => run.protocol.seed).map((repeats) => repeats[repeats.length - 1]),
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

export function streamName({ stream }: RunResult): string {
  return stream.alias ?? stream.name;
}

/** Streams of one name are told apart by their source, or else by a number. */
function streamNames(firstRuns: RunResult[]): string[] {
  const names = firstRuns.map((run) => {
    const { alias, request } = run.stream;
    const namesakes = firstRuns.filter((other) => streamName(other) === streamName(run));
    return alias || namesakes.every(({ stream }) => stream.request.source === request.source)
      ? streamName(run)
      : request.source;
  });
  return names.map((name, at) => (names.indexOf(name) === at ? name : `${name} (${at + 1})`));
}

export function layOut(runs: RunResult[]): GridLayout {
  const byStream = groupBy(runs, streamKey);
  const streams = streamNames(byStream.map(([first]) => first));
  const columns = distinct(runs.map(({ learner }) => columnName(learner)));
  const axes = sweptAxes(runs);
  const cases = byStream.flatMap((group, at) => casesOf(streams[at], group, axes, columns));
  return { runs, streams, columns, axes, cases };
}

export function findAxis({ axes }: GridLayout, name: string): Axis | undefined {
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

export function caseName({ axes }: GridLayout, { stream, values }: Case): string {
  return [stream, ...settingWords(axes, values)].join(', ');
}

/**
 * Lists each entry once. A learner that does not follow an axis appears in several cases, but is listed here only with
 * the value that it really had.
 */
export function distinctEntries({ axes, cases }: GridLayout): { where: Case; entry: Entry }[] {
  const rows = cases.flatMap((where) =>
    where.entries.map((entry) => ({ where: { ...where, values: axes.map((axis) => axis.of(entry.runs[0])) }, entry })),
  );
  return groupBy(rows, ({ where, entry }) => [where.stream, where.values, entry.column]).map(([first]) => first);
}
