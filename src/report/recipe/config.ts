/** Writes a config that repeats a result's runs. */
import { columnName, type Result, type RunResult } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { settingFor } from '../../core/settings/protocol.js';
import { STREAM_OPTIONS } from '../../core/settings/stream.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { changedOptions } from '../analysis/learner-options.js';
import { streamKey } from '../analysis/streams.js';
import { oneLine } from '../model.js';
import {
  optionAddress,
  type StatedSetting,
  seedsOf,
  settingAddress,
  statedSettings,
  valueAsTyped,
} from './settings.js';

type Assignment = [key: string, values: OptionValue[]];

/** The config keys that take a list. Other settings with several values go under `sweep`. */
const LIST_KEYS = ['labels', 'batch-size', 'setting'];

/** A report removes direction overrides and control characters, so the config spells them out to keep its names. */
function escapedIfUnprintable(character: string): string {
  return oneLine(character) === character ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A value in YAML's flow style, which takes JSON's strings. Loading a YAML library for this would slow every run. */
function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return `{ ${entries.map(([key, item]) => `${flow(key)}: ${flow(item)}`).join(', ')} }`;
  }
  const isPlain = typeof value === 'string' && /^(?!(true|false|null)$)[a-z][\w.-]*$/i.test(value);
  return isPlain ? value : Array.from(JSON.stringify(value), escapedIfUnprintable).join('');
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
  return keys.map((key) => [optionAddress(key), distinct(learners.map((learner) => learner.options[key]))]);
}

/** What one learner's runs must state. */
interface LearnerPlan {
  learner: RunResult['learner'];
  settings: StatedSetting[];
  options: Assignment[];
}

function isSame(one: StatedSetting, other: StatedSetting): boolean {
  return one.setting === other.setting && flow(one.values) === flow(other.values);
}

/**
 * The settings that are written once for all learners. A learner may also override a shared list with one value,
 * as a reference that gets all labels does.
 */
function sharedSettings(plans: LearnerPlan[]): StatedSetting[] {
  const fits = (shared: StatedSetting, { settings }: LearnerPlan): boolean =>
    settings.some(
      (own) =>
        isSame(own, shared) || (own.setting === shared.setting && own.values.length === 1 && shared.values.length > 1),
    );
  const candidates = plans.flatMap(({ settings }) => settings).filter((one) => plans.every((plan) => fits(one, plan)));
  return groupBy(candidates, ({ setting }) => setting.name).map(([first]) => first);
}

function addressed({ setting, values }: StatedSetting): Assignment {
  return [settingAddress(setting), values];
}

function ownAssignments({ settings, options }: LearnerPlan, shared: StatedSetting[]): Assignment[] {
  return [...settings.filter((one) => !shared.some((other) => isSame(one, other))).map(addressed), ...options];
}

function learnerEntry({ name, alias, variant }: RunResult['learner'], assignments: Assignment[]): unknown {
  const set = assignments.filter(([, values]) => values.length === 1).map(([key, [value]]) => [key, value]);
  return { name, alias, variant: variant || undefined, set: set.length > 0 ? Object.fromEntries(set) : undefined };
}

function block(key: string, items: string[]): string[] {
  return items.length > 0 ? [`${key}:`, ...items.map((item) => `  ${item}`)] : [];
}

function configLines(runs: RunResult[], view: Result['view'] = {}): string[] {
  const plans = groupBy(runs, ({ learner }) => columnName(learner)).map((group) => ({
    learner: group[0].learner,
    settings: statedSettings(group),
    options: optionAssignments(group),
  }));
  const shared = sharedSettings(plans);
  const isTopLevel = ({ setting, values }: StatedSetting): boolean =>
    values.length === 1 || LIST_KEYS.includes(setting.name);
  const streams = groupBy(runs, ({ stream }) => stream.request).map(([run]) => streamEntry(run));
  const learners = plans.map((plan) => learnerEntry(plan.learner, ownAssignments(plan, shared)));
  const sweep = [
    ...shared.filter((one) => !isTopLevel(one)).map(addressed),
    ...plans.flatMap((plan) =>
      ownAssignments(plan, shared)
        .filter(([, values]) => values.length > 1)
        .map(([key, values]): Assignment => [`${columnName(plan.learner)}.${key}`, values]),
    ),
  ];
  const topLevel = [
    ...shared.filter(isTopLevel).map(({ setting, values }) => [setting.name, values.length > 1 ? values : values[0]]),
    ...Object.entries({ ...seedsOf(runs), ...view, controls: undefined }).filter(([, value]) => value !== undefined),
  ];
  const listItem = (entry: unknown): string => `- ${flow(entry)}`;
  const mappingItem = ([key, value]: unknown[]): string => `${flow(key)}: ${flow(value)}`;
  return [
    ...block('streams', streams.map(listItem)),
    ...block('learners', learners.map(listItem)),
    ...block('sweep', sweep.map(mappingItem)),
    ...topLevel.map(mappingItem),
  ];
}

/** The lines of each config. There is one, unless a partly labelled stream got another budget than the others. */
export function configsOf({ runs, view }: Result): string[][] {
  const budgets = (group: RunResult[]): unknown =>
    distinct(group.map((run) => valueAsTyped(settingFor('labels'), run))).sort();
  return groupBy(groupBy(runs, streamKey), budgets).map((streams) => configLines(streams.flat(), view));
}
