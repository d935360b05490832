/** All that decides a run's result, under the names that the user knows. A checkpoint serves only a run that agrees in it. */
import type { OptionSchema, OptionValue } from '../core/settings/options.js';
import { earlierValue, SETTINGS, settingValue } from '../core/settings/protocol.js';
import { STREAM_OPTIONS } from '../core/settings/stream.js';
import { shortHash } from '../data/cache/home.js';
import type { RunPlan } from './run-plan.js';

export const DATA = 'the data';

type Value = OptionValue | null;
export type Identity = Record<string, Value>;

/** A run, with its learner's declared options and the file that it writes predictions to. */
export interface IdentifiedRun {
  plan: RunPlan;
  options?: OptionSchema;
  predictions?: string;
}

interface Entry {
  name: string;
  value: Value;
  /** Whether a checkpoint that is older than this entry can still serve. */
  suitsOlder: boolean;
}

function entriesOf({ plan: { table, stream, learner, protocol }, options, predictions }: IdentifiedRun): Entry[] {
  const plain = (name: string, value: Value = null): Entry => ({ name, value, suitsOlder: value === null });
  const ofOptions = Object.entries(learner.options).map(([key, value]): Entry => {
    const declared = options?.[key];
    return { name: `--set ${key}`, value, suitsOlder: value === declared?.default || value === declared?.earlier };
  });
  const ofSettings = SETTINGS.filter(({ changesFigures }) => changesFigures).map((setting): Entry => {
    const value = settingValue(setting, protocol);
    const isDefault = typeof setting.default === 'function' || value === setting.default;
    return {
      name: `--${setting.name}`,
      value: value ?? null,
      suitsOlder: isDefault || value === earlierValue(setting),
    };
  });
  const ofStream = STREAM_OPTIONS.filter(({ affects }) => affects === 'scores');
  return [
    plain(DATA, shortHash([table.fingerprint, table.schema])),
    plain('--learner', learner.name),
    plain("the learner's script", learner.hash),
    ...ofOptions,
    ...ofSettings,
    ...ofStream.map(({ name, key }) => plain(`--${name}`, stream.request[key]?.toString())),
    plain('--predictions', predictions),
  ];
}

export function identityOf(run: IdentifiedRun): Identity {
  return Object.fromEntries(entriesOf(run).map(({ name, value }) => [name, value]));
}

/** The names of the entries in which a stored identity differs. Another learner's options are not listed one by one. */
export function changesSince(stored: Identity, run: IdentifiedRun): string[] {
  const entries = entriesOf(run);
  const gone = Object.keys(stored).filter((name) => !entries.some((entry) => entry.name === name));
  const differing = entries.filter(({ name, value, suitsOlder }) =>
    name in stored ? stored[name] !== value : !suitsOlder,
  );
  const changed = [...differing.map(({ name }) => name), ...gone];
  return stored['--learner'] === run.plan.learner.name
    ? changed
    : changed.filter((name) => !/^--set |script$/.test(name));
}

export function describeChange(name: string, stored: Identity, now: Identity): string {
  if (!name.startsWith('--') || name === '--from-model') return `${name} has changed`;
  return `${name} was ${stored[name] ?? 'not given'} and is now ${now[name] ?? 'not given'}`;
}

/** The plan with the earlier value of each option and setting that was added after the checkpoint's run began. */
export function planSince(stored: Identity, { plan, options = {} }: IdentifiedRun): RunPlan {
  const earlierOptions = Object.entries(options).flatMap(([key, { earlier }]) =>
    earlier === undefined || `--set ${key}` in stored ? [] : [[key, earlier]],
  );
  const earlierSettings = SETTINGS.flatMap(({ key, name, earlier }) =>
    earlier === undefined || `--${name}` in stored ? [] : [[key, earlier]],
  );
  return {
    ...plan,
    learner: { ...plan.learner, options: { ...plan.learner.options, ...Object.fromEntries(earlierOptions) } },
    protocol: { ...plan.protocol, ...Object.fromEntries(earlierSettings) },
  };
}
