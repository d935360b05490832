/** The settings and options in which a report's runs differ. Those of the protocol come from the settings table. */
import { columnName, type RunResult } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { type NamedSetting, SETTINGS, settingValue } from '../../core/settings/protocol.js';
import { fraction, properFraction } from '../../core/settings/values.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import { budgetText } from '../numbers.js';
import { programName } from './learner-options.js';
import { byOrigin, originOf } from './origin.js';
import { streamKey } from './streams.js';

/** A setting or an option in which runs can differ. */
export interface Axis {
  name: string;
  heading: string;
  /** Undefined for a run to which it does not apply. */
  of(run: RunResult): OptionValue | undefined;
  text(value: OptionValue): string;
  /** For what belongs to a learner, such as an option: the columns in which it varies. The others do not follow it. */
  columns?: string[];
  /** The value that names and tables leave unsaid, where each run varies only a few of many axes. */
  usual?: OptionValue;
}

/** A setting's value for a reader, such as "25%" or "2000rows". */
export function settingText({ key, type }: NamedSetting, value: OptionValue | null | undefined): string {
  if (key === 'query') return programName(String(value));
  if (typeof value !== 'number') return String(value ?? (key === 'tuneLabels' ? 'bought' : 'none'));
  if (type === fraction || type === properFraction) return budgetText(value);
  return key === 'batchSize' ? whole(value) : String(value);
}

/** They decide which figures a run records, or are what a score is the mean over. */
const NO_AXIS = ['seed', 'window', 'sameChunk'];
const AXIS_SETTINGS = SETTINGS.filter(({ key, changesFigures }) => changesFigures && !NO_AXIS.includes(key));

/** A batch size from `--setting` is shown as "large" or "small", since its number of rows differs between streams. */
export function settingAxis(setting: NamedSetting): Axis {
  return {
    name: setting.name,
    heading: setting.heading,
    of({ protocol }) {
      const value = (setting.key === 'batchSize' && protocol.setting) || settingValue(setting, protocol);
      return setting.alsoRecorded?.includes(value) ? undefined : (value ?? settingText(setting, value));
    },
    text: (value) => (setting.key === 'fromModel' ? String(value).slice(0, 8) : settingText(setting, value)),
  };
}

/** The settings that are part of a learner's method. One grid may give each learner its own, and compare them. */
const OF_METHOD = ['query', 'threshold', 'partitions'];

/** What a learner is given and is scored on, such as the budget and the delay. */
export const CONDITIONS: readonly Axis[] = AXIS_SETTINGS.filter(({ key }) => !OF_METHOD.includes(key)).map(settingAxis);

export const RELEASE: Axis = { name: 'release', heading: 'Release', of: (run) => originOf(run)?.version, text: String };

function countValues({ of }: Axis, runs: RunResult[]): number {
  return distinct(runs.map(of)).filter((value) => value !== undefined).length;
}

/** The runs of one stream, at one batch size if the setting's default follows that. */
function streamGroups({ axis }: NamedSetting, streams: RunResult[][]): RunResult[][] {
  return axis === 'batch' ? streams.flatMap((runs) => groupBy(runs, ({ protocol }) => protocol.batchSize)) : streams;
}

function columnOf({ learner }: RunResult): string {
  return columnName(learner);
}

/** The groups of runs within which a second value means that the setting was swept. */
function sweepGroups(setting: NamedSetting, streams: RunResult[][]): RunResult[][] {
  if (setting.axis === 'stream') return streams;
  if (setting.axis === 'batch') return streamGroups(setting, streams).flatMap((runs) => groupBy(runs, columnOf));
  // The default budget of a partly labelled stream is its own.
  const isOwn = ([{ stream }]: RunResult[]): boolean => setting.key === 'labels' && stream.labelledRows < stream.rows;
  const groups = [...streams.filter(isOwn), streams.filter((runs) => !isOwn(runs)).flat()];
  return groups.flatMap((runs) => groupBy(runs, columnOf));
}

/** A setting is an axis if it was swept, or if joined results differ in it and none of them has all the values. */
function settingAxes(runs: RunResult[]): Axis[] {
  const streams = groupBy(runs, streamKey);
  return AXIS_SETTINGS.flatMap((setting) => {
    const axis = settingAxis(setting);
    const differsBetweenResults = (group: RunResult[]): boolean => {
      const values = countValues(axis, group);
      return byOrigin(group).every((together) => countValues(axis, together) < values);
    };
    const isAxis =
      countValues(axis, runs) > 1 &&
      (sweepGroups(setting, streams).some((group) => countValues(axis, group) > 1) ||
        streamGroups(setting, streams).some(differsBetweenResults));
    return isAxis ? axis : [];
  });
}

/** What tuning chose is an outcome of the run, and no setting. A user's learner records only the options that were set. */
function optionOf({ learner: { options, tuned } }: RunResult, name: string): OptionValue | undefined {
  if (tuned && Object.hasOwn(tuned.options, name)) return undefined;
  return Object.hasOwn(options, name) ? options[name] : 'unset';
}

function codeOf({ learner: { hash, files = {}, packages = {} } }: RunResult): Map<string, string> {
  const hashes = Object.entries({ ...files, ...(hash && { script: hash }) });
  return new Map([
    ...hashes.map(([name, text]): [string, string] => [name, text.slice(0, 8)]),
    ...Object.entries(packages),
  ]);
}

/** The learner behind an alias, its code and its options, where the runs of one column and release differ in them. */
function learnerAxes(runs: RunResult[]): Axis[] {
  const groups = groupBy(runs, (run) => [columnOf(run), RELEASE.of(run)]);
  const axis = (name: string, of: Axis['of']): Axis[] => {
    const plain = {
      name,
      heading: name,
      of,
      text: (value: OptionValue) => (name === 'detector' ? programName(String(value)) : String(value)),
    };
    const columns = distinct(groups.filter((group) => countValues(plain, group) > 1).map(([run]) => columnOf(run)));
    return columns.length > 0 ? [{ ...plain, columns }] : [];
  };
  // Two learners never have the same script, so each has axes of its own for its code.
  const code = groupBy(runs, columnOf).flatMap((own) => {
    const column = columnOf(own[0]);
    const parts = new Map(own.map((run) => [run, codeOf(run).set('learner', run.learner.name)]));
    const names = distinct([...parts.values()].flatMap((part) => [...part.keys()]));
    return names.flatMap((name) => axis(`${column}.${name}`, (run) => parts.get(run)?.get(name)));
  });
  const options = distinct(runs.flatMap(({ learner }) => Object.keys(learner.options)));
  return [...code, ...options.flatMap((name) => axis(name, (run) => optionOf(run, name)))];
}

export function sweptAxes(runs: RunResult[]): Axis[] {
  const axes = [...(countValues(RELEASE, runs) > 1 ? [RELEASE] : []), ...settingAxes(runs), ...learnerAxes(runs)];
  return axes.filter((axis) => runs.some((run) => placeOn(axis, run) !== undefined));
}

/** A run's value on an axis. Undefined if its learner does not follow the axis, and so is shown at every value. */
export function placeOn(axis: Axis, run: RunResult): OptionValue | undefined {
  if (axis.columns) return axis.columns.includes(columnOf(run)) ? axis.of(run) : undefined;
  const isPinned = run.pinned?.includes(axis.name);
  return isPinned ? undefined : axis.of(run);
}
