/** A checkpoint serves only a run that agrees with it in all that decides the result. */
import { SETTINGS, settingValue } from '../core/settings/protocol.js';
import { STREAM_OPTIONS } from '../core/settings/stream.js';
import { shortHash } from '../system/leftovers.js';
import type { Identity } from './formats.js';
import type { RunPlan } from './run-plan.js';

export const DATA = 'the data';

export function identityOf({ table, stream, learner, protocol }: RunPlan, predictions?: string): Identity {
  const settings = SETTINGS.filter(({ changesFigures }) => changesFigures);
  const ofStream = STREAM_OPTIONS.filter(({ affects }) => affects === 'scores');
  const entries = [
    [DATA, shortHash([table.fingerprint, table.schema])],
    ['--learner', learner.name],
    ["the learner's script", learner.hash],
    ...Object.entries(learner.options).map(([key, value]) => [`--set ${key}`, value]),
    ...settings.map((setting) => [`--${setting.name}`, settingValue(setting, protocol)]),
    ...ofStream.map(({ name, key }) => [`--${name}`, stream.request[key]?.toString()]),
    ['--predictions', predictions],
  ];
  return Object.fromEntries(entries.map(([name, value]) => [name, value ?? null]));
}

/** The names of the entries that differ. Another learner's options are not listed one by one. */
export function changesSince(stored: Identity, now: Identity): string[] {
  const changed = Object.keys({ ...now, ...stored }).filter((name) => (stored[name] ?? null) !== (now[name] ?? null));
  return changed.includes('--learner') ? changed.filter((name) => !/^--set |script$/.test(name)) : changed;
}

export function describeChange(name: string, stored: Identity, now: Identity): string {
  if (!name.startsWith('--') || name === '--from-model') return `${name} has changed`;
  return `${name} was ${stored[name] ?? 'not given'} and is now ${now[name] ?? 'not given'}`;
}
