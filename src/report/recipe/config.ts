/** A config that gives a result's runs. */
import { columnName, type Result, type RunResult } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { settingFor } from '../../core/settings/protocol.js';
import { STREAM_OPTIONS } from '../../core/settings/stream.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { streamKey } from '../analysis/axes.js';
import { changedOptions, optionsOf } from '../analysis/learner-options.js';
import { optionAddress, type StatedSetting, seedsOf, settingAddress, statedSettings, typedValue } from './settings.js';

type Assignment = [key: string, values: OptionValue[]];

/** The config keys that take a list. Other settings with several values go under `sweep`. */
const LIST_KEYS = ['labels', 'batch-size', 'setting'];

/** YAML's flow style, by hand because loading a YAML library would slow every run. JSON's strings are valid in it. */
function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return `{ ${entries.map(([key, item]) => `${flow(key)}: ${flow(item)}`).join(', ')} }`;
  }
  const isPlain = typeof value === 'string' && /^(?!(true|false|null)$)[a-z][\w.-]*$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}

function streamEntry({ stream: { request } }: RunResult): unknown {
  return { source: request.source, ...Object.fromEntries(STREAM_OPTIONS.map(({ key, name }) => [name, request[key]])) };
}

/** Each option that is not at its default, with its values. A tuned option has all its candidates. */
function optionAssignments(runs: RunResult[]): Assignment[] {
  const learners = runs.flatMap(({ learner }) =>
    (learner.tuned?.candidates ?? [{ options: {} }]).map(({ options }) => ({
      ...learner,
      options: { ...learner.options, ...options },
    })),
  );
  const keys = distinct(learners.flatMap((learner) => changedOptions(learner).map(([key]) => key)));
  return keys.map((key) => [optionAddress(key), distinct(learners.map((learner) => optionsOf(learner)[key]))]);
}

function configLines(runs: RunResult[], view: Result['view'] = {}): string[] {
  const learners = groupBy(runs, ({ learner }) => columnName(learner)).map((own) => ({
    learner: own[0].learner,
    settings: statedSettings(own),
    options: optionAssignments(own),
  }));
  const isSame = (one: StatedSetting, other: StatedSetting): boolean =>
    one.setting === other.setting && flow(one.values) === flow(other.values);
  const shared = learners[0].settings.filter((one) =>
    learners.every(({ settings }) => settings.some((other) => isSame(one, other))),
  );
  const addressed = ({ setting, values }: StatedSetting): Assignment => [settingAddress(setting), values];
  const isTopLevel = ({ setting, values }: StatedSetting): boolean =>
    values.length === 1 || LIST_KEYS.includes(setting.name);
  const sweep = shared.filter((one) => !isTopLevel(one)).map(addressed);
  const entries = learners.map(({ learner, settings, options }) => {
    const own = [...settings.filter((one) => !shared.some((other) => isSame(one, other))).map(addressed), ...options];
    sweep.push(
      ...own
        .filter(([, values]) => values.length > 1)
        .map(([key, values]): Assignment => [`${columnName(learner)}.${key}`, values]),
    );
    const set = own.filter(([, values]) => values.length === 1).map(([key, [value]]) => [key, value]);
    const { name, alias, variant } = learner;
    return { name, alias, variant: variant || undefined, set: set.length > 0 ? Object.fromEntries(set) : undefined };
  });
  const others = {
    ...Object.fromEntries(
      shared.filter(isTopLevel).map(({ setting, values }) => [setting.name, values.length > 1 ? values : values[0]]),
    ),
    ...seedsOf(runs),
    ...view,
  };
  const block = (key: string, items: string[]): string[] =>
    items.length > 0 ? [`${key}:`, ...items.map((item) => `  ${item}`)] : [];
  return [
    ...block(
      'streams',
      groupBy(runs, ({ stream }) => stream.request).map(([run]) => `- ${flow(streamEntry(run))}`),
    ),
    ...block(
      'learners',
      entries.map((entry) => `- ${flow(entry)}`),
    ),
    ...block(
      'sweep',
      sweep.map(([key, values]) => `${flow(key)}: ${flow(values)}`),
    ),
    ...Object.entries(others).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${flow(value)}`)),
  ];
}

/** The lines of each config. There is one, unless a partly labelled stream got another budget than the others. */
export function configsOf({ runs, view }: Result): string[][] {
  const budgets = (own: RunResult[]): unknown =>
    distinct(own.map((run) => typedValue(settingFor('labels'), run))).sort();
  return groupBy(groupBy(runs, streamKey), budgets).map((streams) => configLines(streams.flat(), view));
}
