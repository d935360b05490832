import { z } from 'zod';
import { sameName } from '../../core/metrics/catalogue.js';
import { optionValue, viewSchema } from '../../core/result/schema.js';
import type { OptionValue } from '../../core/settings/options.js';
import { expected, type NamedSetting, readSetting, USER_SETTINGS } from '../../core/settings/protocol.js';
import { flagName } from '../../core/settings/setting.js';
import { type NamedStreamOption, STREAM_OPTIONS } from '../../core/settings/stream.js';
import { MOST_SEEDS } from './request.js';

export const CONFIG_FORMAT = 1;

/** These are axes of every grid, so one value is a list too. Any other setting's list is swept. */
const AXES: readonly string[] = ['labels', 'batch-size', 'setting'];

/** YAML reads `alias: 3` as a number, and nobody means it differently from "3". */
const text = z.union([z.string(), z.number()], { error: 'Expected text' }).transform(String);
/** YAML's `.inf` is kept as the text `inf`, since a result is JSON, which has no such number. */
const assigned = z.preprocess(
  (value) => (value === Infinity || value === -Infinity ? String(value).replace('Infinity', 'inf') : value),
  optionValue,
);
const assignments = z.record(z.string(), assigned);

/** One value stands for a list of one. */
function list<T extends z.ZodType>(item: T) {
  return z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(item).min(1));
}

/** `labelTime`, as a result has it, stands for `label-time`. */
export function withFlagNames(value: unknown, known: string[]): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [known.includes(flagName(name)) ? flagName(name) : name, item]),
  );
}

/** A bare name stands for a mapping with nothing but that name. */
function named<S extends z.ZodRawShape>(key: string, shape: S) {
  return z.preprocess(
    (value) => (typeof value === 'string' ? { [key]: value } : withFlagNames(value, Object.keys(shape))),
    z.strictObject(shape),
  );
}

function settingField(setting: NamedSetting): [string, z.ZodType] {
  const value = optionValue.refine((given) => readSetting(setting, given), `Expected ${expected(setting)}`);
  if (setting.key === 'tune') return [setting.name, value.optional()];
  const alone = (values: unknown[]): unknown => (values.length > 1 || AXES.includes(setting.name) ? values : values[0]);
  return [setting.name, list(value).transform(alone).optional()];
}

function streamField({ name, type, list: isList }: NamedStreamOption): [string, z.ZodType] {
  const value = optionValue
    .transform((given) => type.parse(String(given)))
    .refine((parsed) => parsed !== undefined, `Expected ${type.expects}`);
  // Any text is a valid class, so no later check would catch `classes: a,b` as one name.
  const items = (given: unknown): unknown =>
    name === 'classes' && typeof given === 'string' ? given.split(/\s*,\s*/) : given;
  return [name, (isList ? z.preprocess(items, list(value)) : value).optional()];
}

const STREAM_FIELDS = { source: z.string(), ...Object.fromEntries(STREAM_OPTIONS.map(streamField)) };

const LEARNER_FIELDS = {
  name: z.string(),
  alias: text.optional(),
  variant: z.string().optional(),
  set: assignments.optional(),
};

/** The keys are those of the command line's flags. A stream's option at the top holds for every stream that lacks it. */
const CONFIG_FIELDS = {
  format: z.literal(CONFIG_FORMAT).optional(),
  streams: list(named('source', STREAM_FIELDS)),
  learners: list(named('name', LEARNER_FIELDS)),
  set: assignments.optional(),
  sweep: z.record(z.string(), list(assigned)).optional(),
  seeds: z.int().min(1).max(MOST_SEEDS).optional(),
  timed: z.boolean().optional(),
  ...Object.fromEntries(USER_SETTINGS.map(settingField)),
  ...viewSchema.shape,
  reference: list(text).optional(),
  ...Object.fromEntries(STREAM_OPTIONS.filter(({ affects }) => affects !== 'display').map(streamField)),
};

/** The other settings that a config lists, as a sweep. */
export function listedSettings(config: Record<string, unknown>): Record<string, OptionValue[]> {
  const listed = USER_SETTINGS.filter(({ name }) => Array.isArray(config[name]) && !AXES.includes(name));
  return Object.fromEntries(listed.map(({ name }) => [`protocol.${name}`, config[name] as OptionValue[]]));
}

function isSweepable(name: string, sweep: string[]): boolean {
  return ['labels', 'batch-size', ...sweep].some((key) => sameName(key.slice(key.lastIndexOf('.') + 1), name));
}

export const configSchema = z
  .strictObject(CONFIG_FIELDS)
  .refine((config: Record<string, unknown>) => !(config.setting && config['batch-size']), {
    path: ['setting'],
    error: 'Give this or batch-size, not both',
  })
  .refine(
    (config) =>
      config.x === undefined || isSweepable(config.x, Object.keys({ ...listedSettings(config), ...config.sweep })),
    {
      path: ['x'],
      error: 'Expected labels, batch-size, a listed setting or a key of sweep',
    },
  );

/** Settings and stream options are there under their names too. */
export type Config = z.infer<typeof configSchema> & Record<string, unknown>;

/** The keys that a mapping may have, by the top-level key that it is under. */
export function validKeys(under?: PropertyKey): string[] {
  if (under === undefined) return Object.keys(CONFIG_FIELDS);
  return Object.keys(under === 'streams' ? STREAM_FIELDS : LEARNER_FIELDS);
}
