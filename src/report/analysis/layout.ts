import { sameName } from '../../core/metrics/catalogue.js';
import { columnName, type RunResult } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { type Axis, placeOn, sweptAxes } from './axes.js';
import { changedOptions } from './learner-options.js';
import { newest, timeOf } from './origin.js';
import { streamsOf } from './streams.js';

/** A value on each axis. Undefined where the axis does not apply. */
type Place = (OptionValue | undefined)[];

/** With more axes, names and tables may leave the usual values unsaid. */
const FEW_AXES = 3;

/** One learner's runs in one case: a run per seed. */
export interface Entry {
  column: string;
  runs: RunResult[];
}

/** A stream at one value of every swept axis: the conditions under which learners are compared. */
export interface Case {
  stream: string;
  values: Place;
  entries: Entry[];
}

/** The grid that a list of runs forms, whether one command made them or several. */
export interface GridLayout {
  runs: RunResult[];
  /** The runs that are not shown, because a newer one has the same stream, learner, settings and seed. */
  replaced: RunResult[];
  streams: string[];
  /** The streams whose file a newer result found changed. */
  outdated: string[];
  columns: string[];
  axes: Axis[];
  cases: Case[];
}

/** A run that is given twice counts once. */
function entriesOf(runs: RunResult[], columns: string[]): Entry[] {
  return groupBy(runs, (run) => columnName(run.learner))
    .map((group) => ({
      column: columnName(group[0].learner),
      runs: groupBy(group, (run) => run.protocol.seed).map(newest),
    }))
    .sort((a, b) => columns.indexOf(a.column) - columns.indexOf(b.column));
}

function openAxes(place: Place): number {
  return place.filter((value) => value === undefined).length;
}

function agree(place: Place, other: Place): boolean {
  return place.every((value, at) => value === undefined || other[at] === undefined || value === other[at]);
}

/** Fills in the axes that a place leaves open, from the first of `others` that agree with it. */
function filled(place: Place, others: Place[]): Place {
  let values = place;
  for (const other of others) {
    if (!values.includes(undefined)) break;
    if (agree(values, other)) values = values.map((value, at) => value ?? other[at]);
  }
  return values;
}

/**
 * There is a case for each place that a run has, and not for every combination of values. Where a run leaves axes open,
 * such as another learner's options, it meets the runs that are nearest to their defaults, and of those the newest.
 */
function casesOf(stream: string, runs: RunResult[], axes: Axis[], columns: string[]): Case[] {
  const placeOf = (run: RunResult): Place => axes.map((axis) => placeOn(axis, run));
  const groups = groupBy(runs, placeOf).map((members) => ({
    members,
    place: placeOf(members[0]),
    changes: changedOptions(members[0].learner).length,
    time: timeOf(newest(members)),
  }));
  const preferred = groups.toSorted((a, b) => a.changes - b.changes || b.time - a.time).map(({ place }) => place);
  const places = groups.map(({ place }) => place).sort((a, b) => openAxes(a) - openAxes(b));
  const open = groups.filter(({ place }) => openAxes(place) > 0);
  const exact = new Map(groups.map((group) => [JSON.stringify(group.place), group]));
  const full = groupBy(
    places.map((place) => filled(place, preferred)),
    (values) => values,
  );
  return full.map(([values]) => {
    const present = [exact.get(JSON.stringify(values)) ?? [], open.filter(({ place }) => agree(place, values))].flat();
    return {
      stream,
      values,
      entries: entriesOf(
        distinct(present).flatMap(({ members }) => members),
        columns,
      ),
    };
  });
}

/** Gives each axis its commonest value as the usual one, if the axes are many and their values are not all combined. */
function withUsualValues(axes: Axis[], cases: Case[]): Axis[] {
  const settings = groupBy(cases, ({ values }) => values).length;
  if (axes.length <= FEW_AXES || settings >= 2 ** axes.length) return axes;
  return axes.map((axis, at) => {
    const values = groupBy(
      cases.flatMap(({ values }) => values[at] ?? []),
      (value) => value,
    );
    return { ...axis, usual: values.sort((a, b) => b.length - a.length)[0]?.[0] };
  });
}

export function layOut(all: RunResult[]): GridLayout {
  const streams = streamsOf(all);
  const columns = distinct(all.map(({ learner }) => columnName(learner)));
  const axes = sweptAxes(all);
  const cases = streams.flatMap(({ name, runs }) => casesOf(name, runs, axes, columns));
  const shown = new Set(runsIn(cases));
  return {
    runs: all.filter((run) => shown.has(run)),
    replaced: all.filter((run) => !shown.has(run)),
    streams: streams.map(({ name }) => name),
    outdated: streams.filter(({ isOutdated }) => isOutdated).map(({ name }) => name),
    columns,
    axes: withUsualValues(axes, cases),
    cases,
  };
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
  return axes.flatMap((axis, at) =>
    [undefined, axis.usual].includes(values[at]) ? [] : `${axis.name} ${valueText(axis, values[at])}`,
  );
}

export function caseName({ axes }: GridLayout, { stream, values }: Case): string {
  return [stream, ...settingWords(axes, values)].join(', ');
}

/** An option that a learner does not have has no value. */
function ownValue(axis: Axis, run: RunResult): OptionValue | undefined {
  return axis.columns && !Object.hasOwn(run.learner.options, axis.name) ? placeOn(axis, run) : axis.of(run);
}

/**
 * Lists each entry once. A learner that does not follow an axis appears in several cases, but is listed here only with
 * the value that it really had.
 */
export function distinctEntries({ axes, cases }: GridLayout): { where: Case; entry: Entry }[] {
  const rows = cases.flatMap((where) =>
    where.entries.map((entry) => ({
      where: { ...where, values: axes.map((axis) => ownValue(axis, entry.runs[0])) },
      entry,
    })),
  );
  return groupBy(rows, ({ where, entry }) => [where.stream, where.values, entry.column]).map(([first]) => first);
}
