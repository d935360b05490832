/** The settings and options in which a report's runs differ. Those of the protocol come from the settings table. */
import { columnName, type RunResult } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { type NamedSetting, SETTINGS, settingValue } from '../../core/settings/protocol.js';
import { fraction, properFraction } from '../../core/settings/values.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import { budgetText } from '../numbers.js';

/** A setting or an option in which runs can differ. */
export interface Axis {
  name: string;
  heading: string;
  /** Undefined for a run to which it does not apply. */
  of(run: RunResult): OptionValue | undefined;
  text(value: OptionValue): string;
  /** The axis counts as swept if its value differs among runs for which this function gives the same. */
  within(run: RunResult): unknown;
}

/** Identifies a stream. The fingerprint cannot, because it changes with the seed of a shuffle or a generator. */
export function streamKey({ stream }: RunResult): unknown {
  const { name, alias, rows, features, classes, positiveClass, target, shuffled, request } = stream;
  const { source, ignore, nominal, labelTime } = request;
  return [name, alias, rows, features, classes, positiveClass, target, shuffled, source, ignore, nominal, labelTime];
}

const GROUPS = {
  learner: ({ learner }: RunResult): unknown => columnName(learner),
  stream: streamKey,
  batch: (run: RunResult): unknown => [columnName(run.learner), streamKey(run), run.protocol.batchSize],
};

/** A setting's value for a reader, such as "25%" or "2000rows". */
export function settingText({ key, type }: NamedSetting, value: OptionValue | null | undefined): string {
  if (typeof value !== 'number') return String(value ?? 'none');
  if (type === fraction || type === properFraction) return budgetText(value);
  return key === 'batchSize' ? whole(value) : String(value);
}

/** A batch size from `--setting` is shown as "large" or "small", since its number of rows differs between streams. */
function settingAxis(setting: NamedSetting, within: keyof typeof GROUPS): Axis {
  return {
    name: setting.name,
    heading: setting.heading,
    of({ protocol }) {
      const value = (setting.key === 'batchSize' && protocol.setting) || settingValue(setting, protocol);
      return setting.alsoRecorded?.includes(value) ? undefined : (value ?? 'none');
    },
    text: (value) => settingText(setting, value),
    within: GROUPS[within],
  };
}

export const SETTING_AXES: readonly Axis[] = SETTINGS.flatMap((setting) =>
  setting.axis === 'never' ? [] : settingAxis(setting, setting.axis ?? 'learner'),
);

function learnerAxis(name: string, heading: string, of: Axis['of']): Axis {
  return { name, heading, of, text: String, within: GROUPS.learner };
}

/** One axis for each option of a learner. An option that tuning chose is an outcome of the run, so it is left out. */
function optionAxes(runs: RunResult[]): Axis[] {
  const given = new Map(
    runs.map((run) => {
      const options = new Map(Object.entries(run.learner.options));
      for (const name of Object.keys(run.learner.tuned?.options ?? {})) options.delete(name);
      return [run, options];
    }),
  );
  const names = distinct([...given.values()].flatMap((options) => [...options.keys()]));
  return names.map((name) => learnerAxis(name, name, (run) => given.get(run)?.get(name)));
}

export function sweptAxes(runs: RunResult[]): Axis[] {
  const script = learnerAxis('script', 'Script', ({ learner }) => learner.hash?.slice(0, 8));
  const groups = new Map(Object.values(GROUPS).map((within) => [within, groupBy(runs, within)]));
  return [...SETTING_AXES, script, ...optionAxes(runs)].filter((axis) =>
    groups.get(axis.within)?.some((group) => distinct(group.map(axis.of)).length > 1),
  );
}

/** A run's value on an axis. Undefined if its learner does not follow the axis, and so is shown at every value. */
export function placeOn(axis: Axis, run: RunResult): OptionValue | undefined {
  return run.pinned?.includes(axis.name) ? undefined : axis.of(run);
}
