/** Which settings a command or a config must state to give the same runs. */
import type { RunResult } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { type NamedSetting, settingValue, USER_SETTINGS } from '../../core/settings/protocol.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { definitionOf } from '../analysis/learner-options.js';
import { streamKey } from '../analysis/streams.js';

/** The default number of windows. A very large grid has fewer. */
const WINDOWS = 100;

export interface StatedSetting {
  setting: NamedSetting;
  values: OptionValue[];
}

/** Undefined for a value that the user cannot give, or that another setting implies. */
export function valueAsTyped(setting: NamedSetting, { protocol }: RunResult): OptionValue | undefined {
  const value = settingValue(setting, protocol) ?? undefined;
  const isImplied = setting.key === 'batchSize' && protocol.setting !== null;
  return isImplied || setting.alsoRecorded?.includes(value) ? undefined : value;
}

/** The budget, the batch size and the partitions are stated even where a default would give them. */
function isLeftToDefault(setting: NamedSetting, run: RunResult): boolean {
  const value = valueAsTyped(setting, run);
  if (value === undefined || typeof setting.default !== 'function') return [undefined, setting.default].includes(value);
  const learner = definitionOf(run.learner) ?? { defaultLabels: 1 };
  const context = { ...run.stream, batchSizes: {}, learner, windows: WINDOWS, earlier: run.protocol };
  return !setting.inModel && value === setting.default(context);
}

/**
 * The settings to state, with their values. One whose value changes with the stream or the batch size must have come
 * from its default, so it is not stated.
 */
export function statedSettings(runs: RunResult[]): StatedSetting[] {
  return USER_SETTINGS.flatMap((setting) => {
    if (setting.key === 'seed' || runs.every((run) => isLeftToDefault(setting, run))) return [];
    const followsBatch = !['batchSize', 'setting'].includes(setting.key);
    const lists = groupBy(runs, (run) => [streamKey(run), followsBatch && run.protocol.batchSize]).map((group) =>
      distinct(group.flatMap((run) => valueAsTyped(setting, run) ?? [])),
    );
    const values = distinct(lists.flat());
    const isDefault = typeof setting.default === 'function' && setting.axis !== undefined;
    return isDefault && lists.some(({ length }) => length < values.length) ? [] : { setting, values };
  });
}

/** The name of a setting in `--set` and `--sweep`. */
export function settingAddress({ name, bare }: NamedSetting): string {
  return bare ? name : `protocol.${name}`;
}

/** The name of a learner's option in `--set` and `--sweep`. */
export function optionAddress(name: string): string {
  return USER_SETTINGS.some((setting) => setting.bare && setting.name === name) ? `option.${name}` : name;
}

/** A grid's seeds are consecutive. */
export function seedsOf(runs: RunResult[]): { seed: number; seeds?: number } {
  const seeds = distinct(runs.map(({ protocol }) => protocol.seed));
  const [seed, last] = [Math.min(...seeds), Math.max(...seeds)];
  return { seed, seeds: last > seed ? last - seed + 1 : undefined };
}
