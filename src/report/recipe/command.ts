import type { Result } from '../../core/result.js';
import { STREAM_OPTIONS } from '../../core/settings/stream.js';
import { groupBy } from '../../core/support/collections.js';
import { changedOptions } from '../analysis/learner-options.js';
import { oneLine } from '../model.js';
import { optionAddress, seedsOf, statedSettings } from './settings.js';

/** Any text as one word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^(?!=)[\w%+,./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A path as an argument. One that starts with a hyphen would be taken for a flag. */
export function pathWord(path: string): string {
  return shellWord(/^-./s.test(path) ? `./${path}` : path);
}

/** A flag that takes a list cuts it at every comma without a backslash before it. */
function escapedCommas(value: unknown): unknown {
  return Array.isArray(value) ? value.map((item) => String(item).replaceAll(',', '\\,')) : value;
}

/** A value that starts with a hyphen would be taken for the next flag, unless "=" joins it to its own. */
function flag(name: string, value: unknown): string[] {
  if (value === undefined) return [];
  if (typeof value === 'boolean') return [`--${value ? '' : 'no-'}${name}`];
  return [value].flat().map((item) => `--${name}${String(item).startsWith('-') ? '=' : ' '}${shellWord(String(item))}`);
}

/**
 * The `run` or `live` command that gives the result's runs. Undefined if that takes a grid, or if a name has a
 * character that a report cannot print. A config can escape such a character.
 */
export function runCommand({ runs, view }: Result): string | undefined {
  const [{ stream, learner, protocol, live }] = runs;
  const settings = statedSettings(runs);
  const isOneRun = groupBy(runs, (run) => [run.stream.request, run.learner]).length === 1;
  const needsGrid =
    learner.variant || learner.alias || protocol.tune || settings.some(({ values }) => values.length > 1);
  if (!isOneRun || needsGrid) return undefined;
  const command = [
    live ? 'wescatter live' : `wescatter run ${pathWord(stream.request.source)}`,
    ...STREAM_OPTIONS.flatMap(({ key, name, list }) =>
      flag(name, list === 'commas' ? escapedCommas(stream.request[key]) : stream.request[key]),
    ),
    ...flag('learner', learner.name),
    ...changedOptions(learner).flatMap(([key, value]) => flag('set', `${optionAddress(key)}=${value}`)),
    ...flag('from-model', protocol.fromModel && 'MODEL'),
    ...settings.flatMap(({ setting, values }) => flag(setting.name, values[0])),
    ...Object.entries(seedsOf(runs)).flatMap(([name, value]) => flag(name, value)),
    ...flag('max-waiting', live?.maxWaiting),
    ...flag('ask', live?.rowsAsked === undefined ? undefined : true),
    ...flag('metric', view?.metric),
  ].join(' ');
  return live || command === oneLine(command) ? command : undefined;
}

/** The `report` command that shows the repeated results in the same way. */
export function reportCommand(flags: Record<string, unknown>): string {
  const words = Object.entries(flags).flatMap(([name, value]) =>
    flag(name, name === 'where' ? value : escapedCommas(value)),
  );
  return ['wescatter report results', ...words].join(' ');
}
